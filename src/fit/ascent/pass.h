/* Sweeps over the data. Blocks are dealt into slices that depend on the data alone, and the slices
 * are added in order, so the sums are the same on any number of threads. */
#pragma once

#include "model/estep.h"

typedef struct {
    const Encoded *encoded;
    size_t k;
    int threads;
    int component_threads; /* for the work on each component between sweeps */
    size_t count;          /* E-steps so far */
    Estep estep;
    double *rows; /* [k]: the expected rows that the last E-step gathered */

    size_t n_slices, slice_size;
    double *slices; /* [n_slices][slice_size]: the log-likelihood, rows[k], then the statistics */
    Workspace *workspaces; /* [threads] */
} Pass;

/* The work of one EM iteration, in multiplications. It stands in for time wherever effort is
 * rationed, since a clock would make results vary. */
double pass_cost(const Encoded *encoded, size_t k);

Pass pass_new(const Encoded *encoded, size_t k, int threads);
void pass_free(Pass *pass);

/* The E-step: gathers the statistics, and returns the log-likelihood. */
double pass_expect(Pass *pass, const Mixture *mixture);

/* Gathers them as if component k had shares[k][n_blocks * BLOCK_ROWS] of each row's frequency (none
 * without `shares`), and besides the fraction spill[k] of every row. */
void pass_assign(Pass *pass, const Mixture *mixture, const double *shares, const double *spill);

/* What was last gathered for a term in component k, with the scratch of one worker. */
Statistics pass_statistics(const Pass *pass, const EncodedTerm *term, size_t k, size_t worker);

/* These two do nothing unless the weights have covariates. The first sets each `weight` to its mean
 * in the last pass, and the second is logit_gradient() on that pass. */
void pass_mean_weights(const Pass *pass, Mixture *mixture);
void pass_logit_gradient(const Pass *pass, const Mixture *mixture, bool moved, double *slopes);

/* Sees a block whose posteriors and row log-likelihoods are in `workspace`. */
typedef double BlockVisitor(void *context, size_t block, const Workspace *workspace);

/* Shows every block to `visit`, from several threads at once. Returns the sum of its results. */
double pass_visit(Pass *pass, const Mixture *mixture, BlockVisitor *visit, void *context);
