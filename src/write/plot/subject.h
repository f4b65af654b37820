/* What a model's parameters say about how to picture it. */
#pragma once

#include "model/family.h"

/* Whether its components are shares of columns or levels. */
static inline bool subject_has_shares(const Model *model) {
    return model->params[1].domain == DOMAIN_SIMPLEX;
}

/* Whether they have a location and a covariance, and so are drawn as normal distributions. */
static inline bool subject_is_normal(const Model *model) {
    return model->params[1].domain == DOMAIN_LOCATION;
}

static inline double subject_mean(const Mixture *mixture, size_t k, size_t column) {
    return mixture_component(mixture, k)[mixture->model->params[1].offset + column];
}

static inline double subject_cov(const Mixture *mixture, size_t k, size_t i, size_t j) {
    size_t index = param_matrix_index(mixture->model, &mixture->model->params[2], i, j);
    return index == PARAM_ZERO ? 0 : mixture_component(mixture, k)[index];
}

/* Marks the `most` highest of `count` scores, which it spoils. The earlier one wins a tie. */
bool *subject_highest(double *scores, size_t count, size_t most);

/* Marks the `most` columns in which normal components lie furthest apart for their spread. */
bool *subject_telling_columns(const Mixture *mixture, size_t most);
