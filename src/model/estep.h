/* The E-step on one block of rows. Fitting and scoring are both loops over this. */
#pragma once

#include "model/encoded.h"
#include "model/family.h"

/* A mixture made ready for the vector loops. Threads may share one. */
typedef struct {
    const Encoded *encoded;
    const Mixture *mixture;
    double *constants;   /* term after term, each [k][its n_constants] */
    double *log_weights; /* [k]; 0 if the weights have covariates */
    double *logits;      /* [k][model->weight_coef->size]: the constants of those */
} Estep;

/* What one thread writes to while it works on a block. */
typedef struct {
    double *cells;        /* [k][BLOCK_ROWS] */
    double *loglik;       /* [BLOCK_ROWS] */
    double *term_cells;   /* [k][BLOCK_ROWS]: one term's share, unless the encoding is direct */
    double *member_cells; /* [k][BLOCK_ROWS]: a block of the units' rows, if there are units */
    double *weights;      /* [k][BLOCK_ROWS] if they have covariates, and then their scratch */
    double *scratch;      /* [encoded->n_scratch] */
} Workspace;

/* Both have room for up to k components. */
Estep estep_new(const Encoded *encoded, size_t k);
void estep_free(Estep *estep);
Workspace workspace_new(const Encoded *encoded, size_t k);
void workspace_free(Workspace *workspace);

/* `mixture` must stay as it is while the Estep is in use. */
void estep_prepare(Estep *estep, const Mixture *mixture, int threads);

/* The cells of all the components. */
Tile estep_tile(const Estep *estep, const Workspace *workspace);

/* Leaves the log densities of block `index` in the cells, less the block's base. A labelled row has
 * LOG_ZERO under every other component. */
void estep_log_densities(const Estep *estep, size_t index, const Workspace *workspace);

/* Leaves frequency times posterior in the cells, and each row's log-likelihood in `loglik`. Adds
 * the expected rows to rows[k], and returns the block's log-likelihood. */
double estep_posteriors(const Estep *estep, size_t index, const Workspace *workspace, double *rows);

/* Adds the logarithms of weights that have covariates to the cells. It is a part of
 * estep_log_densities(), and all that estep_accumulate() needs of that. */
void estep_weights(const Estep *estep, size_t index, const Workspace *workspace);

/* The statistics of k components: term after term, and then those of the weights. */
size_t estep_n_stats(const Encoded *encoded, size_t k);

/* Adds the rows of the block, weighted by the cells, to those. */
void estep_accumulate(const Estep *estep, size_t index, const Workspace *workspace, double *stats);

/* What belongs to one term and component, of the rows[k] and `stats` that were gathered. */
Statistics estep_statistics(const Estep *estep, const EncodedTerm *term, size_t k,
                            const double *rows, const double *stats, double *scratch);

/* log x, with LOG_ZERO for 0. */
double log_or_zero(double x);

/* Turns a sum that includes LOG_ZERO into -INFINITY. */
double loglik_reported(double loglik);
