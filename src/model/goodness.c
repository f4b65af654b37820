#include "model/goodness.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/special.h"
#include "model/observations.h"
#include "model/redraw.h"
#include "model/score.h"

/* A row's cells are its frequency times its posteriors, so they sum to the frequency. */
static void classify(const double *cells, size_t k, double *table) {
    size_t best = 0;
    for (size_t j = 1; j < k; j++)
        best = cells[j * BLOCK_ROWS] > cells[best * BLOCK_ROWS] ? j : best;
    for (size_t j = 0; j < k; j++)
        table[best * (1 + k) + 1 + j] += cells[j * BLOCK_ROWS];
}

double *goodness_classification(const Mixture *fit, const Dataset *data) {
    size_t k = fit->k;
    double *table = NEW(double, k *(1 + k));
    double *expected = NEW(double, k);
    Encoded encoded = encoded_for_scoring(fit->model, data);
    Estep estep = estep_new(&encoded, k);
    Workspace workspace = workspace_new(&encoded, k);
    estep_prepare(&estep, fit, 1);
    for (size_t index = 0; index < encoded.n_blocks; index++) {
        estep_posteriors(&estep, index, &workspace, expected);
        for (size_t i = 0; i < encoded_block_rows(&encoded, index); i++)
            classify(workspace.cells + i, k, table);
    }
    for (double *row = table; row < table + k * (1 + k); row += 1 + k) {
        for (size_t j = 1; j <= k; j++)
            row[0] += row[j];
        for (size_t j = 1; j <= k; j++)
            row[j] /= row[0];
        row[0] = fabs(row[0] - round(row[0])) < 1e-10 * row[0] ? round(row[0]) : row[0];
    }
    workspace_free(&workspace);
    estep_free(&estep);
    encoded_free(&encoded);
    free(expected);
    return table;
}

bool goodness_applies(const Model *model) {
    for (size_t part = 0; part < formula_parts(&model->formula); part++) {
        InputShape input = formula_input(&model->formula, part);
        if (input.kind != INPUT_LEVELS && !input.sized)
            return false;
    }
    return true;
}

/* The values that a term could have in place of these, or NAN if some are missing. */
static double count_cells(const Term *term, const Schema *schema, const double *values) {
    double cells = 1;
    double size = 0;
    for (size_t j = 0; j < term->width; j++) {
        cells *= !(values[j] >= 0) ? NAN : term->levels ? (double)term->levels[j].count : 1;
        size += values[j];
    }
    if (term->levels || isnan(cells))
        return cells;
    if (term->input.kind != INPUT_TRIALS)
        return round(exp(log_choose(size + (double)term->width - 1, size)));
    Bounds seen = schema->truncated ? schema->seen : (Bounds){0, INFINITY};
    return fmin(values[1], floor(seen.high)) - fmax(0, ceil(seen.low)) + 1;
}

static const char *obstacle_in(const Model *model, const Dataset *data) {
    if (data->label)
        return "the rows have labels";
    if (model->terms[model->n_terms - 1].place + model->terms[model->n_terms - 1].width <
        model->width)
        return "the rows have covariates, bounds, units or weights";
    size_t bytes = data->width * sizeof(double);
    double *first = memory_copy(data->values, 1, bytes);
    double *other = memory_copy(data->values, 1, bytes);
    bool alike = true;
    redraw_forget_responses(model, first);
    for (size_t row = 1; alike && row < data->rows; row++) {
        redraw_forget_responses(model, memcpy(other, dataset_row(data, row), bytes));
        alike = memcmp(first, other, bytes) == 0;
    }
    free(first);
    free(other);
    return alike ? NULL : "the rows have gaps, or differ in size";
}

/* An empty cell adds nothing to G2, and its expected count to X2. Those counts sum to n, so X2 is
 * the sum of observed^2 / expected over the other cells, less n. */
Goodness goodness_of_fit(const Mixture *fit, const Dataset *data) {
    const Model *model = fit->model;
    const char *obstacle = obstacle_in(model, data);
    double cells = 1;
    for (const Term *term = model->terms; !obstacle && term < model->terms + model->n_terms; term++)
        cells *= term->onward ? count_cells(term, model->schema, data->values + term->place) : 1;
    if (obstacle || isnan(cells))
        return (Goodness){NAN, NAN, NAN, obstacle ? obstacle : "the rows have gaps"};
    Dataset rows = dataset_distinct(data);
    double n = dataset_total(data);
    double *loglik = NEW(double, rows.rows *(1 + fit->k));
    score_rows(fit, &rows, loglik + rows.rows, loglik);
    Goodness goodness = {.x2 = -n, .df = cells - 1 - (double)mixture_free_params(fit)};
    for (size_t row = 0; row < rows.rows; row++) {
        double log_ratio = log(rows.freq[row] / n) - loglik[row];
        goodness.g2 += 2 * rows.freq[row] * log_ratio;
        goodness.x2 += rows.freq[row] * exp(log_ratio);
    }
    goodness.g2 = fmax(goodness.g2, 0);
    goodness.x2 = fmax(goodness.x2, 0);
    free(loglik);
    dataset_free(&rows);
    return goodness;
}

Item *goodness_items(const Model *model, size_t *count) {
    Item *items = NEW(Item, model->width);
    *count = 0;
    for (const Param *param = model->params; param < model->params + model->n_params; param++) {
        const Term *term = param->term;
        for (size_t j = 0, slot = param->offset;
             param->extent == EXTENT_LEVELS && j < term->n_columns; j++) {
            items[(*count)++] =
                (Item){term->columns[j], term->levels[j].count, term->place + j, slot};
            slot += term->levels[j].count;
        }
    }
    return items;
}

double goodness_residual(const Mixture *fit, const Dataset *data, const Item *a, const Item *b) {
    double *observed = NEW(double, a->levels * b->levels);
    bool weighted = fit->model->schema->roles[ROLE_SAMPLING_WEIGHTS];
    double n = 0;
    double total = 0;
    for (size_t row = 0; row < data->rows; row++) {
        const double *values = dataset_row(data, row);
        if (!(values[a->place] >= 0 && values[b->place] >= 0))
            continue;
        double weight =
            dataset_freq(data, row) * (weighted ? values[survey_place(data, SURVEY_WEIGHT)] : 1);
        observed[(size_t)values[a->place] * b->levels + (size_t)values[b->place]] += weight;
        total += weight;
        n += dataset_freq(data, row);
    }
    double x2 = 0;
    for (size_t cell = 0; cell < a->levels * b->levels; cell++) {
        double expected = 0;
        for (size_t k = 0; k < fit->k; k++)
            expected += n * mixture_weight(fit, k) *
                        mixture_component(fit, k)[a->slot + cell / b->levels] *
                        mixture_component(fit, k)[b->slot + cell % b->levels];
        x2 += ratio_or_zero(pow(observed[cell] * n / total - expected, 2), expected);
    }
    free(observed);
    double df = (double)((a->levels - 1) * (b->levels - 1));
    return n > 0 && df > 0 ? x2 / df : NAN;
}
