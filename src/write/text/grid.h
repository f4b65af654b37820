/* Cells for the eye: in columns, with their decimal points in line. */
#pragma once

#include "base/buffer.h"

typedef enum {
    ALIGN_LEFT,
    ALIGN_RIGHT,
    ALIGN_POINT,
    ALIGN_SPILL, /* left, and on over the empty cell beside it, without widening its column */
} Align;

/* {0} is empty. A row may stop short of the others. */
typedef struct {
    Buffer cells; /* each is its Align and its gap as a digit, its text, and a tab */
} TextGrid;

/* `gap` spaces, at most 9, stand before the cell's column. The text is safe for a terminal. */
PRINTF_LIKE(4) void grid_cell(TextGrid *grid, Align align, int gap, const char *format, ...);

/* Appends the user's words, escaped, and cut short in the middle if they are wider than `width`. */
void grid_shorten(Buffer *out, const char *text, size_t width);

/* A cell of such words. */
void grid_words(TextGrid *grid, Align align, int gap, const char *text);

/* Opens a row of titles. It is printed only if it differs from the last such row. */
void grid_open_titles(TextGrid *grid);
void grid_end_row(TextGrid *grid);

size_t grid_width(const TextGrid *grid);

/* Both leave the grid empty. `bold` is for the titles. */
void grid_print(Buffer *out, TextGrid *grid, bool bold);
void grid_free(TextGrid *grid);
