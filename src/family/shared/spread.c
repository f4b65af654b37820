/* Means have a flat prior over the columns' ranges, and covariances an inverse-Wishart prior
 * about a centre that all components share. That makes the integral exact (Gelman et al., Bayesian
 * Data Analysis, section 3.6). The centre, and how firmly the prior holds to it, are chosen by the
 * evidence too. Each variance first gains that of rounding, which bounds what ties can bring. */
#include "family/shared/spread.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/matrix.h"
#include "base/memory.h"
#include "base/special.h"

/* The prior's degrees of freedom, less the columns. No one value suits both like and unlike
 * components. */
static const double FIRMNESS[] = {2, 8, 32, 128, 1024, 1e5};

/* A component may leave the common centre for one of its own, at these log prior odds against. */
static const double OWN_CENTRE = 4;
static const double OWN_CENTRE_PER_COLUMN = 2;
static const double NARROWEST_OWN_CENTRE = 1e-4;

static const double WIDEST_RANGE = 12; /* in units, or one wild value would tax every component */

typedef struct {
    const Spreads *spreads;
    size_t size;     /* of a covariance */
    size_t stride;   /* between its variances */
    double *rounded; /* [k][size]: with the variance of rounding */
    double *apart;   /* [k]: the log marginal likelihood about its own centre */
    double *centre, *work;
    double log_volume; /* of the prior of a component's locations */
} Integral;

/* Leaves the squared pivots on the diagonal of `work`. */
static double log_determinant(const Integral *integral) {
    const Spreads *spreads = integral->spreads;
    if (spreads->correlated && !matrix_cholesky(integral->work, spreads->columns))
        return NAN;
    double sum = 0;
    for (double *pivot = integral->work; pivot < integral->work + integral->size;
         pivot += integral->stride) {
        *pivot *= spreads->correlated ? *pivot : 1;
        sum += log(*pivot);
    }
    return sum;
}

static double log_determinant_of(const Integral *integral, const double *matrix) {
    memcpy(integral->work, matrix, integral->size * sizeof(double));
    return log_determinant(integral);
}

/* A component of fewer rows than locations counts as that share of one which has just enough. */
static double least_rows(const Spreads *spreads, size_t k) {
    return fmax(spreads->rows[k], spreads->locations);
}

/* The maximised log-likelihood of a component's rows. They have no scatter where it is floored. */
static double log_maximum(const Integral *integral, size_t k) {
    const Spreads *spreads = integral->spreads;
    double sum = log_determinant_of(integral, spreads->variances + k * integral->size);
    for (size_t j = 0; j < spreads->columns; j++) {
        double unit = spreads->scales[j].unit;
        double floored = 100 * SPREAD_FLOOR * unit * (unit / integral->work[j * integral->stride]);
        sum += log(2 * M_PI) + 1 - fmin(floored, 1);
    }
    return -spreads->rows[k] / 2 * sum;
}

/* The log marginal likelihood of a component's rows, under a prior about integral->centre. */
static double log_marginal(const Integral *integral, size_t k, double firmness, double log_centre) {
    const Spreads *spreads = integral->spreads;
    double d = (double)spreads->columns;
    size_t joint = spreads->correlated ? spreads->columns : 1;
    double rows = least_rows(spreads, k);
    double before = (double)joint + firmness;
    double after = before + rows - spreads->locations;
    for (size_t i = 0; i < integral->size; i++)
        integral->work[i] = (firmness - 1) / after * integral->centre[i] +
                            rows / after * integral->rounded[k * integral->size + i];
    double sum = before / 2 * (d * log(firmness - 1) + log_centre) -
                 after / 2 * (d * log(after) + log_determinant(integral)) -
                 (after - before) / 2 * d * log(M_PI) - integral->log_volume -
                 spreads->locations * d / 2 * log(rows);
    for (size_t j = 0; j < joint; j++)
        sum += d / (double)joint *
               (log_factorial((after - (double)j) / 2 - 1) -
                log_factorial((before - (double)j) / 2 - 1));
    return sum * spreads->rows[k] / rows;
}

/* The sum over the components, at the best firmness. */
static double about_centre(const Integral *integral) {
    double log_centre = log_determinant_of(integral, integral->centre);
    double best = -INFINITY;
    for (size_t i = 0; i < LENGTH(FIRMNESS); i++) {
        double sum = 0;
        for (size_t k = 0; k < integral->spreads->k; k++)
            sum += fmax(log_marginal(integral, k, FIRMNESS[i], log_centre), integral->apart[k]);
        best = fmax(best, sum);
    }
    return best;
}

static double variance_of(const Integral *integral, size_t k, size_t j) {
    return integral->rounded[k * integral->size + j * integral->stride];
}

/* The geometric mean over the rows, which one very wide component does not swamp. */
static double typical_variance(const Integral *integral, size_t j, double total) {
    double sum = 0;
    for (size_t k = 0; k < integral->spreads->k; k++)
        sum += integral->spreads->rows[k] / total * log(variance_of(integral, k, j));
    return exp(sum);
}

/* A real component can be far narrower or wider than the rest. A few repeated rows are not one. */
static double about_own_centre(const Integral *integral, size_t k, const double *typical) {
    const Spreads *spreads = integral->spreads;
    double d = (double)spreads->columns;
    if (spreads->rows[k] < 2 * (d + spreads->locations) + 1)
        return -INFINITY;
    double log_centre = 0;
    for (size_t j = 0; j < spreads->columns; j++)
        log_centre += log(integral->centre[j * integral->stride] =
                              fmax(variance_of(integral, k, j), NARROWEST_OWN_CENTRE * typical[j]));
    return log_marginal(integral, k, FIRMNESS[0], log_centre) - OWN_CENTRE -
           OWN_CENTRE_PER_COLUMN * d;
}

/* Gives the centre the components' mean correlations. */
static void correlate_centre(const Integral *integral, const double *typical, double total) {
    size_t d = integral->spreads->columns;
    double *ratios = integral->work;
    memset(integral->centre, 0, integral->size * sizeof(double));
    for (size_t k = 0; k < integral->spreads->k; k++) {
        const double *rounded = integral->rounded + k * integral->size;
        for (size_t j = 0; j < d; j++)
            ratios[j] =
                sqrt(integral->spreads->rows[k] / total * typical[j] / variance_of(integral, k, j));
        for (size_t i = 0; i < d; i++)
            for (size_t j = 0; j < d; j++)
                integral->centre[i * d + j] += ratios[i] * rounded[i * d + j] * ratios[j];
    }
}

/* A centre with correlations pays for them as in BIC. */
static double log_evidence(const Integral *integral) {
    const Spreads *spreads = integral->spreads;
    double *typical = NEW(double, spreads->columns);
    double total = 0;
    for (size_t k = 0; k < spreads->k; k++)
        total += spreads->rows[k];
    for (size_t j = 0; j < spreads->columns; j++)
        typical[j] = typical_variance(integral, j, total);
    for (size_t k = 0; k < spreads->k; k++)
        integral->apart[k] = about_own_centre(integral, k, typical);
    for (size_t j = 0; j < spreads->columns; j++)
        integral->centre[j * integral->stride] = typical[j];
    double best = about_centre(integral);
    if (spreads->correlated) {
        double correlations = (double)(integral->size - spreads->columns) / 2;
        correlate_centre(integral, typical, total);
        best = fmax(best, about_centre(integral) - correlations / 2 * log1p(total));
    }
    free(typical);
    return best;
}

double spreads_occam(const Spreads *spreads) {
    size_t d = spreads->columns;
    size_t size = spreads->correlated ? d * d : d;
    double *numbers = NEW(double, 2 * size + spreads->k);
    Integral integral = {.spreads = spreads,
                         .size = size,
                         .stride = spreads->correlated ? d + 1 : 1,
                         .rounded =
                             memory_copy(spreads->variances, spreads->k * size, sizeof(double)),
                         .centre = numbers,
                         .work = numbers + size,
                         .apart = numbers + 2 * size,
                         .log_volume = spreads->log_slope_volume};
    for (size_t j = 0; j < d; j++) {
        const Scale *scale = &spreads->scales[j];
        integral.log_volume += log(fmin(scale->range, WIDEST_RANGE * scale->unit));
        for (size_t k = 0; k < spreads->k; k++)
            integral.rounded[k * size + j * integral.stride] +=
                scale->resolution * scale->resolution / 12;
    }
    double occam = log_evidence(&integral);
    for (size_t k = 0; k < spreads->k; k++)
        occam -= log_maximum(&integral, k);
    free(integral.rounded);
    free(numbers);
    return isfinite(occam) ? occam : -INFINITY;
}
