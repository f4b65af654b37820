#include "fit/curvature.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/matrix.h"
#include "base/memory.h"

/* Near the square and the cube root of the gradient's precision. */
static const double FORWARD_STEP = 1e-6;
static const double CENTRAL_STEP = 2e-5;

static void gradient_beside(const CurvatureSite *site, size_t axis, double step, double *moved,
                            double *gradient) {
    memcpy(moved, site->coordinates, site->chart->size * sizeof(double));
    moved[axis] += step;
    mixture_assign(&site->probe->at, site->at);
    chart_unpack(site->chart, moved, &site->probe->at);
    point_expect(site->probe, site->pass);
    point_differentiate(site->probe, site->pass);
    chart_gradient(site->chart, &site->probe->at, moved, site->probe->slopes, gradient);
}

static void difference(const CurvatureSite *site, double *information) {
    size_t n = site->chart->size;
    double *units = NEW(double, 3 * n);
    double *moved = units + n;
    double *behind = moved + n;
    chart_units(site->chart, site->coordinates, units);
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

bool curvature_measure(Curvature *curvature, const CurvatureSite *site) {
    size_t n = site->chart->size;
    *curvature = (Curvature){n, NEW(double, n *n), NEW(double, 2 * n)};
    double *matrix = curvature->directions;
    double *scales = curvature->values + n;
    difference(site, matrix);
    for (size_t i = 0; i < n; i++)
        scales[i] = matrix[i * n + i] != 0 ? 1 / sqrt(fabs(matrix[i * n + i])) : 1;
    for (size_t i = 0; i < n * n; i++) {
        matrix[i] *= scales[i / n] * scales[i % n];
        if (!isfinite(matrix[i]))
            return false;
    }
    if (n > 0)
        matrix_eigen(matrix, n, curvature->values);
    for (size_t i = 0; i < n * n; i++)
        matrix[i] *= scales[i % n];
    return true;
}

void curvature_free(Curvature *curvature) {
    free(curvature->directions);
    free(curvature->values);
    *curvature = (Curvature){0};
}

void curvature_step(const Curvature *curvature, const double *gradient, double *step) {
    size_t n = curvature->size;
    memset(step, 0, n * sizeof(double));
    for (size_t e = 0; e < n; e++) {
        const double *direction = curvature->directions + e * n;
        double value = fmax(fabs(curvature->values[e]), CURVATURE_FLAT);
        vector_add(step, vector_dot(direction, gradient, n) / value, direction, n);
    }
}
