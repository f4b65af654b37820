/* Aligns a text table that is too long to hold. Its first lines set the widths, and a wider cell
 * further down widens its column from there on. The output does not depend on how the lines are
 * shared among the calls. */
#pragma once

#include "write/line.h"

typedef struct {
    bool header; /* whether the first line, which has the titles, is printed */
    bool bold;
    size_t n_columns;
    Alignment *columns;
    Span *cells;
    Buffer held; /* the first lines, until they are released */
    size_t n_held;
    bool released;
} Aligner;

Aligner aligner_new(size_t n_columns, bool header, bool bold);

/* `lines` are whole, and have one space between cells. */
void aligner_add(Aligner *aligner, Buffer *out, Span lines);

/* Writes what is still held, and frees the aligner. */
void aligner_finish(Aligner *aligner, Buffer *out);
