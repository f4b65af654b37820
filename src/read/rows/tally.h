/* Counts repeated rows in a hash table that stays in the cache. One thread uses a tally. Its
 * counts are whole, so their sums do not depend on which thread met which row. */
#pragma once

#include <stdbool.h>

#include "read/rows/row_buffer.h"

typedef struct {
    size_t width;
    uint64_t *entries; /* [count][width + 2]: the row's bits, its group and label, its count */
    size_t count, limit;
    uint32_t *slots; /* open addressing: an entry's offset plus 1, or 0 if free */
    int bits;        /* there are 2^bits slots */
    size_t offered, refused;
    uint64_t *grid; /* or NULL: the counts of pairs of small whole numbers, which need no hash */
} Tally;

Tally tally_new(size_t width);
void tally_free(Tally *tally);

/* Counts `count` rows without frequencies, whose first values are whole. Those that it has no room
 * for go to `rest`, as all do once that has become the rule. */
void tally_add(Tally *tally, const RowBuffer *rows, size_t first, size_t count, RowBuffer *rest);

/* Appends the distinct rows, with their counts as frequencies. */
void tally_pour(const Tally *tally, RowBuffer *buffer);
