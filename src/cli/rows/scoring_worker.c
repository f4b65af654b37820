#include "cli/rows/scoring_worker.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/text.h"
#include "base/utf8.h"
#include "model/fitted.h"
#include "model/logit.h"

enum { MEMO_BYTES = 8 << 20, WIDEST_MEMO_ROW = 12 };

/* The rows at hand. */
typedef struct {
    ScoringWorker *worker;
    const ScoredFile *file;
    const UnitScores *units;
    const RowsShape *shape;
    const StreamRows *rows;
    bool scored;
    RowScore *scores; /* [STREAM_MAX_ROWS], once `scored` is set */
} RowBatch;

/* Quotes the start of a row. The caller frees it. */
static char *quote_row(const RowBatch *batch, size_t row) {
    const StreamRows *rows = batch->rows;
    Buffer text = {0};
    for (size_t i = 0; i < rows->n_cells && text.length < sizeof(Excerpt); i++) {
        buffer_repeat(&text, ',', i > 0);
        buffer_add(&text, rows->cells[row * rows->n_cells + i]);
    }
    char *quoted = memory_format("'%s' in %s", text_excerpt(buffer_span(&text)).text,
                                 input_name(batch->file->input));
    buffer_free(&text);
    return quoted;
}

static void count_unscored(const RowBatch *batch, Cause cause, size_t row) {
    char *first = batch->worker->unscored.rows[cause] == 0 ? quote_row(batch, row) : NULL;
    unscored_add(&batch->worker->unscored, cause, 1, first);
    free(first);
}

static void check_utf8(const RowBatch *batch) {
    const StreamRows *rows = batch->rows;
    for (size_t i = 0; !batch->worker->not_utf8 && i < rows->data.rows * rows->n_cells; i++)
        if (!utf8_is_valid(rows->cells[i]))
            batch->worker->not_utf8 = quote_row(batch, i / rows->n_cells);
}

static size_t group_of(const StreamRows *rows, size_t row) {
    return rows->group ? rows->group[row] : 0;
}

static const Mixture *mixture_of(const ScoredFile *file, size_t group) {
    return group < file->n_groups && file->mixtures[group].k > 0 ? &file->mixtures[group] : NULL;
}

static Scorer *scorer_of(ScoringWorker *worker, const ScoredFile *file, size_t group) {
    if (group >= worker->n_scorers) {
        worker->scorers = memory_resize(worker->scorers, file->n_groups, sizeof(Scorer));
        for (; worker->n_scorers < file->n_groups; worker->n_scorers++)
            worker->scorers[worker->n_scorers] = (Scorer){0};
    }
    worker->scorers[group].mixture = &file->mixtures[group];
    return &worker->scorers[group];
}

/* Scores each run of rows that share a group in one call. */
static void score_runs(RowBatch *batch) {
    const Dataset *data = &batch->rows->data;
    double loglik[STREAM_MAX_ROWS];
    for (size_t start = 0, stop = 0; start < data->rows; start = stop) {
        size_t group = group_of(batch->rows, start);
        while (stop < data->rows && group_of(batch->rows, stop) == group)
            stop++;
        const Mixture *mixture = mixture_of(batch->file, group);
        double *posterior = batch->worker->posterior + start * batch->shape->k;
        Dataset run = {.rows = stop - start,
                       .width = data->width,
                       .values = data->values + start * data->width,
                       .label = data->label ? data->label + start : NULL};
        if (mixture && batch->units)
            unit_scores_recall(batch->units, group, &run, posterior, loglik);
        else if (mixture)
            scorer_score(scorer_of(batch->worker, batch->file, group), &run, posterior, loglik);
        for (size_t i = 0; i < run.rows; i++)
            batch->scores[start + i] = (RowScore){
                mixture, batch->file->labels, dataset_row(&run, i),
                mixture ? posterior + i * mixture->k : NULL, .loglik = mixture ? loglik[i] : NAN};
    }
    batch->scored = true;
}

/* Returns whether the row got a component. */
static bool settle_score(const RowBatch *batch, size_t row, RowScore *score) {
    RowState state = batch->rows->state[row];
    if (!score->mixture && state != ROW_BAD) {
        count_unscored(batch, UNSCORED_NO_MODEL, row);
    } else if (state == ROW_EMPTY) {
        score->posterior = NULL;
        score->loglik = 0;
    } else if (state != ROW_USABLE) {
        score->mixture = NULL;
    } else if (score->loglik > -INFINITY) {
        return true;
    } else {
        count_unscored(batch, UNSCORED_IMPOSSIBLE, row);
    }
    return false;
}

/* The tail is that of the row by itself, whatever its label. */
static void add_tail(const RowBatch *batch, size_t row, RowScore *score) {
    score->tail = NAN;
    if (score->mixture && batch->rows->state[row] == ROW_USABLE)
        score->tail = tails_of_row(&batch->worker->tails, score->mixture, score->row,
                                   batch->rows->data.label ? NAN : score->loglik);
}

/* What the covariates alone say, as they do even of a row that lacks its response. */
static void add_expectations(const RowBatch *batch, size_t row, RowScore *score) {
    const StreamRows *rows = batch->rows;
    size_t count = batch->shape->n_fitted;
    if (!score->mixture || rows->state[row] == ROW_BAD ||
        (count == 0 && rows->state[row] != ROW_EMPTY))
        return;
    const double *given = rows->given + row * rows->data.width;
    double *weights = batch->worker->expectations;
    double *fitted = weights + batch->shape->k;
    logit_weights_at(score->mixture, given, weights);
    for (size_t i = 0; i < count; i++)
        fitted[i] = i < fitted_count(score->mixture->model)
                        ? fitted_mean(score->mixture, i, weights, given)
                        : NAN;
    score->weights = weights;
    score->fitted = fitted;
}

static void write_results(RowBatch *batch, size_t row) {
    ScoringWorker *worker = batch->worker;
    const Dataset *data = &batch->rows->data;
    Span values = {(const char *)dataset_row(data, row), data->width * sizeof(double)};
    if (batch->rows->state[row] == ROW_USABLE && memo_recall(&worker->memo, values, &worker->lines))
        return;
    if (!batch->scored)
        score_runs(batch);
    size_t start = worker->lines.length;
    add_expectations(batch, row, &batch->scores[row]);
    bool assigned = settle_score(batch, row, &batch->scores[row]);
    if (batch->shape->tail)
        add_tail(batch, row, &batch->scores[row]);
    rows_write_score(&worker->lines, batch->shape, &batch->scores[row]);
    if (assigned)
        memo_keep(&worker->memo, values,
                  (Span){worker->lines.bytes + start, worker->lines.length - start});
}

/* A column that a file has gained since the table was laid out has no place in it. */
static void write_inputs(const RowBatch *batch, const size_t *place, size_t row) {
    ScoringWorker *worker = batch->worker;
    size_t n_cells = batch->rows->n_cells;
    const Span *cells = batch->rows->cells + row * n_cells;
    const uint8_t *types = batch->rows->types ? batch->rows->types + row * n_cells : NULL;
    if (batch->rows->gapped) {
        filling_write_row(&worker->filling, batch->rows, row, &batch->scores[row],
                          batch->shape->format);
        cells = worker->filling.cells;
        types = worker->filling.types;
    }
    for (size_t i = 0; place && i < n_cells; i++) {
        if (place[i] >= batch->shape->n_inputs)
            continue;
        worker->cells[place[i]] = cells[i];
        worker->types[place[i]] = types ? types[i] : VALUE_UNKNOWN;
    }
    rows_write_inputs(&worker->lines, batch->shape, place ? worker->cells : cells,
                      place ? worker->types : types);
}

/* The memo is for rows that may repeat, and whose results follow from their values alone. A last
 * bit can depend on the rows scored beside them, so JSON, which shows it, has no memo. */
static void set_up(ScoringWorker *worker, const ScoringJob *job, const StreamRows *rows) {
    int threads = job->file->read.threads;
    worker->posterior = memory_resize(NULL, STREAM_MAX_ROWS * job->shape->k, sizeof(double));
    worker->tails.grouped = job->file->n_groups > 1;
    worker->expectations = NEW(double, job->shape->k + job->shape->n_fitted);
    worker->cells = NEW(Span, job->shape->n_inputs);
    worker->types = NEW(uint8_t, job->shape->n_inputs);
    if (!rows->group && !rows->data.label && rows->data.width <= WIDEST_MEMO_ROW &&
        job->shape->format != FORMAT_JSON)
        worker->memo.room =
            MEMO_BYTES / (size_t)(threads < STREAM_MAX_THREADS ? threads : STREAM_MAX_THREADS);
}

void scoring_worker_add(ScoringWorker *worker, const ScoringJob *job, const StreamRows *rows) {
    RowScore scores[STREAM_MAX_ROWS];
    RowBatch batch = {worker, job->file, job->units, job->shape, rows, false, scores};
    if (!worker->posterior)
        set_up(worker, job, rows);
    if (batch.shape->format == FORMAT_JSON)
        check_utf8(&batch);
    if (rows->gapped) {
        score_runs(&batch);
        filling_impute(&worker->filling, rows, scores, batch.shape->k);
    }
    for (size_t row = 0; row < rows->data.rows; row++) {
        size_t group = group_of(rows, row);
        buffer_add(&worker->groups, (Span){(const char *)&group, sizeof group});
        write_inputs(&batch, job->place, row);
        write_results(&batch, row);
    }
}

void scoring_worker_free(ScoringWorker *worker) {
    buffer_free(&worker->lines);
    buffer_free(&worker->groups);
    unscored_free(&worker->unscored);
    free(worker->not_utf8);
    free(worker->posterior);
    free(worker->expectations);
    free(worker->cells);
    free(worker->types);
    for (size_t group = 0; group < worker->n_scorers; group++)
        scorer_free(&worker->scorers[group]);
    tails_free(&worker->tails);
    free(worker->scorers);
    memo_free(&worker->memo);
    filling_free(&worker->filling);
}
