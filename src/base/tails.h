/* Logarithms of tail probabilities: log P(X <= x), or with `upper` log P(X > x). GSL's distribution
 * functions underflow far out, where a row may still lie under some component. These do not. */
#pragma once

#include <stdbool.h>

/* Of the standard normal. */
double log_normal_tail(double z, bool upper);

/* Of the gamma with a scale of 1. */
double log_gamma_tail(double shape, double x, bool upper);

double log_beta_tail(double a, double b, double x, bool upper);

/* The other tail: log(1 - p). */
double log_complement(double log_p);
