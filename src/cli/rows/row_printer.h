/* Takes the lines of the `rows` table, in order, to the output. */
#pragma once

#include "cli/options/output_options.h"
#include "write/aligner.h"
#include "write/rows.h"

/* The JSON of one fit, with those of its rows that are not yet printed. */
typedef struct {
    Buffer waiting;
    size_t rows;
} FitRows;

/* With only `output` set, it prints one table. */
typedef struct {
    const OutputOptions *output;
    bool begun;      /* something is out */
    Aligner aligner; /* for text */
    Buffer aligned;
    size_t n_groups;
    FitRows *fits; /* [n_groups] if each row goes into the JSON of its group's fit; else NULL */
} RowPrinter;

/* Takes a line off `fits` for each group. Only the first group is printed as its rows come. */
RowPrinter row_printer_into_fits(const OutputOptions *output, Span *fits, size_t n_groups);

/* `groups` has the group of each line. The header waits for this call, so that an error among the
 * first rows leaves the output empty. */
void row_printer_add(RowPrinter *printer, const RowsShape *shape, Span lines, const size_t *groups);

/* Frees it too. Unless `whole`, a fit's object is left unclosed, so that it cannot pass for whole.
 */
void row_printer_finish(RowPrinter *printer, bool whole);
