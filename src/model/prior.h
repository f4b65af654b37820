/* Log prior densities, and the shares that a Dirichlet prior favours. Each density adds its
 * derivatives to `gradient`. */
#pragma once

#include "model/encoded.h"

/* Beta(A,B) and Gamma(shape,rate) on a family's first parameter, as PriorShape hooks. */
double prior_beta(const Encoded *encoded, const double *params, double *gradient, double *scratch);
double prior_gamma(const Encoded *encoded, const double *params, double *gradient, double *scratch);

/* Symmetric Dirichlet(A) on each span of a family's first parameter, as a PriorShape hook. */
double prior_dirichlet(const Encoded *encoded, const double *params, double *gradient,
                       double *scratch);

/* Symmetric Dirichlet(shape) on `count` shares that stand `stride` apart. */
double prior_on_shares(double shape, const double *shares, size_t count, size_t stride,
                       double *gradient);

/* What the i-th number of --prior adds to a count: the shape less 1, or 0 without a prior. */
static inline double prior_pseudo_count(const Model *model, size_t i) {
    return model->prior.given ? model->prior.values[i] - 1 : 0;
}

/* The rate of a Gamma prior, which adds to the exposure; or 0 without a prior. */
static inline double prior_pseudo_exposure(const Model *model) {
    return model->prior.given ? model->prior.values[1] : 0;
}

/* The mode: shares in proportion to counts[i] + pseudo_count. With no counts, they stay. */
void shares_from_counts(const double *counts, size_t count, double pseudo_count, double *shares);

/* Initialisers of a PriorShape, for a prior on the family's first parameter. */
#define PRIOR_BETA_ON(name)                                                                        \
    { "A,B", "Beta(A,B) on " name, 2, 1, {1, 1}, prior_beta }
#define PRIOR_GAMMA_ON(name)                                                                       \
    { "SHAPE,RATE", "Gamma(SHAPE,RATE) on " name, 2, 1, {1, 0}, prior_gamma }
#define PRIOR_DIRICHLET_ON(name)                                                                   \
    { "A", "symmetric Dirichlet(A) on " name, 1, 1, {1}, prior_dirichlet }
