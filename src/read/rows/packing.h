/* Rows as keys that ascend as the rows do: by group, then values, then label. Each field takes only
 * the bits that its range needs, so a whole row is usually one word. */
#pragma once

#include "read/rows/row_buffer.h"

typedef struct {
    size_t word;
    int shift;
    uint64_t mask; /* all ones for a real number, which is keyed by its bits */
} BitField;

typedef struct {
    BitField group, label;
    BitField *values; /* [width] */
    size_t words;
    int *bits; /* [words]: how many low bits of each are used. The last word counts the most. */
} Packing;

Packing packing_new(const RowBuffer *buffer);
void packing_free(Packing *packing);

/* Both take `count` rows from `first`. The key of the i-th of them is at keys[i * stride]. */
void packing_pack(const Packing *packing, const RowBuffer *buffer, size_t first, size_t count,
                  uint64_t *keys, size_t stride);
void packing_unpack(const Packing *packing, RowBuffer *buffer, size_t first, size_t count,
                    const uint64_t *keys, size_t stride);
