/* Rows as keys that ascend as the rows do: by group, then values, then label. Each field takes only
 * the bits that its range needs, so a whole row is usually one word. */
#pragma once

#include "read/rows/pile.h"

typedef struct {
    size_t word;
    int shift;
    uint64_t mask; /* all ones for a real number, which is keyed by its bits */
} Field;

typedef struct {
    Field group, label;
    Field *values; /* [width] */
    size_t words;
    int *bits; /* [words]: how many low bits of each are used. The last word counts the most. */
} Packing;

Packing packing_new(const Pile *pile);
void packing_free(Packing *packing);

/* Both take `count` rows from `first`. The key of the i-th of them is at keys[i * stride]. */
void packing_pack(const Packing *packing, const Pile *pile, size_t first, size_t count,
                  uint64_t *keys, size_t stride);
void packing_unpack(const Packing *packing, Pile *pile, size_t first, size_t count,
                    const uint64_t *keys, size_t stride);
