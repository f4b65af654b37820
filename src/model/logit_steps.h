/* The part of logit weights in a pass over the data. Inside, covariates are centred, and a row has
 * p features: 1, and then those. */
#pragma once

#include "kernel/block.h"
#include "model/mixture.h"

/* [n_blocks][p][BLOCK_ROWS], for free(). */
double *logit_encode(const Model *model, const Dataset *data);

/* Writes the p constants of component k. */
void logit_prepare(const Mixture *mixture, size_t k, double *constants);

/* The doubles that k components need; 0 for a model without weight covariates. */
size_t logit_n_stats(const Model *model, size_t k);
size_t logit_n_scratch(const Model *model, size_t k);

/* Leaves each row's weights at the start of tile->scratch. Adds their logarithms to the cells. */
void logit_add_log_weights(const Block *block, const Tile *tile);

/* Follows that, once the cells hold frequency times posterior. The first k statistics are the sums
 * of the rows' weights. */
void logit_accumulate(const Block *block, const Tile *tile, double *stats);

/* Writes the derivatives of Q by the coefficients into slopes[mixture->k][model->size]. They are
 * exact at the `constants`[k][p] at which the statistics were gathered, and with `moved`, are
 * continued linearly to `mixture`. */
void logit_gradient(const Mixture *mixture, const double *constants, const double *stats,
                    bool moved, double *slopes);
