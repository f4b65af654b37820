/* Weights that depend on the row: a multinomial logit on the weight covariates, with coefficients
 * of 0 in the first component (Dayton and Macready's concomitant variables, 1988).
 *
 * A component's `weight` is then no parameter, but its mean over the rows. Only a weight of 0 has
 * an effect: it marks a component as empty, whatever its coefficients. */
#pragma once

#include "model/mixture.h"

enum { MAX_WEIGHT_COEFFICIENTS = 1000 }; /* in all components together */

/* Writes weights[mixture->k] for a row as a Dataset has it. This serves any model. */
void logit_weights_at(const Mixture *mixture, const double *row, double *weights);

/* The next two do nothing to a model without weight covariates. */

/* Sets the coefficients that move so that every row has about the components' `weight`. */
void logit_flatten(Mixture *mixture);

/* After components have changed places in `values`, makes the first one the baseline again. */
void logit_rebase(const Model *model, size_t k, double *values);

/* Whether a hold or a tie depends on which component is the baseline. */
bool logit_is_constrained(const Model *model);
