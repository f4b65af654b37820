#include "read/rows/pipeline.h"

#include <pthread.h>

#include "base/parallel.h"
#include "read/rows/row_error.h"

struct Pipeline {
    Parser *parser;
    const ColumnPlan *plan;
    bool scoring;
    PipelineLoop *loop;
    void *context;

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

void pipeline_end_turn(PipelineWorker *worker, bool sound) {
    Pipeline *pipeline = worker->pipeline;
    worker->stopped = !sound;
    if (!worker->has_turn)
        return;
    pipeline->line += worker->records.lines;
    pipeline->records += worker->records.earlier;
    worker->has_turn = false;
    pthread_mutex_lock(&pipeline->turning);
    pipeline->turn++;
    pipeline->failed = !sound;
    pthread_cond_broadcast(&pipeline->turned);
    pthread_mutex_unlock(&pipeline->turning);
}

void pipeline_report(PipelineWorker *worker, const Fault *fault, Error *error) {
    const Pipeline *pipeline = worker->pipeline;
    if (fault->at < worker->position.at)
        worker->position = (Position){worker->chunk.text.bytes, pipeline->line, pipeline->records};
    parser_report(pipeline->parser, &worker->position, fault, error);
}

bool pipeline_next_chunk(PipelineWorker *worker) {
    if (worker->stopped || !take_chunk(worker))
        return false;
    worker->footer.rows = 0;
    worker->footer.first.at = NULL;
    parser_start_records(worker->pipeline->parser, &worker->records,
                         buffer_span(&worker->chunk.text));
    worker->records.first = worker->ticket == 0;
    return true;
}

/* Stops at the first fault, which it leaves in the records. */
bool pipeline_next_batch(PipelineWorker *worker) {
    Records *records = &worker->records;
    Converter *converter = worker->converter;
    if (!parser_next_records(worker->pipeline->parser, records))
        return false;
    convert_batch(converter, records);
    size_t fatal = convert_first_fatal(converter);
    if (fatal < records->rows) {
        row_error_explain(converter, records, fatal, &records->fault);
        return false;
    }
    footer_note_batch(&worker->footer, converter->plan, records, converter->state);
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

bool pipeline_check_chunk(PipelineWorker *worker) {
    if (!pipeline_await_turn(worker))
        return false;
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
    PipelineWorker worker = {.thread = (int)thread,
                             .records = records_new(pipeline->parser->dialect.width),
                             .error = pipeline->error,
                             .pipeline = pipeline};
    worker.records.vital_kinds = pipeline->plan->vital_kinds;
    worker.converter = converter_new(pipeline->plan, worker.records.capacity, pipeline->scoring);
    pipeline->loop(pipeline->context, &worker);
    converter_free(worker.converter);
    records_free(&worker.records);
    buffer_free(&worker.chunk.text);
}

bool pipeline_run(Parser *parser, const ColumnPlan *plan, bool scoring, PipelineLoop *loop,
                  void *context, Error *error) {
    Pipeline pipeline = {.parser = parser,
                         .plan = plan,
                         .scoring = scoring,
                         .loop = loop,
                         .context = context,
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
