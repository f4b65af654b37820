/* A data set made ready for a model: each term's values, and the rows' frequencies, in blocks. */
#pragma once

#include "model/encoded_term.h"

typedef struct Observations Observations;
typedef struct Truncation Truncation;

typedef struct {
    const Model *model;
    const Dataset *given; /* the rows, as they came */
    const Dataset *data;  /* a row for each observation */
    double total;         /* the sum of the frequencies */
    double observations;  /* or the rows, if more: frequencies can be weights and not counts */

    Observations *observed; /* or NULL if the rows as they were given are the observations */
    bool has_units;         /* then the terms have the units' members for rows */
    Truncation *truncation; /* or NULL */

    EncodedTerm *terms; /* [model->n_terms] */
    bool direct;        /* one term has every row to itself, and so works on the tile in place */

    /* The terms' own figures, put together. Each term's statistics end with its expected rows. */
    size_t n_constants, n_stats, n_scratch, n_coordinates;
    double row_cost, component_cost, base_magnitude;
    bool prepares_by_data;

    size_t n_blocks;
    double *weight_features; /* from logit_encode(), or NULL */
    double *freq; /* [n_blocks][BLOCK_ROWS], or a whole block and the last if all count once */
} Encoded;

/* `model` and `data`, which has at least one row, must outlive the result. */
Encoded encoded_new(const Model *model, const Dataset *data, int threads);

/* The same for `sample`, which holds some of whole->data's rows with new frequencies, and is first
 * made a data set of the model. */
Encoded encoded_for_sample(const Encoded *whole, Dataset *sample);

/* The same, where only log densities will be asked for. */
Encoded encoded_for_scoring(const Model *model, const Dataset *data);

void encoded_free(Encoded *encoded);

/* What the posteriors need of a block. */
Block encoded_block(const Encoded *encoded, size_t index);

/* What logit weights need of it. */
Block encoded_weight_block(const Encoded *encoded, size_t index);

static inline size_t encoded_block_rows(const Encoded *encoded, size_t index) {
    return block_real_rows(encoded->data, index);
}

static inline size_t encoded_row(const Encoded *encoded, size_t index, size_t place) {
    return block_row(encoded->data, index, place);
}

/* Writes n_coordinates numbers, in which near rows are alike. */
void encoded_locate(const Encoded *encoded, size_t row, double *coordinates);

/* How many rows a term has for each observation. */
static inline double encoded_rows_each(const Encoded *encoded, const EncodedTerm *term) {
    return encoded->has_units ? term->total / encoded->total : 1;
}

/* Refuses data that some term cannot fit. */
MUST_USE bool encoded_check(const Encoded *encoded, Error *error);

/* The most free parameters that such rows can determine in k components. */
double encoded_capacity(const Encoded *encoded, size_t k);
