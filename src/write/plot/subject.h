/* What a model's parameters say about how to picture it. */
#pragma once

#include "model/family.h"

static inline const Param *subject_centre(const Model *model) {
    return term_centre(model_main_term(model));
}

/* Whether its components are shares of columns or levels. */
static inline bool subject_has_shares(const Model *model) {
    return subject_centre(model)->domain == DOMAIN_SIMPLEX;
}

/* Whether they have a location and a covariance, and so are drawn as normal distributions. */
static inline bool subject_is_normal(const Model *model) {
    return model_main_term(model)->family->covariance != NULL;
}

static inline double subject_mean(const Mixture *mixture, size_t k, size_t column) {
    const Term *term = model_main_term(mixture->model);
    return term->family->mean(term, mixture_params(mixture, k, term), column);
}

static inline double subject_cov(const Mixture *mixture, size_t k, size_t i, size_t j) {
    const Term *term = model_main_term(mixture->model);
    return term->family->covariance(term, mixture_params(mixture, k, term), i, j);
}

/* Marks the `most` highest of `count` scores, which it spoils. The earlier one wins a tie. */
bool *subject_highest(double *scores, size_t count, size_t most);

/* Marks the `most` columns in which normal components lie furthest apart for their spread. */
bool *subject_telling_columns(const Mixture *mixture, size_t most);
