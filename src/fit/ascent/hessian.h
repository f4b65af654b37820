/* The observed information: minus the Hessian of the objective, in a chart's coordinates. It comes
 * from differences of the exact gradient, so that no family needs second derivatives. */
#pragma once

#include "fit/ascent/iterate.h"
#include "fit/ascent/transform.h"

/* The information, scaled to a unit diagonal and then split into directions, which are
 * eigenvectors if any is flat:
 * its inverse is the sum over e of directions[e] directions[e]' / values[e]. */
typedef struct {
    size_t size;
    double *directions; /* [size][size] */
    double *values;     /* [size], ascending */
} Hessian;

/* Below this, an eigenvalue cannot be told from 0. */
#define HESSIAN_FLAT 1e-7

/* In a coordinate's units: near the cube root of the precision of what is differenced. */
#define CENTRAL_STEP 2e-5

/* Where to measure it. `probe` is overwritten. */
typedef struct {
    Pass *pass;
    const Transform *transform;
    const Mixture *at;
    const double *coordinates;
    const double *gradient; /* at `at`, for one pass a coordinate; or NULL for two, more precise */
    Iterate *probe;
} HessianSite;

/* Fills information[size][size], which comes as zeros. */
typedef void InformationMethod(const HessianSite *site, double *information);

/* Every row by hessian_row(). */
InformationMethod hessian_differences;

/* One row of the information, from the gradient a step away along an axis. */
void hessian_row(const HessianSite *site, size_t axis, double step, double *row);

/* Reconciles rows that were differenced with steps[n]. */
void hessian_symmetrise(double *information, size_t n, const double *steps);

/* False if the information is not finite. Free the result either way. */
MUST_USE bool hessian_measure(Hessian *hessian, const HessianSite *site, InformationMethod *method);
void hessian_free(Hessian *hessian);

/* Newton's step. Every eigenvalue counts by its size, so that the step climbs near a saddle too. */
void hessian_step(const Hessian *hessian, const double *gradient, double *step);
