/* Passes a file's rows on for scoring, on several threads and in flat memory. */
#pragma once

#include "base/span.h"
#include "base/value_type.h"
#include "model/dataset.h"
#include "read/options.h"
#include "read/source.h"

enum { STREAM_MAX_THREADS = 8, STREAM_MAX_ROWS = 512 };

typedef enum {
    ROW_USABLE,
    ROW_EMPTY,   /* no trials, no exposure or no answers */
    ROW_OUTSIDE, /* the range that --truncate gives */
    ROW_SKIPPED, /* a value is missing */
    ROW_UNSEEN,  /* a level or label that the schema lacks */
    ROW_BAD,     /* a bad cell in a file with groups; without groups, that ends the stream */
    N_ROW_STATES,
} RowState;

/* From 1 to STREAM_MAX_ROWS consecutive rows. */
typedef struct {
    size_t n_cells;
    const Span *cells;    /* [data.rows][n_cells], without their quotes; JSON's null is empty */
    const uint8_t *types; /* likewise, each a ValueType; NULL unless the sink is `typed` */
    Dataset data;         /* coded by the schema; a row that is not ROW_USABLE holds no evidence */
    const double *given;  /* laid out as data.values, but as they were read, with NAN for a gap */
    const uint8_t *state; /* [data.rows], each a RowState */
    const size_t *group;  /* [data.rows], in options->groups or NAMES_ABSENT; NULL without groups */
    /* If the sink is `imputing`: the values again, but a row with no data keeps its gaps, and the
     * cell that each comes from, or SIZE_MAX if filling one cell would not give it. */
    const double *gapped;
    const size_t *sources; /* for the values of the fields */
} StreamRows;

typedef struct {
    void *context;
    /* Appends to a buffer that belongs to `thread`, which is below STREAM_MAX_THREADS. Threads
     * call it at the same time. Returns the bytes that the buffer now holds. */
    size_t (*format)(void *context, int thread, const StreamRows *rows);
    /* Writes that buffer out and empties it. Called in input order, by one thread at a time. */
    bool (*deliver)(void *context, int thread, Error *error);
    bool typed, imputing;
} StreamSink;

typedef struct {
    size_t rows[N_ROW_STATES];
    Error first[N_ROW_STATES]; /* where and why, for the first ROW_UNSEEN and the first ROW_BAD */
} StreamReport;

typedef struct Stream Stream;

/* Reads the head. options->schema is required. After load_table(), pass the same options with the
 * loaded schema and groups, and a source that was kept. Returns NULL on failure. */
MUST_USE Stream *stream_open(Source *source, const ReadOptions *options, const RowShape *shape,
                             Error *error);

/* Accepts NULL. */
void stream_close(Stream *stream);

/* Whether the file has only covariates, for a model that needs trials. */
bool stream_lacks_trials(const Stream *stream);

/* Of the file's columns. */
const char *const *stream_names(const Stream *stream, size_t *count);

/* Rewrites what `schema` says of the layout of a row, as this stream has it. It borrows the names.
 */
void stream_describe_rows(const Stream *stream, Schema *schema);

/* Call it at most once. */
MUST_USE bool stream_run(Stream *stream, const StreamSink *sink, StreamReport *report,
                         Error *error);
