#include "fit/ascent/hessian.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/matrix.h"
#include "base/memory.h"

/* Near the square and the cube root of the gradient's precision. */
static const double FORWARD_STEP = 1e-6;
static const double CENTRAL_STEP = 2e-5;

static void gradient_beside(const HessianSite *site, size_t axis, double step, double *moved,
                            double *gradient) {
    memcpy(moved, site->coordinates, site->transform->size * sizeof(double));
    moved[axis] += step;
    mixture_assign(&site->probe->at, site->at);
    transform_unpack(site->transform, moved, &site->probe->at);
    iterate_expect(site->probe, site->pass);
    iterate_differentiate(site->probe, site->pass);
    transform_gradient(site->transform, &site->probe->at, moved, site->probe->slopes, gradient);
}

static void difference(const HessianSite *site, double *information) {
    size_t n = site->transform->size;
    double *units = NEW(double, 3 * n);
    double *moved = units + n;
    double *behind = moved + n;
    transform_units(site->transform, site->coordinates, units);
    for (size_t axis = 0; axis < n; axis++) {
        double *row = information + axis * n;
        double step = units[axis] * (site->gradient ? FORWARD_STEP : CENTRAL_STEP);
        gradient_beside(site, axis, step, moved, row);
        if (!site->gradient)
            gradient_beside(site, axis, -step, moved, behind);
        for (size_t j = 0; j < n; j++)
            row[j] = site->gradient ? (site->gradient[j] - row[j]) / step
                                    : (behind[j] - row[j]) / (2 * step);
    }
    /* Of the two estimates of an element, the one with the longer step has less rounding. */
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < i; j++)
            information[i * n + j] = information[j * n + i] =
                (units[i] * information[i * n + j] + units[j] * information[j * n + i]) /
                (units[i] + units[j]);
    free(units);
}

bool hessian_measure(Hessian *hessian, const HessianSite *site) {
    size_t n = site->transform->size;
    *hessian = (Hessian){n, NEW(double, n *n), NEW(double, 2 * n)};
    double *matrix = hessian->directions;
    double *scales = hessian->values + n;
    difference(site, matrix);
    for (size_t i = 0; i < n; i++)
        scales[i] = matrix[i * n + i] != 0 ? 1 / sqrt(fabs(matrix[i * n + i])) : 1;
    for (size_t i = 0; i < n * n; i++) {
        matrix[i] *= scales[i / n] * scales[i % n];
        if (!isfinite(matrix[i]))
            return false;
    }
    if (n > 0)
        matrix_eigen(matrix, n, hessian->values);
    for (size_t i = 0; i < n * n; i++)
        matrix[i] *= scales[i % n];
    return true;
}

void hessian_free(Hessian *hessian) {
    free(hessian->directions);
    free(hessian->values);
    *hessian = (Hessian){0};
}

void hessian_step(const Hessian *hessian, const double *gradient, double *step) {
    size_t n = hessian->size;
    memset(step, 0, n * sizeof(double));
    for (size_t e = 0; e < n; e++) {
        const double *direction = hessian->directions + e * n;
        double value = fmax(fabs(hessian->values[e]), HESSIAN_FLAT);
        vector_add(step, vector_dot(direction, gradient, n) / value, direction, n);
    }
}
