#include "model/impute.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/matrix.h"
#include "base/memory.h"
#include "model/family.h"
#include "model/univariate.h"

typedef struct {
    const Mixture *mixture;
    const double *shares;
    Dataset *data;
} Imputation;

static double share_of(const Imputation *job, size_t row, size_t k) {
    return job->shares[row * job->mixture->k + k];
}

static double *values_of(const Imputation *job, const Term *term, size_t row) {
    return job->data->values + row * job->data->width + term->place;
}

/* Of the alternatives that `last` ends, the one that covers component k. */
static const Term *term_in(const Term *last, size_t k) {
    return k < last->first ? last - (last->first - k) * last->copies : last;
}

/* `first` is where the column's levels begin among the term's parameters. */
static double likeliest_level(const Imputation *job, const Term *last, size_t row, size_t column,
                              size_t first) {
    double likeliest = LEVEL_MISSING;
    double highest = 0;
    for (size_t level = 0; level < last->levels[column].count; level++) {
        double chance = 0;
        for (size_t k = 0; k < job->mixture->k; k++)
            chance += share_of(job, row, k) *
                      mixture_params(job->mixture, k, term_in(last, k))[first + level];
        likeliest = chance > highest ? (double)level : likeliest;
        highest = fmax(highest, chance);
    }
    return likeliest;
}

static void impute_levels(const Imputation *job, const Term *last) {
    for (size_t row = 0; row < job->data->rows; row++)
        for (size_t j = 0, first = 0; j < last->n_columns; first += last->levels[j++].count)
            if (values_of(job, last, row)[j] == LEVEL_MISSING)
                values_of(job, last, row)[j] = likeliest_level(job, last, row, j, first);
}

/* The counts that are there tell how large the row is. */
static double size_from_counts(const double *probs, const double *counts, size_t width) {
    double seen = 0;
    double share = 0;
    for (size_t j = 0; j < width; j++) {
        seen += isnan(counts[j]) ? 0 : counts[j];
        share += isnan(counts[j]) ? 0 : probs[j];
    }
    return seen / share;
}

/* `row` is the whole row. */
static double mean_at(const Term *term, const double *params, const double *row, size_t column) {
    const double *values = row + term->place;
    bool one_number = input_is_one_number(&term->input);
    double size = one_number && !term->input.angle ? term_size_of(term, values) : 1;
    if (term->family->mean && !term->design)
        return term->family->mean(term, params, column);
    if (term_univariate(term)) {
        double local[MAX_UNIVARIATE_PARAMS] = {0};
        univariate_at(term, params, row + term->extra_place + term->censored, local);
        return univariate_mean(term, local, size);
    }
    if (!one_number && term->input.sized)
        size = size_from_counts(params, values, term->width);
    return term->size > 0 ? params[column] * size : NAN;
}

/* `own` has the term's values in the rows that `gapped` lists. */
static void complete(const Imputation *job, const Term *term, size_t k, const size_t *gapped,
                     Dataset *own) {
    const double *params = mixture_params(job->mixture, k, term);
    if (term->family->complete && own->width > 1) {
        term->family->complete(term, params, own);
        return;
    }
    for (size_t i = 0; i < own->rows * own->width; i++)
        if (isnan(own->values[i]))
            own->values[i] = mean_at(term, params, dataset_row(job->data, gapped[i / own->width]),
                                     i % own->width);
}

/* The mean of angles could lie opposite them all, so the likeliest component gives its own. */
static double say_of(const Imputation *job, const Term *term, size_t row, size_t k) {
    for (size_t other = 0; term->input.angle && other < job->mixture->k; other++)
        if (other < k ? share_of(job, row, other) >= share_of(job, row, k)
                      : share_of(job, row, other) > share_of(job, row, k))
            return 0;
    return share_of(job, row, k);
}

static void impute_numbers(const Imputation *job, const Term *last, size_t *gapped) {
    Dataset own = {.width = input_is_one_number(&last->input) ? 1 : last->n_columns};
    for (size_t row = 0; row < job->data->rows; row++)
        if (values_missing(values_of(job, last, row), own.width))
            gapped[own.rows++] = row;
    size_t count = own.rows * own.width;
    own.values = NEW(double, 2 * count + own.rows);
    double *means = own.values + count;
    double *totals = means + count;
    for (size_t k = 0; count > 0 && k < job->mixture->k; k++) {
        for (size_t i = 0; i < own.rows; i++)
            memcpy(own.values + i * own.width, values_of(job, last, gapped[i]),
                   own.width * sizeof(double));
        complete(job, term_in(last, k), k, gapped, &own);
        for (size_t i = 0; i < own.rows; i++) {
            double say = say_of(job, last, gapped[i], k);
            totals[i] += say;
            if (say > 0)
                vector_add(means + i * own.width, say, dataset_row(&own, i), own.width);
        }
    }
    for (size_t i = 0; i < count; i++) {
        double *value = values_of(job, last, gapped[i / own.width]) + i % own.width;
        *value = isnan(*value) ? means[i] / totals[i / own.width] : *value;
    }
    free(own.values);
}

void impute_rows(const Mixture *mixture, const double *shares, Dataset *data) {
    const Model *model = mixture->model;
    Imputation job = {mixture, shares, data};
    size_t *gapped = NEW(size_t, data->rows);
    for (const Term *term = model->terms; term < model->terms + model->n_terms; term++)
        if (term->onward && term->input.kind == INPUT_LEVELS)
            impute_levels(&job, term);
        else if (term->onward)
            impute_numbers(&job, term, gapped);
    free(gapped);
}
