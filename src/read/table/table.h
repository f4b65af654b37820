/* A source seen as a table: named columns, and records that come in chunks. Chunks are cut at the
 * same places whether they come from a file or a pipe, and whoever takes them. */
#pragma once

#include "read/source.h"
#include "read/table/dialect.h"

typedef struct {
    Source *source;
    const ReadOptions *options;
    const InputShape *shape;
    CellStyle style;
    Dialect dialect;
    size_t first_line;    /* of the first chunk */
    unsigned vital_kinds; /* bit k: a late JSON key may not be passed over if it holds CellKind k */

    bool widened;
    Buffer pending; /* read, and from `start` on not yet handed out */
    size_t start;
} Table;

typedef struct {
    Buffer text; /* whole records */
    bool last;
    bool failed;         /* the input breaks off after these records */
    Error failure;       /* a whole message */
    const char *problem; /* or else, what is wrong at that place */
} Chunk;

/* Reads the head. Call table_close() whether or not it succeeds. */
MUST_USE bool table_open(Table *table, Source *source, const ReadOptions *options,
                         const InputShape *shape, Error *error);
void table_close(Table *table);

/* Do not call again after the last chunk. */
void table_take_chunk(Table *table, Chunk *chunk);

/* ---- Before any chunk is taken. */

/* Whether one chunk holds it all. */
bool table_is_small(const Table *table);

/* A copy of the records of the head. `last` tells if they are all. */
void table_peek(const Table *table, Chunk *chunk);

/* Makes the source fit to be opened again. This table can then only be closed. */
MUST_USE bool table_keep(Table *table, Error *error);

/* Whether records past the head may have more keys. table_widen() reads them all to find out. */
bool table_may_widen(const Table *table);
MUST_USE bool table_widen(Table *table, Error *error);

/* ---- On any thread. */

void table_start_records(const Table *table, Records *records, Span chunk);

/* Fills the next batch. Returns false at the end of the chunk, or at a fault. */
bool table_next_records(const Table *table, Records *records);

/* The line and record at some byte of a chunk. */
typedef struct {
    const char *at;
    size_t line;
    size_t records; /* before the chunk */
} Place;

/* Makes the message of a fault at or after `place`, and moves `place` there. Returns false. */
bool table_report(const Table *table, Place *place, const Fault *fault, Error *error);
