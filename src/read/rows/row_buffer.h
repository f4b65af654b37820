/* Rows that collect while a file is read, each with its group. */
#pragma once

#include <stdbool.h>

#include "model/dataset.h"

typedef struct {
    Dataset data;
    int32_t *group; /* [data.rows], or NULL without groups */
    size_t capacity;
} RowBuffer;

/* An empty buffer, which gains frequencies when rows that have them are appended. */
RowBuffer row_buffer_new(size_t width, bool labelled, bool grouped);
void row_buffer_free(RowBuffer *buffer);

/* Makes room for `more` rows. */
void row_buffer_reserve(RowBuffer *buffer, size_t more);

/* Appends `count` rows of `from`, which has the same optional arrays but perhaps for `freq`. */
void row_buffer_append(RowBuffer *buffer, const RowBuffer *from, size_t first, size_t count);

/* Gives the buffer frequencies, of 1, if it has none. */
void row_buffer_ensure_freq(RowBuffer *buffer);

/* Releases spare room, and frequencies that are all 1. */
void row_buffer_shrink(RowBuffer *buffer);
