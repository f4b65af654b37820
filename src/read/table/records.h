/* A chunk of input, split into cells a batch of records at a time. */
#pragma once

#include <stdint.h>

#include "base/error.h"
#include "read/bytes/padded.h"

enum { BATCH_ROWS = 512 };

/* Something wrong at a place in a chunk, whose own place in the file may not be known yet. */
typedef struct {
    const char *at; /* NULL if nothing is wrong */
    size_t record;  /* from 0 within the chunk */
    Error error;    /* ": what" or ", column x: what", to follow the place */
} Fault;

/* Returns false. */
PRINTF_LIKE(4) bool fault_set(Fault *fault, const char *at, size_t record, const char *format, ...);

/* An object's or array's members. A lone value is one member. */
typedef struct {
    char opener; /* '{', '[' or 0 */
    size_t count, capacity;
    Span *keys, *values;
} JsonMembers;

typedef struct {
    /* The batch. Padding, or more text, follows every cell. */
    size_t rows, width;
    Span *cells;                    /* [rows][width] */
    const char *starts[BATCH_ROWS]; /* of each record */
    size_t earlier;                 /* records of this chunk before the batch */
    bool first;                     /* this is the first chunk */
    unsigned vital_kinds;           /* bit k: a JSON key with no column may not hold TokenKind k */
    Fault fault;                    /* what stopped the splitting */

    /* The splitter's own. */
    size_t capacity; /* rows in a full batch */
    Span chunk;
    const char *at;
    size_t lines;   /* in the chunk, once it is split */
    Buffer decoded; /* cells that had escapes */
    uint32_t *marks;
    size_t next_mark, marks_capacity;
    JsonMembers members;
} Records;

/* A cell with nothing in it. */
Span records_empty_cell(void);

Records records_new(size_t width);
void records_free(Records *records);

static inline const Span *records_row(const Records *records, size_t row) {
    return records->cells + row * records->width;
}
