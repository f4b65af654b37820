/* The observed information: minus the Hessian of the objective, in a chart's coordinates. It comes
 * from differences of the exact gradient, so that no family needs second derivatives. */
#pragma once

#include "fit/chart.h"
#include "fit/point.h"

/* The information, scaled to a unit diagonal and then split into eigenvectors:
 * its inverse is the sum over e of directions[e] directions[e]' / values[e]. */
typedef struct {
    size_t size;
    double *directions; /* [size][size] */
    double *values;     /* [size], ascending */
} Curvature;

/* Below this, an eigenvalue cannot be told from 0. */
#define CURVATURE_FLAT 1e-7

/* Where to measure it. `probe` is overwritten. */
typedef struct {
    Pass *pass;
    const Chart *chart;
    const Mixture *at;
    const double *coordinates;
    const double *gradient; /* at `at`, for one pass a coordinate; or NULL for two, more precise */
    Point *probe;
} CurvatureSite;

/* False if the information is not finite. Free the result either way. */
MUST_USE bool curvature_measure(Curvature *curvature, const CurvatureSite *site);
void curvature_free(Curvature *curvature);

/* Newton's step. Every eigenvalue counts by its size, so that the step climbs near a saddle too. */
void curvature_step(const Curvature *curvature, const double *gradient, double *step);
