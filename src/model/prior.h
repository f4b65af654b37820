/* Log prior densities, and the shares that a Dirichlet prior favours. Each density adds its
 * derivatives to `slopes`. */
#pragma once

#include "model/family.h"

/* As PriorShape hooks: Beta(A,B), Gamma(shape,rate), and a symmetric Dirichlet(A) on each span. */
PriorDensity prior_beta, prior_gamma, prior_dirichlet;

/* Symmetric Dirichlet(shape) on how the shares that are not held divide what is left to them. There
 * are `count` in all, and they stand `stride` apart. */
double prior_on_shares(double shape, const double *shares, const uint8_t *freedom, size_t count,
                       size_t stride, double *slopes);

/* A term's prior in component k, or 0 if it has none. A held parameter has none: it may be where
 * that is 0. `slopes` is laid out as a component. */
double prior_on_term(const EncodedTerm *encoded, const Mixture *mixture, size_t k, double *slopes,
                     double *scratch);

/* What the i-th number of --prior adds to a count: the shape less 1, or 0 without a prior. */
static inline double prior_pseudo_count(const Term *term, size_t i) {
    return term->prior.given ? term->prior.values[i] - 1 : 0;
}

/* The rate of a Gamma prior, which adds to the exposure; or 0 without a prior. */
static inline double prior_pseudo_exposure(const Term *term) {
    return term->prior.given ? term->prior.values[1] : 0;
}

/* The mode: shares in proportion to counts[i] + pseudo_count. With no counts, they stay. */
void shares_from_counts(const double *counts, size_t count, double pseudo_count, double *shares);

/* Initialisers of a PriorShape. `param` is an index in the family's parameters. */
#define PRIOR_BETA_ON(name, param)                                                                 \
    { "A,B", "Beta(A,B) on " name, 2, param, {1, 1}, prior_beta }
#define PRIOR_GAMMA_ON(name, param)                                                                \
    { "SHAPE,RATE", "Gamma(SHAPE,RATE) on " name, 2, param, {1, 0}, prior_gamma }
#define PRIOR_DIRICHLET_ON(name, param)                                                            \
    { "A", "symmetric Dirichlet(A) on " name, 1, param, {1}, prior_dirichlet }
