/* The E-step on one block of rows. Fitting and scoring are both loops over this. */
#pragma once

#include "model/encoded.h"
#include "model/mixture.h"

/* A mixture made ready for the vector loops. Threads may share one. */
typedef struct {
    const Encoded *encoded;
    const Mixture *mixture;
    double *constants;   /* [k][encoded->n_constants] */
    double *log_weights; /* [k] */
} Estep;

/* What one thread writes to while it works on a block. */
typedef struct {
    double *cells;   /* [k][BLOCK_ROWS] */
    double *loglik;  /* [BLOCK_ROWS] */
    double *scratch; /* [encoded->n_scratch] */
} Workspace;

/* Both have room for up to k components. */
Estep estep_new(const Encoded *encoded, size_t k);
void estep_free(Estep *estep);
Workspace workspace_new(const Encoded *encoded, size_t k);
void workspace_free(Workspace *workspace);

/* `mixture` must stay as it is while the Estep is in use. */
void estep_prepare(Estep *estep, const Mixture *mixture, int threads);

Tile estep_tile(const Estep *estep, const Workspace *workspace);

/* Leaves the log densities of block `index` in the cells, less the block's base. A labelled row has
 * LOG_ZERO under every other component. */
void estep_log_densities(const Estep *estep, size_t index, const Workspace *workspace);

/* Leaves frequency times posterior in the cells, and each row's log-likelihood in `loglik`. Adds
 * the expected rows to rows[k], and returns the block's log-likelihood. */
double estep_posteriors(const Estep *estep, size_t index, const Workspace *workspace, double *rows);

/* log x, with LOG_ZERO for 0. */
double log_or_zero(double x);

/* Turns a sum that includes LOG_ZERO into -INFINITY. */
double loglik_reported(double loglik);
