/* Estimates a family's covariance matrices from its components' weighted scatters, whatever their
 * structure. The likelihood is unbounded, so eigenvalues have a floor, measured in each column's
 * unit. The prior is inverse-Wishart in form: each component gets A more rows, scattered about its
 * mean with a tenth of each column's variance.
 *
 * A scatter and a `factor` are [d] where the structure is diagonal, and else [d][d]. `params` and
 * `slopes` are laid out as a term's. */
#pragma once

#include "family/shared/scale.h"
#include "family/shared/structure.h"

/* Adds to `sum` a component's weighted scatter about the centre that `update` now has: of a matrix,
 * the lower triangle. It is divided by update->statistics.rows. */
typedef void AddScatter(const EncodedTerm *encoded, const Update *update, double *sum);

/* One term's covariance parameter, on one data set. */
typedef struct {
    const EncodedTerm *encoded;
    const Param *param;
    const Scale *scales; /* [d] */
    AddScatter *add_scatter;
} Covariance;

static inline size_t covariance_scatter_size(const Param *cov) {
    size_t d = cov->term->n_columns;
    return covariance_is_matrix(cov) ? d * d : d;
}

/* The doubles of `scratch`, and of an Update's, that any function here needs. */
static inline size_t covariance_scratch_size(const Param *cov) {
    return 2 * covariance_scatter_size(cov) + 2 * cov->term->n_columns;
}

/* For EncodedTerm.component_cost. */
double covariance_cost(const Param *cov);

double covariance_element(const Param *cov, const double *params, size_t i, size_t j);

/* Writes what the kernel's normal loops take: 1 / (2 variance), or for a matrix the inverse
 * Cholesky factor of 2 cov. Returns -log det(2 pi cov) / 2, or LOG_ZERO if there is none. */
double covariance_factor(const Param *cov, const double *params, double *factor);

/* Replaces it, in `params`, by a square root, with which covariance_correlate() then gives standard
 * normal values that covariance. */
void covariance_take_root(const Param *cov, double *params);
void covariance_correlate(const Param *cov, const double *params, double *values);

/* Adds to `slopes` the derivatives by it of the normal log density of `rows` with that scatter,
 * which it spoils. Returns half the sum of their squared distances. */
double covariance_add_slopes(const Param *cov, const double *factor, double *scatter, double rows,
                             double *slopes);

/* The covariance's part of the Steps hooks of the same names. The first two leave a held one alone,
 * and follow the update of the centres. */
void covariance_maximise(Covariance cov, const Update *update);
void covariance_pool(Covariance cov, const Update *updates, size_t count);
void covariance_guess(Covariance cov, double *params);
MUST_USE bool covariance_check(Covariance cov, Error *error);
void covariance_constrain(Covariance cov, double *params, double *scratch);
bool covariance_collapsed(Covariance cov, const double *params, double rows, double *scratch);
double covariance_occam(Covariance cov, const Mixture *mixture, const double *rows);

/* The same, of PriorShape.log_density(). */
double covariance_log_prior(Covariance cov, const double *params, double *slopes, double *scratch);
