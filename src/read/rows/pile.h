/* Rows that pile up while a file is read, each with its group. */
#pragma once

#include <stdbool.h>

#include "model/dataset.h"

typedef struct {
    Dataset data;
    int32_t *group; /* [data.rows], or NULL without groups */
    size_t capacity;
} Pile;

/* An empty pile, which gains frequencies when rows that have them are appended. */
Pile pile_new(size_t width, bool labelled, bool grouped);
void pile_free(Pile *pile);

/* Makes room for `more` rows. */
void pile_reserve(Pile *pile, size_t more);

/* Appends `count` rows of `from`, which has the same optional arrays but perhaps for `freq`. */
void pile_append(Pile *pile, const Pile *from, size_t first, size_t count);

/* Gives the pile frequencies, of 1, if it has none. */
void pile_ensure_freq(Pile *pile);

/* Releases spare room, and frequencies that are all 1. */
void pile_shrink(Pile *pile);
