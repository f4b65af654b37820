/* The first rows of a table, of any widths, from which its header is found. */
#pragma once

#include "read/bytes/cell.h"
#include "read/table/csv.h"

enum { SAMPLE_ROWS = 128, SAMPLE_CELLS = 1 << 19 };

typedef struct {
    const char *start;
    const char *lead; /* where the blank rows just above it start, or else it does */
    CsvRecord record;
    Span *cells; /* [record.count] */
} SampleRow;

typedef struct {
    const CellStyle *style;
    size_t rows, cells;
    size_t header_rows; /* if known; a sample of any width has rows below them */
    SampleRow row[SAMPLE_ROWS];
} Sample;

/* Copies the spans, but not their text. */
void sample_add(Sample *sample, const char *start, CsvRecord record, const Span *cells);
bool sample_is_full(const Sample *sample);
void sample_clear(Sample *sample);

/* Trimmed, and empty if the row is too short. */
Span sample_cell(const Sample *sample, size_t row, size_t column);

/* What the rows from `first` hold in a column. */
CellKind sample_kind(const Sample *sample, size_t first, size_t column);

typedef enum {
    LOOKS_LIKE_DATA,
    LOOKS_LIKE_EITHER, /* text above other text, some of which recurs */
    LOOKS_LIKE_NAMES,  /* text above other text, none of which recurs */
    LOOKS_LIKE_HEADER, /* text above numbers */
} Look;

/* Compares a row with those below it. */
Look sample_look(const Sample *sample, size_t row);
