/* A source seen as a table: named columns, and records that come in chunks. Chunks are cut at the
 * same places whether they come from a file or a pipe, and whoever takes them. */
#pragma once

#include "read/source.h"
#include "read/table/dialect.h"

typedef struct {
    Source *source;
    const ReadOptions *options;
    const RowShape *shape;
    Notation notation; /* with the missing values; a plan chooses the decimal marks */
    Dialect dialect;
    size_t first_line; /* of the first chunk */

    bool widened;
    Buffer pending; /* read, and from `start` on not yet handed out */
    size_t start;
} Parser;

typedef struct {
    Buffer text; /* whole records */
    bool last;
    bool failed;         /* the input breaks off after these records */
    Error failure;       /* a whole message */
    const char *problem; /* or else, what is wrong at that place */
} Chunk;

/* Reads the head. Call parser_close() whether or not it succeeds. */
MUST_USE bool parser_open(Parser *parser, Source *source, const ReadOptions *options,
                          const RowShape *shape, Error *error);
void parser_close(Parser *parser);

/* Do not call again after the last chunk. */
void parser_take_chunk(Parser *parser, Chunk *chunk);

/* ---- Before any chunk is taken. */

/* Whether one chunk holds it all. */
bool parser_is_small(const Parser *parser);

/* A copy of the records of the head. `last` tells if they are all. */
void parser_peek(const Parser *parser, Chunk *chunk);

/* Shows chunks to `visit` for as long as it returns true, and then goes back to the head. A pipe is
 * copied to a temporary file for that. */
typedef bool ChunkVisitor(void *context, const Chunk *chunk);
MUST_USE bool parser_read_ahead(Parser *parser, ChunkVisitor *visit, void *context, Error *error);

/* Whether records past the head may have more keys. parser_widen() reads them all to find out. */
bool parser_may_widen(const Parser *parser);
MUST_USE bool parser_widen(Parser *parser, Error *error);

/* ---- On any thread. */

void parser_start_records(const Parser *parser, Records *records, Span chunk);

/* Fills the next batch. Returns false at the end of the chunk, or at a fault. */
bool parser_next_records(const Parser *parser, Records *records);

/* The line and record at some byte of a chunk. */
typedef struct {
    const char *at;
    size_t line;
    size_t records; /* before the chunk */
} Position;

/* Makes the message of a fault at or after `position`, and moves that there. Returns false. */
bool parser_report(const Parser *parser, Position *position, const Fault *fault, Error *error);
