/* The negative binomial and the beta-binomial row by row, where no table of the counts serves. Both
 * are exact as the dispersion goes to 0, and at 0. */
#pragma once

#include "base/random.h"
#include "model/univariate.h"

extern const Univariate NEGBINOMIAL_DISTRIBUTION, BETABINOMIAL_DISTRIBUTION;

/* Dispersions and steps that stand for none at all, and for rho = 1, to rounding. */
#define NO_DISPERSION 1e-24
#define MAX_STEP 1e12

/* The step of the rising products: rho / (1 - rho). */
static inline double rho_step(double rho) {
    return rho < 1 && rho / (1 - rho) < MAX_STEP ? rho / (1 - rho) : MAX_STEP;
}

/* These two keep their precision at huge counts. */
double log_negbinomial(double count, double mean, double dispersion);
double log_betabinomial(double successes, double failures, double p, double step);

/* Draws a row's own chance, which varies about p. */
double overdispersed_chance(Random *random, double p, double step);
