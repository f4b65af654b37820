/* The first rows of a table, of any widths, from which its header is found. */
#pragma once

#include "read/bytes/token.h"
#include "read/table/csv.h"

enum { PREVIEW_ROWS = 128, PREVIEW_CELLS = 1 << 19 };

typedef struct {
    const char *start;
    const char *lead; /* where the blank rows just above it start, or else it does */
    CsvRecord record;
    Span *cells; /* [record.count] */
} PreviewRow;

typedef struct {
    const Notation *notation;
    size_t rows, cells;
    size_t header_rows; /* if known; a preview of any width has rows below them */
    PreviewRow row[PREVIEW_ROWS];
} Preview;

/* Copies the spans, but not their text. */
void preview_add(Preview *preview, const char *start, CsvRecord record, const Span *cells);
bool preview_is_full(const Preview *preview);
void preview_clear(Preview *preview);

/* Trimmed, and empty if the row is too short. */
Span preview_cell(const Preview *preview, size_t row, size_t column);

/* What the rows from `first` hold in a column. */
TokenKind preview_kind(const Preview *preview, size_t first, size_t column);

typedef enum {
    LOOKS_LIKE_DATA,
    LOOKS_LIKE_EITHER, /* text above other text, some of which recurs */
    LOOKS_LIKE_NAMES,  /* text above other text, none of which recurs */
    LOOKS_LIKE_HEADER, /* text above numbers */
} Look;

/* Compares a row with those below it. */
Look preview_look(const Preview *preview, size_t row);
