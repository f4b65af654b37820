/* Threads take a table's chunks in turn, convert them side by side, and commit them in order. So
 * the outcome, and the first error, do not depend on the number of threads. */
#pragma once

#include "read/rows/convert.h"
#include "read/rows/footer.h"

typedef struct Pipeline Pipeline;

typedef struct {
    Pipeline *pipeline;
    int thread; /* below STREAM_MAX_THREADS */
    Records records;
    Converter *converter;

    /* The pipeline's own. */
    Chunk chunk;
    size_t ticket;
    bool has_turn;
    Position position;
    Footer footer;
} PipelineWorker;

typedef struct {
    void *context;
    bool scoring;
    /* Takes the batch in worker->converter. It has bad rows only if the table has groups. May fail
     * only in the worker's turn. */
    bool (*take)(void *context, PipelineWorker *worker, Error *error);
    /* Ends a chunk, in the worker's turn. */
    bool (*commit)(void *context, PipelineWorker *worker, Error *error);
} Consumer;

MUST_USE bool pipeline_run(Parser *parser, const ColumnPlan *plan, const Consumer *consumer,
                           Error *error);

/* Waits until all earlier chunks are committed. Returns false if one of them failed. */
bool pipeline_await_turn(PipelineWorker *worker);

/* In the worker's turn: the message for a fault in its chunk. Quickest if they come in order. */
void pipeline_report(PipelineWorker *worker, const Fault *fault, Error *error);
