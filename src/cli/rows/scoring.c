#include "cli/rows/scoring.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/utf8.h"
#include "cli/process/message.h"
#include "cli/process/output.h"
#include "cli/process/progress.h"
#include "cli/rows/scoring_worker.h"

typedef struct {
    const Options *options;
    const ScoredFile *file;
    RowsColumns *columns;
    size_t *place; /* in columns->inputs, of each of the file's columns */
    bool in_place; /* the file has just the table's columns, in order */
    bool header_not_utf8;
    Unscored *unscored;
    LinesTaker *take;
    void *context;
    ScoringWorker workers[STREAM_MAX_THREADS];
} Scorer;

/* A file may repeat a name, so a column's key is its name, a NUL and the count of earlier uses. */
static void place_columns(void *context, const char *const *names, size_t count) {
    Scorer *scorer = context;
    Names distinct = {0};
    size_t *uses = NEW(size_t, count);
    Buffer key = {0};
    scorer->place = NEW(size_t, count);
    scorer->in_place = true;
    for (size_t i = 0; i < count; i++, key.length = 0) {
        size_t name = names_add(&distinct, names[i], strlen(names[i]));
        buffer_add(&key, (Span){names[i], strlen(names[i]) + 1});
        buffer_format(&key, "%zu", uses[name]++);
        scorer->place[i] = names_add(&scorer->columns->inputs, key.bytes, key.length);
        scorer->in_place &= scorer->place[i] == i;
    }
    names_free(&distinct);
    free(uses);
    buffer_free(&key);
}

static void begin(void *context, const char *const *names, size_t count) {
    Scorer *scorer = context;
    RowsColumns *columns = scorer->columns;
    place_columns(scorer, names, count);
    if (!columns->shape.titles)
        columns->shape = rows_shape_new(scorer->options->output.format, &columns->inputs,
                                        columns->k, scorer->options->model.family);
    scorer->in_place &= count == columns->shape.n_inputs;
    for (size_t i = 0; columns->shape.format == FORMAT_JSON && i < count; i++)
        scorer->header_not_utf8 |= !utf8_is_valid(span_of(names[i]));
}

static size_t format(void *context, int thread, const StreamRows *rows) {
    Scorer *scorer = context;
    ScoringJob job = {scorer->file, &scorer->columns->shape,
                      scorer->in_place ? NULL : scorer->place};
    scoring_worker_add(&scorer->workers[thread], &job, rows);
    return scorer->workers[thread].lines.length;
}

static bool deliver(void *context, int thread, Error *error) {
    Scorer *scorer = context;
    ScoringWorker *worker = &scorer->workers[thread];
    if (scorer->header_not_utf8)
        return error_set(error, "the header of %s " MESSAGE_NOT_UTF8,
                         input_name(scorer->file->input));
    if (worker->not_utf8)
        return error_set(error, "the row %s " MESSAGE_NOT_UTF8, worker->not_utf8);
    scorer->take(scorer->context, &scorer->columns->shape, buffer_span(&worker->lines),
                 (const size_t *)(void *)worker->groups.bytes);
    worker->lines.length = worker->groups.length = 0;
    unscored_join(scorer->unscored, &worker->unscored);
    return output_ok() || error_set(error, "the output failed");
}

static bool stream(Scorer *scorer, const ReadOptions *read, const StreamSink *sink, bool again,
                   StreamReport *report, Error *error) {
    Source *source = input_open(scorer->file->input, again, error);
    bool streamed =
        source &&
        stream_table(source, read, &scorer->options->model.family->input, sink, report, error) &&
        input_check_unchanged(scorer->file->input, error);
    input_close(scorer->file->input);
    for (size_t thread = 0; thread < STREAM_MAX_THREADS; thread++)
        scoring_worker_free(&scorer->workers[thread]);
    free(scorer->place);
    return streamed;
}

bool scoring_run(const Options *options, const ScoredFile *file, RowsColumns *columns,
                 Unscored *unscored, LinesTaker *take, void *context) {
    Scorer scorer = {.options = options,
                     .file = file,
                     .columns = columns,
                     .unscored = unscored,
                     .take = take,
                     .context = context};
    ReadOptions read = file->read;
    read.progress = progress_note_bytes;
    read.progress_context = "scoring";
    StreamReport report = {0};
    Error error;
    if (!stream(
            &scorer, &read,
            &(StreamSink){&scorer, begin, format, deliver, options->output.format == FORMAT_JSON},
            false, &report, &error) &&
        output_ok()) {
        message_error("%s", error.message);
        return false;
    }
    unscored_add(unscored, UNSCORED_SKIPPED, report.rows[ROW_SKIPPED], NULL);
    unscored_add(unscored, UNSCORED_UNSEEN, report.rows[ROW_UNSEEN],
                 report.first[ROW_UNSEEN].message);
    unscored_add(unscored, UNSCORED_BAD, report.rows[ROW_BAD], report.first[ROW_BAD].message);
    return true;
}

/* A sink that claims to be full at once, and then stops the stream. */
static size_t format_nothing(void *context, int thread, const StreamRows *rows) {
    (void)context, (void)thread, (void)rows;
    return SIZE_MAX;
}

static bool stop_stream(void *context, int thread, Error *error) {
    (void)context, (void)thread;
    return error_set(error, "only the head was wanted");
}

void scoring_widen(RowsColumns *columns, const Options *options, const ScoredFile *file,
                   bool peek) {
    for (size_t group = 0; group < file->n_groups; group++)
        columns->k = file->mixtures[group].k > columns->k ? file->mixtures[group].k : columns->k;
    if (!peek || !file->input)
        return;
    Scorer scorer = {.options = options, .file = file, .columns = columns};
    ReadOptions read = file->read;
    read.threads = 1;
    StreamReport report;
    Error left_for_the_real_reading;
    stream(&scorer, &read,
           &(StreamSink){&scorer, place_columns, format_nothing, stop_stream, false}, true, &report,
           &left_for_the_real_reading);
}

void scoring_columns_free(RowsColumns *columns) {
    names_free(&columns->inputs);
    rows_shape_free(&columns->shape);
    *columns = (RowsColumns){0};
}
