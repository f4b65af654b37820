/* Delimited text, as RFC 4180 has it. A quote that does not open a cell is an ordinary byte. */
#pragma once

#include "read/options.h"
#include "read/table/records.h"

enum {
    CSV_SPACES = ' ',     /* the delimiter that stands for runs of spaces and tabs */
    CSV_ONE_COLUMN = '\n' /* and for none */
};

typedef struct {
    char delimiter;
    Quotes quotes;
    bool empty_rows; /* a row of nothing but delimiters is a record */
} CsvSyntax;

/* The text must end with a line end. */
typedef struct {
    const char *at, *end;
    CsvSyntax syntax;
    Buffer *decoded; /* with room for the whole text */
} CsvCursor;

typedef struct {
    size_t count;  /* of its cells */
    size_t filled; /* cells that hold more than spaces */
    size_t used;   /* cells up to the last filled one */
    bool blank;
    const char *open_quote; /* a quote that is never properly closed, or NULL */
} CsvRecord;

/* Reads one record of any form, and stores up to `capacity` of its cells. */
CsvRecord csv_read_record(CsvCursor *cursor, Span *cells, size_t capacity);

/* Whether a record has `width` cells, and at most empty ones beyond. */
static inline bool csv_fits(const CsvRecord *record, size_t width) {
    return record->count >= width && record->used <= width;
}

/* The length of the whole records that open `text`. */
size_t csv_whole_records(Span text, CsvSyntax syntax);

/* Without its last `count` lines that hold more than delimiters and spaces. */
Span csv_without_footer(Span text, char delimiter, size_t count);

/* Prepares records->chunk, then fills a batch at each call. */
void csv_start(Records *records, CsvSyntax syntax);
void csv_split(Records *records, CsvSyntax syntax);
