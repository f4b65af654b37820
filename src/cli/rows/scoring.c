#include "cli/rows/scoring.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/utf8.h"
#include "cli/process/message.h"
#include "cli/process/output.h"
#include "cli/process/progress.h"
#include "cli/rows/adapted.h"
#include "cli/rows/row_printer.h"
#include "cli/rows/scoring_worker.h"

/* The columns of a table of rows. Starts as {0}. */
typedef struct {
    size_t k;
    Names inputs;
    RowsShape shape; /* made when the first file is scored */
} RowsColumns;

typedef struct {
    const Options *options;
    const ScoredFile *file;
    RowsColumns *columns;
    size_t *place; /* in columns->inputs, of each of the file's columns */
    bool in_place; /* the file has just the table's columns, in order */
    bool header_not_utf8;
    Unscored *unscored;
    RowPrinter *printer;
    AdaptedFile adapted;
    UnitScores *units; /* or NULL */
    ScoringWorker workers[STREAM_MAX_THREADS];
} Scoring;

/* A file may repeat a name, so a column's key is its name, a NUL and the count of earlier uses. */
static void place_columns(Scoring *scoring, const char *const *names, size_t count) {
    Names distinct = {0};
    size_t *uses = NEW(size_t, count);
    Buffer key = {0};
    scoring->place = NEW(size_t, count);
    scoring->in_place = true;
    for (size_t i = 0; i < count; i++, key.length = 0) {
        size_t name = names_add(&distinct, names[i], strlen(names[i]));
        buffer_add(&key, (Span){names[i], strlen(names[i]) + 1});
        buffer_format(&key, "%zu", uses[name]++);
        scoring->place[i] = names_add(&scoring->columns->inputs, key.bytes, key.length);
        scoring->in_place &= scoring->place[i] == i;
    }
    names_free(&distinct);
    free(uses);
    buffer_free(&key);
}

/* That of the options has no columns, but serves a file whose fits all failed. */
static const Model *model_of(const Scoring *scoring) {
    for (size_t group = 0; group < scoring->file->n_groups; group++)
        if (scoring->file->mixtures[group].k > 0)
            return scoring->file->mixtures[group].model;
    return &scoring->options->model;
}

static void lay_out(Scoring *scoring, const char *const *names, size_t count) {
    RowsColumns *columns = scoring->columns;
    if (!columns->shape.titles)
        columns->shape =
            rows_shape_new(scoring->options->output.format, &columns->inputs, columns->k,
                           model_of(scoring), scoring->options->output.tail);
    scoring->in_place &= count == columns->shape.n_inputs;
    for (size_t i = 0; columns->shape.format == FORMAT_JSON && i < count; i++)
        scoring->header_not_utf8 |= !utf8_is_valid(span_of(names[i]));
}

static size_t format(void *context, int thread, const StreamRows *rows) {
    Scoring *scoring = context;
    ScoringJob job = {&scoring->adapted.file, scoring->units, &scoring->columns->shape,
                      scoring->in_place ? NULL : scoring->place};
    scoring_worker_add(&scoring->workers[thread], &job, rows);
    return scoring->workers[thread].lines.length;
}

static bool deliver(void *context, int thread, Error *error) {
    Scoring *scoring = context;
    ScoringWorker *worker = &scoring->workers[thread];
    if (scoring->header_not_utf8)
        return error_set(error, "the header of %s " MESSAGE_NOT_UTF8,
                         input_name(scoring->file->input));
    if (worker->not_utf8)
        return error_set(error, "the row %s " MESSAGE_NOT_UTF8, worker->not_utf8);
    row_printer_add(scoring->printer, &scoring->columns->shape, buffer_span(&worker->lines),
                    (const size_t *)(void *)worker->groups.bytes);
    worker->lines.length = worker->groups.length = 0;
    unscored_join(scoring->unscored, &worker->unscored);
    return output_ok() || error_set(error, "the output failed");
}

static Stream *open_stream(const Scoring *scoring, bool again, int threads, Error *error) {
    ReadOptions read = scoring->file->read;
    read.threads = threads;
    read.censored |= read.schema->censored;
    read.progress = progress_note_bytes;
    read.progress_context = "scoring";
    Source *source = input_open(scoring->file->input, again, error);
    return source ? stream_open(source, &read, &scoring->options->input, error) : NULL;
}

/* Opens the file, and gives each of its columns a place. Call close_file() in any case. */
static Stream *open_file(Scoring *scoring, bool again, Error *error) {
    Stream *stream = open_stream(scoring, again, scoring->file->read.threads, error);
    size_t count = 0;
    const char *const *names = stream ? stream_names(stream, &count) : NULL;
    place_columns(scoring, names, count);
    if (stream && scoring->printer)
        lay_out(scoring, names, count);
    return stream;
}

static void close_file(Scoring *scoring, Stream *stream) {
    stream_close(stream);
    input_close(scoring->file->input);
    for (size_t thread = 0; thread < STREAM_MAX_THREADS; thread++)
        scoring_worker_free(&scoring->workers[thread]);
    free(scoring->place);
    unit_scores_free(scoring->units);
    adapted_free(&scoring->adapted);
}

/* A first reading, if the model or the options have units. */
static bool score_units(Scoring *scoring, Error *error) {
    const ScoredFile *file = scoring->file;
    if (!file->read.roles[ROLE_UNIT] && !file->read.schema->roles[ROLE_UNIT])
        return true;
    Stream *stream = open_stream(scoring, true, 1, error);
    bool sound = stream && adapted_init(&scoring->adapted, file, stream, error);
    if (sound && scoring->adapted.schema.roles[ROLE_UNIT])
        sound = (scoring->units = unit_scores_new(stream, &scoring->adapted.file, error)) != NULL;
    stream_close(stream);
    input_close(file->input);
    return sound;
}

/* Prints its own error. Stops early, as a success, once the output has failed. */
static bool score_file(const Options *options, const ScoredFile *file, RowsColumns *columns,
                       RowPrinter *printer, Unscored *unscored) {
    Scoring scoring = {.options = options,
                       .file = file,
                       .columns = columns,
                       .unscored = unscored,
                       .printer = printer};
    StreamSink sink = {&scoring, format, deliver, options->output.format == FORMAT_JSON,
                       options->arguments->given[OPTION_IMPUTE]};
    StreamReport report = {0};
    Error error;
    Stream *stream = score_units(&scoring, &error) ? open_file(&scoring, false, &error) : NULL;
    bool scored =
        stream &&
        (scoring.adapted.file.input || adapted_init(&scoring.adapted, file, stream, &error)) &&
        stream_run(stream, &sink, &report, &error) && input_check_unchanged(file->input, &error);
    close_file(&scoring, stream);
    if (!scored && output_ok()) {
        message_error("%s", error.message);
        return false;
    }
    unscored_add(unscored, UNSCORED_SKIPPED, report.rows[ROW_SKIPPED], NULL);
    unscored_add(unscored, UNSCORED_OUTSIDE, report.rows[ROW_OUTSIDE], NULL);
    unscored_add(unscored, UNSCORED_UNSEEN, report.rows[ROW_UNSEEN],
                 report.first[ROW_UNSEEN].message);
    unscored_add(unscored, UNSCORED_BAD, report.rows[ROW_BAD], report.first[ROW_BAD].message);
    return true;
}

static void make_room_for_components(RowsColumns *columns, const ScoredFile *file) {
    for (size_t group = 0; group < file->n_groups; group++)
        columns->k = file->mixtures[group].k > columns->k ? file->mixtures[group].k : columns->k;
}

static void make_room_for_inputs(RowsColumns *columns, const Options *options,
                                 const ScoredFile *file) {
    Scoring scoring = {.options = options, .file = file, .columns = columns};
    Error left_for_the_real_reading;
    close_file(&scoring, open_file(&scoring, true, &left_for_the_real_reading));
}

static void free_columns(RowsColumns *columns) {
    names_free(&columns->inputs);
    rows_shape_free(&columns->shape);
}

static ExitStatus conclude(bool whole, Unscored *unscored, const Options *options) {
    ExitStatus status =
        status_worse(whole ? EXIT_OK : EXIT_FAILED, unscored_report(unscored, options));
    unscored_free(unscored);
    return status;
}

ExitStatus scoring_print_table(const Options *options, const ScoredFile *files, size_t count) {
    RowPrinter printer = {.output = &options->output};
    RowsColumns columns = {0};
    Unscored unscored = {0};
    bool whole = true;
    for (const ScoredFile *file = files; file < files + count; file++) {
        make_room_for_components(&columns, file);
        if (count > 1 && file->input)
            make_room_for_inputs(&columns, options, file);
    }
    for (const ScoredFile *file = files; file < files + count && output_ok(); file++)
        whole &= file->input && score_file(options, file, &columns, &printer, &unscored);
    row_printer_finish(&printer, whole);
    free_columns(&columns);
    return conclude(whole, &unscored, options);
}

ExitStatus scoring_print_in_fits(const Options *options, const ScoredFile *files, size_t count,
                                 Span fits) {
    Unscored unscored = {0};
    bool all_whole = true;
    for (const ScoredFile *file = files; file < files + count && output_ok(); file++) {
        RowPrinter printer = row_printer_into_fits(&options->output, &fits, file->n_groups);
        RowsColumns columns = {0};
        make_room_for_components(&columns, file);
        bool whole = !file->input || score_file(options, file, &columns, &printer, &unscored);
        row_printer_finish(&printer, whole);
        free_columns(&columns);
        all_whole &= whole;
    }
    return conclude(all_whole, &unscored, options);
}
