/* One line of a table, from its cells. */
#pragma once

#include "write/cell.h"

enum { LINE_GAP = 2 };

typedef struct {
    size_t width; /* in characters */
    bool right;
} Alignment;

/* Widens columns to hold the cells, apart from one so long that it is better left to stick out. */
void line_measure(Alignment *columns, const Span *cells, size_t count);

/* `columns` is read only for text, and `bold` is for a terminal. */
void line_write(Buffer *out, Format format, const Span *cells, const Alignment *columns,
                size_t count, bool bold);
