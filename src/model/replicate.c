#include "model/replicate.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "model/observations.h"

/* Rows that a frequency stands for are drawn one by one. */
static const double MOST_REDRAWN_ROWS = 1e7;

const char *replicate_obstacle(const Model *model, const Dataset *data, bool redrawn) {
    const Schema *schema = model->schema;
    for (size_t row = 0; data->freq && row < data->rows; row++)
        if (data->freq[row] != floor(data->freq[row]))
            return "some frequencies are fractions";
    if (!redrawn)
        return NULL;
    if (schema->roles[ROLE_SAMPLING_WEIGHTS] || schema->roles[ROLE_CLUSTER])
        return "the model does not say how --sampling-weights or --se-cluster came about";
    if (dataset_total(data) > fmax(MOST_REDRAWN_ROWS, (double)data->rows))
        return "the frequencies sum to more than ten million";
    Coarsening *coarsening = schema->censored ? coarsening_new(model, data) : NULL;
    bool understood = coarsening || !schema->censored;
    coarsening_free(coarsening);
    return understood ? NULL : "their intervals overlap, and so are neither bins nor limits";
}

/* Numbers the units or clusters in order of appearance. The caller frees each row's. */
static size_t *number_keys(const Dataset *data, size_t which, size_t *count) {
    Names keys = {0};
    size_t *numbers = NEW(size_t, data->rows);
    for (size_t row = 0; row < data->rows; row++)
        numbers[row] =
            names_add(&keys, (const char *)(dataset_row(data, row) + survey_place(data, which)),
                      sizeof(double));
    *count = keys.count;
    names_free(&keys);
    return numbers;
}

/* One that is drawn twice gets twice the weight, which gives the same estimates as a copy. */
static Dataset resample_keys(const Dataset *data, size_t which, Random *random) {
    size_t count = 0;
    size_t *key = number_keys(data, which, &count);
    double *draws = NEW(double, count);
    for (size_t i = 0; i < count; i++)
        draws[gsl_rng_uniform_int(random, count)]++;
    Dataset rows = dataset_like(data, data->rows);
    for (size_t row = 0; row < data->rows; row++)
        if (draws[key[row]] > 0)
            dataset_append(&rows, data, row,
                           dataset_freq(data, row))[survey_place(data, SURVEY_WEIGHT)] *=
                draws[key[row]];
    free(draws);
    free(key);
    return rows;
}

/* The rows' multinomial counts are drawn as a chain of binomials. */
Dataset replicate_from_rows(const Model *model, const Dataset *data, Random *random) {
    char *const *roles = model->schema->roles;
    if (roles[ROLE_CLUSTER] || roles[ROLE_UNIT])
        return resample_keys(data, roles[ROLE_CLUSTER] ? SURVEY_CLUSTER : SURVEY_UNIT, random);
    Dataset rows = dataset_like(data, data->rows);
    double unvisited = dataset_total(data);
    double undrawn = unvisited;
    for (size_t row = 0; row < data->rows && undrawn > 0; row++) {
        double count =
            random_binomial(random, undrawn, fmin(dataset_freq(data, row) / unvisited, 1));
        unvisited -= dataset_freq(data, row);
        undrawn -= count;
        if (count > 0)
            dataset_append(&rows, data, row, count);
    }
    return rows;
}

Imitator imitator_new(const Mixture *mixture, const Dataset *data) {
    const Schema *schema = mixture->model->schema;
    Imitator imitator = {data, sampler_new(mixture),
                         .coarsening =
                             schema->censored ? coarsening_new(mixture->model, data) : NULL};
    if (!schema->roles[ROLE_UNIT])
        return imitator;
    imitator.unit = number_keys(data, SURVEY_UNIT, &imitator.n_units);
    imitator.labels = NEW(int32_t, imitator.n_units);
    for (size_t unit = 0; unit < imitator.n_units; unit++)
        imitator.labels[unit] = LABEL_UNKNOWN;
    for (size_t row = 0; data->label && row < data->rows; row++)
        if (data->label[row] != LABEL_UNKNOWN)
            imitator.labels[imitator.unit[row]] = data->label[row];
    return imitator;
}

void imitator_free(Imitator *imitator) {
    sampler_free(&imitator->sampler);
    coarsening_free(imitator->coarsening);
    free(imitator->unit);
    free(imitator->labels);
}

/* A label settles a row's component, and so does the first row of its unit. */
static size_t source_of(const Imitator *imitator, size_t row, int32_t *unit_sources,
                        Random *random) {
    const Dataset *data = imitator->data;
    if (!imitator->unit)
        return data->label && data->label[row] != LABEL_UNKNOWN ? (size_t)data->label[row]
                                                                : ANY_COMPONENT;
    int32_t *source = &unit_sources[imitator->unit[row]];
    if (*source == LABEL_UNKNOWN)
        *source = (int32_t)sampler_choose(&imitator->sampler, dataset_row(data, row), random);
    return (size_t)*source;
}

static bool rows_may_repeat(const Model *model) {
    for (const Term *term = model->terms; term < model->terms + model->n_terms; term++)
        if (!term->input.whole && !term->input.sized && !term->levels && !term->censored)
            return false;
    return true;
}

Dataset replicate_from_model(const Imitator *imitator, Random *random) {
    const Dataset *data = imitator->data;
    Dataset rows = dataset_like(data, (size_t)dataset_total(data));
    int32_t *unit_sources =
        imitator->unit ? memory_copy(imitator->labels, imitator->n_units, sizeof(int32_t)) : NULL;
    bool drawn = true;
    for (size_t row = 0; row < data->rows; row++) {
        size_t source = source_of(imitator, row, unit_sources, random);
        for (size_t left = (size_t)dataset_freq(data, row); drawn && left > 0; left--) {
            double *values = dataset_append(&rows, data, row, 1);
            drawn = redraw_row(&imitator->sampler, source, dataset_row(data, row), random,
                               values) != NO_DRAW;
            if (imitator->coarsening)
                coarsening_apply(imitator->coarsening, dataset_row(data, row), random, values);
        }
    }
    free(unit_sources);
    rows.rows = drawn ? rows.rows : 0;
    if (!rows_may_repeat(imitator->sampler.prepared.model))
        return rows;
    Dataset tallied = dataset_distinct(&rows);
    dataset_free(&rows);
    return tallied;
}
