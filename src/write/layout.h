/* Prints a table. Write errors are left on the stream. */
#pragma once

#include <stdio.h>

#include "write/table.h"

enum { LAYOUT_WIDTH = 80 };

/* What text does with a table that is wider than LAYOUT_WIDTH. */
typedef enum {
    WIDE_KEEP,
    WIDE_FOLD, /* into bands, one below the other, each a table of its own */
    WIDE_TURN, /* onto its side, if that is narrower */
} WideRule;

typedef struct {
    bool header;
    bool bold; /* the header */
    WideRule wide;
    size_t n_keys; /* the leading columns that every band repeats */
} Layout;

/* For text, CSV and TSV. */
void layout_print(FILE *out, const Table *table, const Layout *layout);

/* For JSON: an array with an object for each row. */
void layout_json(Buffer *out, const Table *table);
