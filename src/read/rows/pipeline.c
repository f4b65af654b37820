#include "read/rows/pipeline.h"

#include <pthread.h>

#include "base/parallel.h"
#include "read/rows/row_error.h"

struct Pipeline {
    Parser *parser;
    const ColumnPlan *plan;
    const Consumer *consumer;

    pthread_mutex_t reading; /* guards the table's chunks, and these two */
    size_t tickets;
    bool exhausted;

    pthread_mutex_t turning; /* guards these two */
    pthread_cond_t turned;
    size_t turn;
    bool failed;

    /* These belong to the worker whose turn it is. */
    size_t line, records;
    bool ends_in_summary;
    size_t reach; /* as in a Footer */
    Error summary;
    Error *error;
};

static bool take_chunk(PipelineWorker *worker) {
    Pipeline *pipeline = worker->pipeline;
    const ReadOptions *options = pipeline->parser->options;
    pthread_mutex_lock(&pipeline->reading);
    bool taken = !pipeline->exhausted;
    if (taken) {
        parser_take_chunk(pipeline->parser, &worker->chunk);
        worker->ticket = pipeline->tickets++;
        pipeline->exhausted = worker->chunk.last;
    }
    if (taken && options->progress) {
        size_t done = 0;
        size_t total = 0;
        source_position(pipeline->parser->source, &done, &total);
        options->progress(options->progress_context, done, total);
    }
    pthread_mutex_unlock(&pipeline->reading);
    return taken;
}

bool pipeline_await_turn(PipelineWorker *worker) {
    Pipeline *pipeline = worker->pipeline;
    if (worker->has_turn)
        return true;
    pthread_mutex_lock(&pipeline->turning);
    while (pipeline->turn != worker->ticket && !pipeline->failed)
        pthread_cond_wait(&pipeline->turned, &pipeline->turning);
    worker->has_turn = !pipeline->failed;
    pthread_mutex_unlock(&pipeline->turning);
    if (worker->has_turn)
        worker->position = (Position){worker->chunk.text.bytes, pipeline->line, pipeline->records};
    return worker->has_turn;
}

static void pass_turn(PipelineWorker *worker, bool failed) {
    Pipeline *pipeline = worker->pipeline;
    pipeline->line += worker->records.lines;
    pipeline->records += worker->records.earlier;
    worker->has_turn = false;
    pthread_mutex_lock(&pipeline->turning);
    pipeline->turn++;
    pipeline->failed = failed;
    pthread_cond_broadcast(&pipeline->turned);
    pthread_mutex_unlock(&pipeline->turning);
}

void pipeline_report(PipelineWorker *worker, const Fault *fault, Error *error) {
    const Pipeline *pipeline = worker->pipeline;
    if (fault->at < worker->position.at)
        worker->position = (Position){worker->chunk.text.bytes, pipeline->line, pipeline->records};
    parser_report(pipeline->parser, &worker->position, fault, error);
}

/* Stops at the first fault, which it leaves in the records. */
static bool convert_chunk(PipelineWorker *worker) {
    const Pipeline *pipeline = worker->pipeline;
    Records *records = &worker->records;
    Converter *converter = worker->converter;
    worker->footer.rows = 0;
    worker->footer.first.at = NULL;
    parser_start_records(pipeline->parser, records, buffer_span(&worker->chunk.text));
    records->first = worker->ticket == 0;
    while (parser_next_records(pipeline->parser, records)) {
        convert_batch(converter, records);
        const uint8_t *bad = memchr(converter->state, ROW_BAD, records->rows);
        if (bad && pipeline->plan->by.count == 0) {
            row_error_explain(converter, records, (size_t)(bad - converter->state),
                              &records->fault);
            break;
        }
        footer_note_batch(&worker->footer, pipeline->plan, records, converter->state);
        if (!pipeline->consumer->take(pipeline->consumer->context, worker, pipeline->error))
            return false;
    }
    return true;
}

static void note_footer(Pipeline *pipeline, Position *position, const Footer *footer) {
    if (footer->first.at) {
        parser_report(pipeline->parser, position, &footer->first, &pipeline->summary);
        pipeline->ends_in_summary = true;
        pipeline->reach = footer->reach;
    } else if (footer->rows > pipeline->reach) {
        pipeline->ends_in_summary = false;
    } else {
        pipeline->reach -= footer->rows;
    }
}

static bool check_chunk(PipelineWorker *worker) {
    Pipeline *pipeline = worker->pipeline;
    Records *records = &worker->records;
    const Chunk *chunk = &worker->chunk;
    Position position = {chunk->text.bytes, pipeline->line, pipeline->records};
    if (chunk->problem && !chunk->failed && !records->fault.at)
        fault_set(&records->fault, span_end(records->chunk), records->earlier, ": %s",
                  chunk->problem);
    if (records->fault.at)
        return parser_report(pipeline->parser, &position, &records->fault, pipeline->error);
    note_footer(pipeline, &position, &worker->footer);
    if (!chunk->failed && !(chunk->last && pipeline->ends_in_summary))
        return true;
    *pipeline->error = chunk->failed ? chunk->failure : pipeline->summary;
    return false;
}

static void work(void *context, size_t thread, size_t unused) {
    (void)unused;
    Pipeline *pipeline = context;
    const Consumer *consumer = pipeline->consumer;
    PipelineWorker worker = {.pipeline = pipeline,
                             .thread = (int)thread,
                             .records = records_new(pipeline->parser->dialect.width)};
    worker.converter = convert_new(pipeline->plan, worker.records.capacity, consumer->scoring);
    for (bool sound = true; sound && take_chunk(&worker);) {
        sound = convert_chunk(&worker);
        if (!pipeline_await_turn(&worker))
            break;
        sound = sound && check_chunk(&worker) &&
                consumer->commit(consumer->context, &worker, pipeline->error);
        pass_turn(&worker, !sound);
    }
    convert_free(worker.converter);
    records_free(&worker.records);
    buffer_free(&worker.chunk.text);
}

bool pipeline_run(Parser *parser, const ColumnPlan *plan, const Consumer *consumer, Error *error) {
    Pipeline pipeline = {.parser = parser,
                         .plan = plan,
                         .consumer = consumer,
                         .reading = PTHREAD_MUTEX_INITIALIZER,
                         .turning = PTHREAD_MUTEX_INITIALIZER,
                         .turned = PTHREAD_COND_INITIALIZER,
                         .line = parser->first_line,
                         .error = error};
    int threads = parser->options->threads;
    threads = threads > STREAM_MAX_THREADS ? STREAM_MAX_THREADS : threads;
    parallel_for(threads <= 1 || parser_is_small(parser) ? 1 : (size_t)threads, threads, work,
                 &pipeline);
    return !pipeline.failed;
}
