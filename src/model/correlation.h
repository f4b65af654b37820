/* The uncertainty of the correlations in a positive definite matrix. Such a matrix is stored whole,
 * so its lower triangle is free to carry the correlations through any method that finds the errors
 * of a mixture's values. */
#pragma once

#include "model/result.h"

/* In the rates at which a mixture's values change, puts those of the correlations there. */
void correlations_put_rates(const Mixture *mixture, double *rates);

/* In a copy of a mixture's values, puts the correlations there. */
void correlations_put_values(const Mixture *mixture, double *values);

/* Moves the lower triangles of result->se, lower and upper to result->correlations, and mirrors the
 * upper ones. */
void correlations_take_intervals(Result *result);

/* The same where only result->se is set. The intervals are then from Fisher's z. */
void correlations_take_errors(Result *result);
