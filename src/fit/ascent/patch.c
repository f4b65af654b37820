#include "fit/ascent/patch.h"

#include <math.h>
#include <string.h>

#include "base/matrix.h"

static double unit_of_one(const Patch *patch, const double *u, size_t i) {
    (void)patch, (void)u, (void)i;
    return 1;
}

static double unit_of_root(const Patch *patch, const double *u, size_t i) {
    (void)patch;
    return fmax(fabs(u[i]), 1e-30);
}

/* ---- Real numbers */

static void linear_pack(const Patch *patch, const double *values, const double *near, double *u) {
    (void)near;
    *u = (values[*patch->index] - patch->origin) / *patch->scale;
}

static void linear_unpack(const Patch *patch, const double *u, double *values) {
    values[*patch->index] = patch->origin + *patch->scale * *u;
}

static void linear_gradient(const Patch *patch, const double *values, const double *u,
                            const double *slopes, double *gradient) {
    (void)values, (void)u;
    *gradient = slopes[*patch->index] * *patch->scale;
}

/* It must show in the last digits of a large offset. */
static double linear_unit(const Patch *patch, const double *u, size_t i) {
    (void)u;
    return fmax(1, 1e-9 * fabs(patch->origin) / patch->scale[i]);
}

const PatchKind PATCH_LINEAR = {linear_pack, linear_unpack, linear_gradient, .unit = linear_unit};

static double predictor_offset(const Patch *patch, const double *values) {
    return vector_dot(values + *patch->index + 1, patch->design->means, patch->design->count);
}

static void intercept_pack(const Patch *patch, const double *values, const double *near,
                           double *u) {
    (void)near;
    *u = (values[*patch->index] + predictor_offset(patch, values) - patch->origin) / *patch->scale;
}

static void intercept_finish(const Patch *patch, double *values) {
    values[*patch->index] -= predictor_offset(patch, values);
}

static void intercept_begin(const Patch *patch, double *slopes) {
    vector_add(slopes + *patch->index + 1, -slopes[*patch->index], patch->design->means,
               patch->design->count);
}

const PatchKind PATCH_INTERCEPT = {intercept_pack, linear_unpack,    linear_gradient,
                                   linear_unit,    intercept_finish, intercept_begin};

/* ---- Positive numbers */

static void log_pack(const Patch *patch, const double *values, const double *near, double *u) {
    (void)near;
    *u = log(values[*patch->index] / *patch->scale) / 2;
}

static void log_unpack(const Patch *patch, const double *u, double *values) {
    values[*patch->index] = *patch->scale * exp(2 * *u);
}

static void log_gradient(const Patch *patch, const double *values, const double *u,
                         const double *slopes, double *gradient) {
    (void)u;
    *gradient = slopes[*patch->index] * (2 * values[*patch->index]);
}

const PatchKind PATCH_LOG = {log_pack, log_unpack, log_gradient, .unit = unit_of_one};

/* ---- Numbers from 0 */

static void root_pack(const Patch *patch, const double *values, const double *near, double *u) {
    *u = copysign(sqrt(values[*patch->index] / *patch->scale), *near);
}

static void root_unpack(const Patch *patch, const double *u, double *values) {
    values[*patch->index] = *patch->scale * *u * *u;
}

static void root_gradient(const Patch *patch, const double *values, const double *u,
                          const double *slopes, double *gradient) {
    (void)values;
    *gradient = slopes[*patch->index] * (2 * *patch->scale * *u);
}

const PatchKind PATCH_ROOT = {root_pack, root_unpack, root_gradient, .unit = unit_of_root};

/* ---- Chances */

static void odds_pack(const Patch *patch, const double *values, const double *near, double *u) {
    double p = values[*patch->index];
    *u = copysign(sqrt(patch->flipped ? (1 - p) / p : p / (1 - p)), *near);
}

static void odds_unpack(const Patch *patch, const double *u, double *values) {
    values[*patch->index] = (patch->flipped ? 1 : *u * *u) / (1 + *u * *u);
}

static void odds_gradient(const Patch *patch, const double *values, const double *u,
                          const double *slopes, double *gradient) {
    (void)values;
    double sum = 1 + *u * *u;
    *gradient = slopes[*patch->index] * ((patch->flipped ? -2 : 2) * *u / (sum * sum));
}

const PatchKind PATCH_ODDS = {odds_pack, odds_unpack, odds_gradient, .unit = unit_of_root};

/* ---- Shares */

static void shares_pack(const Patch *patch, const double *values, const double *near, double *u) {
    for (size_t i = 0; i < patch->count; i++)
        u[i] = copysign(sqrt(values[patch->index[i]] / values[patch->anchor]), near[i]);
}

static void shares_unpack(const Patch *patch, const double *u, double *values) {
    double anchor = values[patch->anchor] = patch->origin / (1 + vector_dot(u, u, patch->count));
    for (size_t i = 0; i < patch->count; i++)
        values[patch->index[i]] = anchor * u[i] * u[i];
}

/* Ties may have scaled the shares since, so their sum is taken anew. */
static void shares_gradient(const Patch *patch, const double *values, const double *u,
                            const double *slopes, double *gradient) {
    double sum = values[patch->anchor];
    double mean = values[patch->anchor] * slopes[patch->anchor];
    for (size_t i = 0; i < patch->count; i++) {
        sum += values[patch->index[i]];
        mean += values[patch->index[i]] * slopes[patch->index[i]];
    }
    mean /= sum;
    for (size_t i = 0; i < patch->count; i++)
        gradient[i] = 2 * u[i] * values[patch->anchor] * (slopes[patch->index[i]] - mean);
}

const PatchKind PATCH_SHARES = {shares_pack, shares_unpack, shares_gradient, .unit = unit_of_root};

/* ---- Positive definite matrices, which begin at the first coordinate's index */

static void cholesky_pack(const Patch *patch, const double *values, const double *near, double *u) {
    (void)near;
    size_t d = patch->order;
    double *factor = memcpy(patch->scratch, values + *patch->index, d * d * sizeof(double));
    bool definite = matrix_cholesky(factor, d);
    for (size_t i = 0, axis = 0; i < d; i++)
        for (size_t j = 0; j <= i; j++, axis++) {
            double element = definite ? factor[i * d + j] / patch->scale[axis] : NAN;
            u[axis] = i == j ? log(element) : element;
        }
}

/* L or its transpose, in the patch's scratch. */
static Operand factor_at(const Patch *patch, const double *u, Triangle triangle) {
    size_t d = patch->order;
    double *factor = memset(patch->scratch, 0, d * d * sizeof(double));
    for (size_t i = 0, axis = 0; i < d; i++)
        for (size_t j = 0; j <= i; j++, axis++)
            factor[triangle == TRIANGLE_LOWER ? i * d + j : j * d + i] =
                patch->scale[axis] * (i == j ? exp(u[axis]) : u[axis]);
    return (Operand){factor, d, triangle};
}

static void cholesky_unpack(const Patch *patch, const double *u, double *values) {
    Operand upper = factor_at(patch, u, TRIANGLE_UPPER);
    matrix_multiply_lower(values + *patch->index, upper, upper, patch->order);
    matrix_mirror(values + *patch->index, patch->order);
}

/* With G the slopes by the matrix, those by L are 2 G L. */
static void cholesky_gradient(const Patch *patch, const double *values, const double *u,
                              const double *slopes, double *gradient) {
    (void)values;
    size_t d = patch->order;
    double *product = patch->scratch + d * d;
    matrix_multiply_lower(product, (Operand){slopes + *patch->index, d, TRIANGLE_BOTH},
                          factor_at(patch, u, TRIANGLE_LOWER), d);
    for (size_t i = 0, axis = 0; i < d; i++)
        for (size_t j = 0; j <= i; j++, axis++)
            gradient[axis] =
                2 * product[i * d + j] * patch->scale[axis] * (i == j ? exp(u[axis]) : 1);
}

const PatchKind PATCH_CHOLESKY = {cholesky_pack, cholesky_unpack, cholesky_gradient,
                                  .unit = unit_of_one};

/* ---- Manifolds */

static void manifold_pack(const Patch *patch, const double *values, const double *near, double *u) {
    (void)near;
    patch->manifold->pack(patch->chart, values, u);
}

static void manifold_unpack(const Patch *patch, const double *u, double *values) {
    patch->manifold->unpack(patch->chart, u, values);
}

static void manifold_gradient(const Patch *patch, const double *values, const double *u,
                              const double *slopes, double *gradient) {
    (void)values;
    patch->manifold->gradient(patch->chart, u, slopes, gradient);
}

const PatchKind PATCH_MANIFOLD = {manifold_pack, manifold_unpack, manifold_gradient,
                                  .unit = unit_of_one};
