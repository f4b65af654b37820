#include "cli/scoring.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/utf8.h"
#include "cli/message.h"
#include "cli/output.h"
#include "cli/progress.h"
#include "model/score.h"
#include "read/stream.h"

enum { QUOTED_ROW_BYTES = 80 };

/* What one thread has made and not yet delivered. */
typedef struct {
    _Alignas(64) Buffer lines;
    Buffer groups; /* size_t: of each line */
    Unscored unscored;
    char *not_utf8;    /* the first row that JSON cannot carry */
    double *posterior; /* [STREAM_MAX_ROWS][k] */
    Span *cells;       /* a row's cells in the table's order */
} Desk;

typedef struct {
    const Options *options;
    const ScoredFile *file;
    RowsColumns *columns;
    size_t *place; /* in columns->inputs, of each of the file's columns */
    bool in_place; /* the file has just the table's columns, in order */
    Unscored *unscored;
    LinesTaker *take;
    void *context;
    Desk desks[STREAM_MAX_THREADS];
} Scorer;

/* A name that a file repeats is told apart by a NUL at its end for each earlier use. */
static void place_columns(void *context, const char *const *names, size_t count) {
    Scorer *scorer = context;
    Names own = {0};
    Buffer key = {0};
    scorer->place = NEW(size_t, count);
    scorer->in_place = true;
    for (size_t i = 0; i < count; i++, key.length = 0) {
        buffer_add_text(&key, names[i]);
        while (names_add(&own, key.bytes, key.length) < i)
            buffer_add_byte(&key, '\0');
        scorer->place[i] = names_add(&scorer->columns->inputs, key.bytes, key.length);
        scorer->in_place &= scorer->place[i] == i;
    }
    names_free(&own);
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
}

static const Span *arrange(const Scorer *scorer, Desk *desk, const StreamRows *rows, size_t row) {
    const Span *cells = rows->cells + row * rows->n_cells;
    size_t n_inputs = scorer->columns->shape.n_inputs;
    if (scorer->in_place)
        return cells;
    for (size_t i = 0; i < rows->n_cells; i++)
        if (scorer->place[i] < n_inputs)
            desk->cells[scorer->place[i]] = cells[i];
    return desk->cells;
}

/* Quotes the start of a row. The caller frees it. */
static char *quote_row(const Scorer *scorer, const StreamRows *rows, size_t row) {
    Buffer text = {0};
    for (size_t i = 0; i < rows->n_cells && text.length < QUOTED_ROW_BYTES; i++) {
        buffer_repeat(&text, ',', i > 0);
        buffer_add(&text, rows->cells[row * rows->n_cells + i]);
    }
    char *quoted = memory_format("'%.*s' in %s", QUOTED_ROW_BYTES, buffer_string(&text),
                                 input_name(scorer->file->input));
    buffer_free(&text);
    return quoted;
}

static void count_unscored(const Scorer *scorer, Desk *desk, Cause cause, const StreamRows *rows,
                           size_t row) {
    char *first = desk->unscored.rows[cause] == 0 ? quote_row(scorer, rows, row) : NULL;
    unscored_add(&desk->unscored, cause, 1, first);
    free(first);
}

static void check_utf8(const Scorer *scorer, Desk *desk, const StreamRows *rows) {
    for (size_t i = 0; !desk->not_utf8 && i < rows->data.rows * rows->n_cells; i++)
        if (!utf8_is_valid(rows->cells[i]))
            desk->not_utf8 = quote_row(scorer, rows, i / rows->n_cells);
}

static size_t group_of(const StreamRows *rows, size_t row) {
    return rows->group ? rows->group[row] : 0;
}

static const Mixture *mixture_of(const ScoredFile *file, size_t group) {
    return group < file->n_groups && file->mixtures[group].k > 0 ? &file->mixtures[group] : NULL;
}

/* Scores each run of rows that share a group in one call. */
static void score_runs(const Scorer *scorer, Desk *desk, const StreamRows *rows, RowScore *scores) {
    const Dataset *data = &rows->data;
    double loglik[STREAM_MAX_ROWS];
    for (size_t start = 0, stop = 0; start < data->rows; start = stop) {
        while (stop < data->rows && group_of(rows, stop) == group_of(rows, start))
            stop++;
        const Mixture *mixture = mixture_of(scorer->file, group_of(rows, start));
        double *posterior = desk->posterior + start * scorer->columns->k;
        Dataset run = {.rows = stop - start,
                       .width = data->width,
                       .values = data->values + start * data->width,
                       .label = data->label ? data->label + start : NULL};
        if (mixture)
            score_rows(mixture, &run, posterior, loglik);
        for (size_t i = 0; i < run.rows; i++)
            scores[start + i] =
                (RowScore){mixture, scorer->file->labels, dataset_row(&run, i),
                           mixture ? posterior + i * mixture->k : NULL, mixture ? loglik[i] : NAN};
    }
}

static void write_row(const Scorer *scorer, Desk *desk, const StreamRows *rows, size_t row,
                      RowScore *score) {
    const RowsShape *shape = &scorer->columns->shape;
    if (!score->mixture && rows->state[row] != ROW_BAD) {
        count_unscored(scorer, desk, UNSCORED_NO_MODEL, rows, row);
    } else if (rows->state[row] == ROW_EMPTY) {
        score->posterior = NULL;
        score->loglik = 0;
    } else if (rows->state[row] != ROW_USABLE) {
        score->mixture = NULL;
    } else if (!(score->loglik > -INFINITY)) {
        count_unscored(scorer, desk, UNSCORED_IMPOSSIBLE, rows, row);
    }
    rows_write_inputs(&desk->lines, shape, arrange(scorer, desk, rows, row));
    rows_write_score(&desk->lines, shape, score);
    size_t group = group_of(rows, row);
    buffer_add(&desk->groups, (Span){(const char *)&group, sizeof group});
}

static size_t format(void *context, int thread, const StreamRows *rows) {
    Scorer *scorer = context;
    Desk *desk = &scorer->desks[thread];
    RowScore scores[STREAM_MAX_ROWS];
    if (!desk->posterior) {
        desk->posterior = memory_resize(NULL, STREAM_MAX_ROWS * scorer->columns->k, sizeof(double));
        desk->cells = NEW(Span, scorer->columns->shape.n_inputs);
    }
    if (scorer->options->output.format == FORMAT_JSON)
        check_utf8(scorer, desk, rows);
    score_runs(scorer, desk, rows, scores);
    for (size_t row = 0; row < rows->data.rows; row++)
        write_row(scorer, desk, rows, row, &scores[row]);
    return desk->lines.length;
}

static bool deliver(void *context, int thread, Error *error) {
    Scorer *scorer = context;
    Desk *desk = &scorer->desks[thread];
    if (desk->not_utf8)
        return error_set(error,
                         "the row %s is not UTF-8, which JSON needs; convert the file, as "
                         "with iconv -f latin1 -t utf8",
                         desk->not_utf8);
    scorer->take(scorer->context, &scorer->columns->shape, buffer_span(&desk->lines),
                 (const size_t *)(void *)desk->groups.bytes);
    desk->lines.length = desk->groups.length = 0;
    unscored_join(scorer->unscored, &desk->unscored);
    return output_ok() || error_set(error, "the output failed");
}

static bool stream(Scorer *scorer, const ReadOptions *read, const StreamSink *sink, bool again,
                   StreamReport *report, Error *error) {
    Source *source = input_open(scorer->file->input, again, error);
    bool streamed = source && stream_table(source, read, &scorer->options->model.family->input,
                                           sink, report, error);
    input_close(scorer->file->input);
    for (Desk *desk = scorer->desks; desk < scorer->desks + STREAM_MAX_THREADS; desk++) {
        buffer_free(&desk->lines);
        buffer_free(&desk->groups);
        unscored_free(&desk->unscored);
        free(desk->not_utf8);
        free(desk->posterior);
        free(desk->cells);
    }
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
    if (!stream(&scorer, &read, &(StreamSink){&scorer, begin, format, deliver}, false, &report,
                &error) &&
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
    stream(&scorer, &read, &(StreamSink){&scorer, place_columns, format_nothing, stop_stream}, true,
           &report, &left_for_the_real_reading);
}

void scoring_columns_free(RowsColumns *columns) {
    names_free(&columns->inputs);
    rows_shape_free(&columns->shape);
    *columns = (RowsColumns){0};
}
