/* Threads take a table's chunks in turn, convert them side by side, and commit them in order. So
 * the outcome, and the first error, do not depend on the number of threads. Each thread runs
 *
 *     while (pipeline_next_chunk(worker)) {
 *         while (pipeline_next_batch(worker))
 *             take the batch in worker->converter;
 *         pipeline_end_turn(worker, pipeline_check_chunk(worker) && commit the chunk);
 *     }
 */
#pragma once

#include "read/rows/convert.h"
#include "read/rows/footer.h"

typedef struct Pipeline Pipeline;

typedef struct {
    int thread; /* below STREAM_MAX_THREADS */
    Records records;
    Converter *converter;
    Error *error; /* the pipeline's, to be set only in the worker's turn */

    /* The pipeline's own. */
    Pipeline *pipeline;
    Chunk chunk;
    size_t ticket;
    bool has_turn, stopped;
    Position position;
    Footer footer;
} PipelineWorker;

typedef void PipelineLoop(void *context, PipelineWorker *worker);

/* Runs `loop` on each thread. For `scoring`, see converter_new(). */
MUST_USE bool pipeline_run(Parser *parser, const ColumnPlan *plan, bool scoring, PipelineLoop *loop,
                           void *context, Error *error);

bool pipeline_next_chunk(PipelineWorker *worker);

/* A batch has bad rows only if the table has groups. */
bool pipeline_next_batch(PipelineWorker *worker);

/* Waits until all earlier chunks are committed. Returns false if one of them failed. */
bool pipeline_await_turn(PipelineWorker *worker);

/* Waits for the turn, and fails if anything was wrong with the chunk. */
bool pipeline_check_chunk(PipelineWorker *worker);

/* Unless `sound`, this stops every thread. */
void pipeline_end_turn(PipelineWorker *worker, bool sound);

/* In the worker's turn: the message for a fault in its chunk. Quickest if they come in order. */
void pipeline_report(PipelineWorker *worker, const Fault *fault, Error *error);
