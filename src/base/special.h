/* Special functions for counts. The densities use the saddle-point form of Loader, "Fast and
 * accurate computation of binomial probabilities" (2000): it never subtracts large logarithms, so
 * it holds to 2^53. Counts may be any reals from 0. An impossible count gives -INFINITY. */
#pragma once

#include "kernel/kernel.h"

double log_factorial(double n);

/* log(n!) less Stirling's approximation of it. */
double stirling_error(double n);

/* For whole numbers, with k from 0 to n. */
double log_choose(double n, double k);

double log_poisson(double count, double mean);

/* `q` is 1 - p, which the caller may know more precisely. */
double log_binomial(double successes, double failures, double p, double q);

/* (y - log(1 + y)) / y^2, which is 1/2 at 0. */
double log1p_remainder(double y);

/* exp(u) - 1 - u */
double expm1_remainder(double u);

/* The log density at 0 of the logarithm of a gamma variable with a mean of 1, which is
 * a log a - a - log Gamma(a); its slope by the shape a; and minus its second derivative. */
typedef struct {
    double log, slope, curvature;
} GammaPeak;

GammaPeak gamma_peak(double shape);

static inline GammaPeak gamma_peak_at(const GammaPeaks *peaks, size_t i) {
    return (GammaPeak){peaks->log[i], peaks->slope[i], peaks->curvature[i]};
}

/* The same angle, from 0 and below `period`. */
double angle_wrap(double angle, double period);

/* x / y, with 0 / 0 as 0: the slope of 0 log p. */
static inline double ratio_or_zero(double x, double y) {
    return x == 0 ? 0 : x / y;
}
