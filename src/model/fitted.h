/* The mean of a response given a row's covariates and size, whatever the row's own response. */
#pragma once

#include "model/mixture.h"

/* The responses that have one: all if the model has covariates and each is one number but no angle,
 * else none.
 */
size_t fitted_count(const Model *model);

/* The last of the terms that explain response i. */
const Term *fitted_term(const Model *model, size_t i);

/* `weights` are the components' at the row. NAN if the row lacks something that it needs. */
double fitted_mean(const Mixture *mixture, size_t i, const double *weights, const double *row);
