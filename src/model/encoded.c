#include "model/encoded.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/matrix.h"
#include "base/memory.h"
#include "model/logit_steps.h"
#include "model/observations.h"
#include "model/truncation.h"

static const double SUMMING_COST = 4; /* of adding a term to a row, and weighting it */

static const double LOGIT_COST = 35;

static double *freq_of(const Encoded *encoded, size_t index) {
    if (encoded->data->freq)
        return encoded->freq + index * BLOCK_ROWS;
    return encoded->freq + (index + 1 == encoded->n_blocks ? BLOCK_ROWS : 0);
}

Block encoded_block(const Encoded *encoded, size_t index) {
    Block block =
        encoded->direct
            ? encoded_term_block(encoded->terms, index)
            : (Block){.index = index, .rows = block_rows(encoded->data, index), .base = NO_BASE};
    block.freq = freq_of(encoded, index);
    return block;
}

Block encoded_weight_block(const Encoded *encoded, size_t index) {
    size_t p = encoded->model->weight_coef->size;
    return (Block){.index = index,
                   .rows = block_rows(encoded->data, index),
                   .n_features = p,
                   .features = encoded->weight_features + index * p * BLOCK_ROWS};
}

/* Without frequencies, one block of ones serves all blocks but the last. */
static void lay_out_freq(Encoded *encoded) {
    const Dataset *data = encoded->data;
    size_t length = (data->freq ? encoded->n_blocks : 2) * BLOCK_ROWS;
    size_t real = length - BLOCK_ROWS + encoded_block_rows(encoded, encoded->n_blocks - 1);
    encoded->freq = memory_aligned(length, sizeof(double));
    for (size_t i = 0; i < length; i++)
        encoded->freq[i] = i < real ? dataset_freq(data, i) : 0;
}

static void add_term(Encoded *encoded, EncodedTerm *term) {
    term->constants_before = encoded->n_constants;
    term->stats_before = encoded->n_stats;
    encoded->n_constants += term->n_constants;
    encoded->n_stats += term->n_stats + 1;
    encoded->n_scratch =
        term->n_scratch > encoded->n_scratch ? term->n_scratch : encoded->n_scratch;
    encoded->base_magnitude += term->base_magnitude;
    encoded->prepares_by_data |= term->prepares_by_data;
    if (!term->term->main)
        return;
    encoded->n_coordinates += term->n_coordinates;
    encoded->row_cost += term->row_cost + (term->copy ? SUMMING_COST : 0);
    encoded->component_cost += term->component_cost;
}

static void add_logit(Encoded *encoded) {
    double p = (double)encoded->model->weight_coef->size;
    encoded->weight_features = logit_encode(encoded->model, encoded->data);
    encoded->n_coordinates += encoded->model->weight_coef->design->count;
    encoded->row_cost += LOGIT_COST + p * p;
    encoded->component_cost += 3000 * p * p;
}

static void encode_terms(Encoded *encoded, bool scoring, int threads) {
    const Model *model = encoded->model;
    const Dataset *rows = encoded->has_units ? &encoded->observed->members : encoded->data;
    double total = encoded->has_units ? dataset_total(rows) : encoded->total;
    encoded->terms = memory_resize(NULL, model->n_terms, sizeof(EncodedTerm));
    for (size_t t = 0; t < model->n_terms; t++) {
        encoded->terms[t] = (EncodedTerm){
            .term = &model->terms[t], .data = rows, .total = total, .scoring = scoring};
        encoded_term_init(&encoded->terms[t], encoded->has_units, threads);
        add_term(encoded, &encoded->terms[t]);
    }
    encoded->direct = model->n_terms == 1 && !encoded->terms->present;
    encoded->row_cost *= (double)rows->rows / (double)encoded->data->rows;
}

/* `total` is as observations_new() takes it. */
static Encoded encode(const Model *model, const Dataset *rows, double total, bool scoring,
                      int threads) {
    Observations *observed = observations_new(model, rows, scoring ? NAN : total);
    const Dataset *data = observed ? &observed->data : rows;
    Encoded encoded = {.model = model,
                       .given = rows,
                       .data = data,
                       .total = dataset_total(data),
                       .observed = observed,
                       .has_units = observed && observed->first,
                       .n_blocks = blocks_for(data->rows)};
    encoded.observations = fmax(encoded.total, (double)data->rows);
    encode_terms(&encoded, scoring, threads);
    if (model->weight_coef)
        add_logit(&encoded);
    lay_out_freq(&encoded);
    if (model->schema->truncated) {
        encoded.truncation = truncation_new(model, data, !scoring);
        encoded.row_cost += truncation_cost(encoded.truncation) / (double)data->rows;
    }
    return encoded;
}

Encoded encoded_new(const Model *model, const Dataset *data, int threads) {
    return encode(model, data, 0, false, threads);
}

Encoded encoded_for_sample(const Encoded *whole, Dataset *sample) {
    double total = dataset_total(sample);
    if (whole->observed)
        observations_expand(whole->observed, sample);
    return encode(whole->model, sample, total, false, 1);
}

Encoded encoded_for_scoring(const Model *model, const Dataset *data) {
    return encode(model, data, 0, true, 1);
}

void encoded_free(Encoded *encoded) {
    for (size_t t = 0; t < encoded->model->n_terms; t++)
        encoded_term_free(&encoded->terms[t]);
    observations_free(encoded->observed);
    truncation_free(encoded->truncation);
    free(encoded->terms);
    free(encoded->freq);
    free(encoded->weight_features);
    *encoded = (Encoded){0};
}

/* Of alternatives, the main one places the rows. Weight covariates follow, since a component may
 * hold a region of them. */
static void locate_row(const Encoded *encoded, size_t row, double *coordinates) {
    for (const EncodedTerm *term = encoded->terms; term < encoded->terms + encoded->model->n_terms;
         term++)
        if (term->term->main) {
            term->term->steps->locate(term, dataset_row(term->data, row), coordinates);
            coordinates += term->n_coordinates;
        }
    const Design *design = &encoded->model->schema->weight_covariates;
    const Dataset *rows = encoded->has_units ? &encoded->observed->members : encoded->data;
    const double *covariates =
        dataset_row(rows, row) + model_design_place(encoded->model, DESIGN_WEIGHTS);
    for (size_t j = 0; j < design->count; j++)
        coordinates[j] = (covariates[j] - design->means[j]) / design->deviations[j];
}

/* A unit lies at the mean of its rows. */
void encoded_locate(const Encoded *encoded, size_t row, double *coordinates) {
    if (!encoded->has_units) {
        locate_row(encoded, row, coordinates);
        return;
    }
    const size_t *first = encoded->observed->first + row;
    double *member = NEW(double, encoded->n_coordinates);
    memset(coordinates, 0, encoded->n_coordinates * sizeof(double));
    for (size_t i = first[0]; i < first[1]; i++) {
        locate_row(encoded, i, member);
        vector_add(coordinates, 1 / (double)(first[1] - first[0]), member, encoded->n_coordinates);
    }
    free(member);
}

bool encoded_check(const Encoded *encoded, Error *error) {
    if (encoded->observed && encoded->observed->disagreement)
        return error_set(error,
                         "the column of %s differs between the rows of a unit, but a unit can have "
                         "only one value of it",
                         encoded->observed->disagreement);
    for (const EncodedTerm *term = encoded->terms; term < encoded->terms + encoded->model->n_terms;
         term++) {
        const Term *spec = term->term;
        if (term->total == 0 && spec->n_params > 0)
            return error_set(error, "no row has a value that the %s family can fit%s%s",
                             spec->family->name, spec->n_columns ? " in " : "",
                             spec->n_columns ? spec->columns[0] : "");
        if (spec->steps->check && !spec->steps->check(term, error))
            return false;
    }
    return true;
}

/* Independent parts show a table with a cell for each combination of their own outcomes. Weight
 * covariates show many such tables. */
double encoded_capacity(const Encoded *encoded, size_t k) {
    double cells = encoded->has_units ? INFINITY : 1;
    for (const EncodedTerm *term = encoded->terms; term < encoded->terms + encoded->model->n_terms;
         term++) {
        const Steps *steps = term->term->steps;
        if (term->term->main)
            cells *= steps->capacity
                         ? steps->capacity(term, encoded->model->n_terms > 1 ? 1 : k) + 1
                         : INFINITY;
    }
    return encoded->model->weight_coef ? INFINITY : cells - 1;
}
