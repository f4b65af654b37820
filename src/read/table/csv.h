/* Delimited text, as RFC 4180 has it. A quote that does not open a cell is an ordinary byte. */
#pragma once

#include "read/table/records.h"

enum {
    CSV_SPACES = ' ',     /* the delimiter that stands for runs of spaces and tabs */
    CSV_ONE_COLUMN = '\n' /* and for none */
};

/* The text must end with a line end. */
typedef struct {
    const char *at, *end;
    char delimiter;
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
size_t csv_whole_records(Span text, char delimiter);

/* Prepares records->chunk, then fills a batch at each call. */
void csv_start(Records *records, char delimiter);
void csv_split(Records *records, char delimiter);
