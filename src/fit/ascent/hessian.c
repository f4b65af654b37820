#include "fit/ascent/hessian.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/matrix.h"
#include "base/memory.h"

/* Near the square root of the gradient's precision. */
static const double FORWARD_STEP = 1e-6;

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

void hessian_row(const HessianSite *site, size_t axis, double step, double *row) {
    size_t n = site->transform->size;
    double *moved = memory_resize(NULL, 2 * n, sizeof(double));
    double *behind = moved + n;
    gradient_beside(site, axis, step, moved, row);
    if (!site->gradient)
        gradient_beside(site, axis, -step, moved, behind);
    for (size_t j = 0; j < n; j++)
        row[j] = site->gradient ? (site->gradient[j] - row[j]) / step
                                : (behind[j] - row[j]) / (2 * step);
    free(moved);
}

/* Of the two estimates of an element, the one with the longer step has less rounding. */
void hessian_symmetrise(double *information, size_t n, const double *steps) {
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < i; j++)
            information[i * n + j] = information[j * n + i] =
                (steps[i] * information[i * n + j] + steps[j] * information[j * n + i]) /
                (steps[i] + steps[j]);
}

void hessian_differences(const HessianSite *site, double *information) {
    size_t n = site->transform->size;
    double *steps = NEW(double, n);
    transform_units(site->transform, site->coordinates, steps);
    for (size_t axis = 0; axis < n; axis++) {
        steps[axis] *= site->gradient ? FORWARD_STEP : CENTRAL_STEP;
        hessian_row(site, axis, steps[axis], information + axis * n);
    }
    hessian_symmetrise(information, n, steps);
    free(steps);
}

/* The rows of the inverse Cholesky factor serve as directions, at a fraction of the work, if no
 * eigenvalue is flat. Their squares sum to the inverses of all the eigenvalues. */
static bool split_definite(Hessian *hessian) {
    size_t n = hessian->size;
    double *factor = memory_copy(hessian->directions, n * n, sizeof(double));
    bool definite = matrix_cholesky(factor, n);
    if (definite)
        matrix_invert_lower(factor, n);
    definite = definite && vector_dot(factor, factor, n * n) < 1 / HESSIAN_FLAT;
    if (definite)
        memcpy(hessian->directions, factor, n * n * sizeof(double));
    for (size_t i = 0; i < n; i++)
        hessian->values[i] = 1;
    free(factor);
    return definite;
}

bool hessian_measure(Hessian *hessian, const HessianSite *site, InformationMethod *method) {
    size_t n = site->transform->size;
    *hessian = (Hessian){n, NEW(double, n *n), NEW(double, 2 * n)};
    double *matrix = hessian->directions;
    double *scales = hessian->values + n;
    method(site, matrix);
    for (size_t i = 0; i < n; i++)
        scales[i] = matrix[i * n + i] != 0 ? 1 / sqrt(fabs(matrix[i * n + i])) : 1;
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < n; j++)
            if (!isfinite(matrix[i * n + j] *= scales[i] * scales[j]))
                return false;
    if (!split_definite(hessian))
        matrix_eigen(matrix, n, hessian->values);
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < n; j++)
            matrix[i * n + j] *= scales[j];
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
