#include "fit/ascent/transform.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/matrix.h"
#include "base/memory.h"
#include "fit/ascent/distance.h"

typedef enum {
    SHARES, /* value = anchor * u^2, where the anchor is the largest share and all keep their sum */
    ODDS,   /* value / (1 - value) = u^2, or its inverse if `flipped` */
    ROOT,   /* value = scale * u^2 */
    LINEAR, /* value = origin + scale * u */
    LOG,    /* value = scale * exp(2u) */
    CHOLESKY, /* matrix = L L', with L[i][j] = scale * u below the diagonal, scale * exp(u) on it */
} PatchKind;

/* A run of coordinates that go together. */
struct Patch {
    PatchKind kind;
    size_t first, count;
    size_t anchor; /* SHARES: the anchor's index. CHOLESKY: the matrix's */
    double origin; /* SHARES: the sum. LINEAR: the origin */
    bool flipped;
};

size_t transform_capacity(const Model *model, size_t k) {
    return k * model_entry_count(model);
}

Transform transform_new(const Model *model, size_t k) {
    size_t capacity = transform_capacity(model, k);
    return (Transform){.patches = memory_resize(NULL, capacity, sizeof(Patch)),
                       .index = memory_resize(NULL, capacity, sizeof(size_t)),
                       .scale = memory_resize(NULL, capacity, sizeof(double)),
                       .scratch = memory_resize(NULL, model->size, sizeof(double))};
}

void transform_free(Transform *transform) {
    free(transform->patches);
    free(transform->index);
    free(transform->scale);
    free(transform->scratch);
}

/* ---- Layout */

static void open_patch(Transform *transform, Patch patch) {
    patch.first = transform->size;
    transform->patches[transform->n_patches++] = patch;
}

static void add_axis(Transform *transform, size_t index, double scale) {
    transform->patches[transform->n_patches - 1].count++;
    transform->index[transform->size] = index;
    transform->scale[transform->size++] = scale;
}

/* Weights are the shares with a stride above 1, and may be held one by one. */
static bool share_moves(const Mixture *mixture, size_t index, size_t stride) {
    return mixture->values[index] > 0 &&
           (stride == 1 || !mixture_holds(mixture, index / stride, 0));
}

static void add_shares(Transform *transform, const Mixture *mixture, size_t first, size_t count,
                       size_t stride) {
    Patch patch = {.kind = SHARES};
    size_t moving = 0;
    for (size_t i = first; i < first + count * stride; i += stride) {
        if (!share_moves(mixture, i, stride))
            continue;
        if (moving++ == 0 || mixture->values[i] > mixture->values[patch.anchor])
            patch.anchor = i;
        patch.origin += mixture->values[i];
    }
    if (moving < 2)
        return;
    open_patch(transform, patch);
    for (size_t i = first; i < first + count * stride; i += stride)
        if (i != patch.anchor && share_moves(mixture, i, stride))
            add_axis(transform, i, 1);
}

static void add_cholesky(Transform *transform, const Mixture *mixture, size_t k, size_t first) {
    size_t d = mixture->model->schema->n_columns;
    open_patch(transform, (Patch){.kind = CHOLESKY, .anchor = first});
    for (size_t i = 0; i < d; i++)
        for (size_t j = 0; j <= i; j++)
            add_axis(transform, first + i * d + j,
                     component_deviation(mixture->model, mixture_component(mixture, k), i));
}

static void add_number(Transform *transform, const Mixture *mixture, size_t k, const Param *param,
                       size_t i) {
    size_t index = k * mixture->model->size + param->offset + i;
    double value = mixture->values[index];
    if (param->domain == DOMAIN_LOCATION) {
        open_patch(transform, (Patch){.kind = LINEAR, .origin = value});
        add_axis(transform, index,
                 component_deviation(mixture->model, mixture_component(mixture, k), i));
    } else if (param->domain == DOMAIN_COVARIANCE) {
        open_patch(transform, (Patch){.kind = LOG});
        add_axis(transform, index, value);
    } else if (value > 0 && (param->domain == DOMAIN_NONNEGATIVE || value < 1)) {
        open_patch(transform, (Patch){.kind = param->domain == DOMAIN_UNIT ? ODDS : ROOT,
                                      .flipped = value > 0.5});
        add_axis(transform, index, param_magnitude(mixture, param));
    }
}

static void add_param(Transform *transform, const Mixture *mixture, size_t k, const Param *param) {
    const Model *model = mixture->model;
    size_t first = k * model->size + param->offset;
    if (param->domain == DOMAIN_SIMPLEX) {
        for (size_t span = 0; span < param_spans(model, param); span++) {
            add_shares(transform, mixture, first, param_span_size(model, param, span), 1);
            first += param_span_size(model, param, span);
        }
    } else if (param->domain == DOMAIN_COVARIANCE && model_has_correlations(model) &&
               param->size > 1) {
        add_cholesky(transform, mixture, k, first);
    } else {
        for (size_t i = 0; i < param->size; i++)
            add_number(transform, mixture, k, param, i);
    }
}

void transform_centre(Transform *transform, const Mixture *origin, double *coordinates) {
    const Model *model = origin->model;
    transform->size = transform->n_patches = 0;
    add_shares(transform, origin, 0, origin->k, model->size);
    for (size_t k = 0; k < origin->k; k++)
        for (size_t p = 1; p < model->n_params; p++)
            if (!mixture_holds(origin, k, p) &&
                (model->params[p].shared ? k == 0 : mixture_weight(origin, k) > 0))
                add_param(transform, origin, k, &model->params[p]);
    memset(coordinates, 0, transform->size * sizeof(double));
    transform_pack(transform, origin, coordinates, coordinates);
}

/* ---- Matrices */

static void pack_cholesky(const Transform *transform, const Patch *patch, const Mixture *mixture,
                          double *u) {
    size_t d = mixture->model->schema->n_columns;
    double *factor =
        memcpy(transform->scratch, mixture->values + patch->anchor, d * d * sizeof(double));
    bool definite = matrix_cholesky(factor, d);
    for (size_t i = 0, axis = patch->first; i < d; i++)
        for (size_t j = 0; j <= i; j++, axis++) {
            double element = definite ? factor[i * d + j] / transform->scale[axis] : NAN;
            u[axis] = i == j ? log(element) : element;
        }
}

static const double *factor_at(const Transform *transform, const Patch *patch, size_t d,
                               const double *u) {
    double *factor = transform->scratch;
    for (size_t i = 0, axis = patch->first; i < d; i++)
        for (size_t j = 0; j <= i; j++, axis++)
            factor[i * d + j] = transform->scale[axis] * (i == j ? exp(u[axis]) : u[axis]);
    return factor;
}

static void unpack_cholesky(const Transform *transform, const Patch *patch, const double *u,
                            Mixture *mixture) {
    size_t d = mixture->model->schema->n_columns;
    const double *factor = factor_at(transform, patch, d, u);
    double *matrix = mixture->values + patch->anchor;
    for (size_t i = 0; i < d; i++)
        for (size_t j = 0; j <= i; j++)
            matrix[i * d + j] = matrix[j * d + i] =
                vector_dot(factor + i * d, factor + j * d, j + 1);
}

/* With G the slopes by the matrix, those by L are 2 G L. */
static void cholesky_gradient(const Transform *transform, const Patch *patch, size_t d,
                              const double *u, const double *slopes, double *gradient) {
    const double *factor = factor_at(transform, patch, d, u);
    for (size_t i = 0, axis = patch->first; i < d; axis += ++i) {
        double *row = memset(gradient + axis, 0, (i + 1) * sizeof(double));
        for (size_t m = 0; m < d; m++)
            vector_add(row, 2 * slopes[patch->anchor + i * d + m] * transform->scale[axis],
                       factor + m * d, (m < i ? m : i) + 1);
        row[i] *= exp(u[axis + i]);
    }
}

/* ---- Shares */

static void unpack_shares(const Transform *transform, const Patch *patch, const double *u,
                          double *values) {
    const double *roots = u + patch->first;
    double anchor = patch->origin / (1 + vector_dot(roots, roots, patch->count));
    values[patch->anchor] = anchor;
    for (size_t i = 0; i < patch->count; i++)
        values[transform->index[patch->first + i]] = anchor * roots[i] * roots[i];
}

static void shares_gradient(const Transform *transform, const Patch *patch, const double *values,
                            const double *u, const double *slopes, double *gradient) {
    size_t end = patch->first + patch->count;
    double mean = values[patch->anchor] * slopes[patch->anchor];
    for (size_t axis = patch->first; axis < end; axis++)
        mean += values[transform->index[axis]] * slopes[transform->index[axis]];
    mean /= patch->origin;
    for (size_t axis = patch->first; axis < end; axis++)
        gradient[axis] =
            2 * u[axis] * values[patch->anchor] * (slopes[transform->index[axis]] - mean);
}

/* ---- Single numbers */

static double pack_number(const Patch *patch, double value, double scale, double near) {
    if (patch->kind == LINEAR)
        return (value - patch->origin) / scale;
    if (patch->kind == LOG)
        return log(value / scale) / 2;
    double square = value / scale;
    if (patch->kind == ODDS)
        square = patch->flipped ? (1 - value) / value : value / (1 - value);
    return copysign(sqrt(square), near);
}

static double unpack_number(const Patch *patch, double u, double scale) {
    if (patch->kind == LINEAR)
        return patch->origin + scale * u;
    if (patch->kind == LOG)
        return scale * exp(2 * u);
    if (patch->kind == ODDS)
        return (patch->flipped ? 1 : u * u) / (1 + u * u);
    return scale * u * u;
}

static double number_derivative(const Patch *patch, double u, double scale, double value) {
    if (patch->kind == LINEAR)
        return scale;
    if (patch->kind == LOG)
        return 2 * value;
    if (patch->kind == ODDS)
        return (patch->flipped ? -2 : 2) * u / ((1 + u * u) * (1 + u * u));
    return 2 * scale * u;
}

/* ---- The whole chart */

void transform_pack(const Transform *transform, const Mixture *mixture, const double *near,
                    double *coordinates) {
    for (const Patch *patch = transform->patches; patch < transform->patches + transform->n_patches;
         patch++) {
        if (patch->kind == CHOLESKY) {
            pack_cholesky(transform, patch, mixture, coordinates);
            continue;
        }
        for (size_t axis = patch->first; axis < patch->first + patch->count; axis++) {
            double scale =
                patch->kind == SHARES ? mixture->values[patch->anchor] : transform->scale[axis];
            coordinates[axis] =
                pack_number(patch, mixture->values[transform->index[axis]], scale, near[axis]);
        }
    }
}

void transform_unpack(const Transform *transform, const double *coordinates, Mixture *mixture) {
    for (const Patch *patch = transform->patches; patch < transform->patches + transform->n_patches;
         patch++) {
        size_t axis = patch->first;
        if (patch->kind == SHARES)
            unpack_shares(transform, patch, coordinates, mixture->values);
        else if (patch->kind == CHOLESKY)
            unpack_cholesky(transform, patch, coordinates, mixture);
        else
            mixture->values[transform->index[axis]] =
                unpack_number(patch, coordinates[axis], transform->scale[axis]);
    }
    const Model *model = mixture->model;
    for (const Param *param = model->params; param < model->params + model->n_params; param++)
        for (size_t k = 1; param->shared && k < mixture->k; k++)
            memcpy(mixture_component(mixture, k) + param->offset, mixture->values + param->offset,
                   param->size * sizeof(double));
}

void transform_gradient(const Transform *transform, const Mixture *mixture,
                        const double *coordinates, const double *slopes, double *gradient) {
    for (const Patch *patch = transform->patches; patch < transform->patches + transform->n_patches;
         patch++) {
        size_t axis = patch->first;
        size_t index = transform->index[axis];
        if (patch->kind == SHARES)
            shares_gradient(transform, patch, mixture->values, coordinates, slopes, gradient);
        else if (patch->kind == CHOLESKY)
            cholesky_gradient(transform, patch, mixture->model->schema->n_columns, coordinates,
                              slopes, gradient);
        else
            gradient[axis] =
                slopes[index] * number_derivative(patch, coordinates[axis], transform->scale[axis],
                                                  mixture->values[index]);
    }
}

void transform_units(const Transform *transform, const double *coordinates, double *units) {
    for (const Patch *patch = transform->patches; patch < transform->patches + transform->n_patches;
         patch++)
        for (size_t axis = patch->first; axis < patch->first + patch->count; axis++) {
            if (patch->kind == LINEAR) /* it must show in the last digits of a large offset */
                units[axis] = fmax(1, 1e-9 * fabs(patch->origin) / transform->scale[axis]);
            else if (patch->kind == LOG || patch->kind == CHOLESKY)
                units[axis] = 1;
            else
                units[axis] = fmax(fabs(coordinates[axis]), 1e-30);
        }
}
