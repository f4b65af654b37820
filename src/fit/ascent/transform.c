#include "fit/ascent/transform.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/matrix.h"
#include "base/memory.h"
#include "fit/ascent/distance.h"
#include "model/entry.h"
#include "model/ties.h"

size_t transform_capacity(const Model *model, size_t k) {
    return k * model_entry_count(model);
}

Transform transform_new(const Model *model, size_t k) {
    size_t capacity = transform_capacity(model, k);
    return (Transform){.patches = memory_resize(NULL, capacity, sizeof(Patch)),
                       .index = memory_resize(NULL, capacity, sizeof(size_t)),
                       .scale = memory_resize(NULL, capacity, sizeof(double)),
                       .scratch = memory_resize(NULL, 2 * model->size, sizeof(double))};
}

static void drop_patches(Transform *transform) {
    for (size_t i = 0; i < transform->n_patches; i++)
        free(transform->patches[i].chart);
    transform->size = transform->n_patches = 0;
}

void transform_free(Transform *transform) {
    drop_patches(transform);
    free(transform->patches);
    free(transform->index);
    free(transform->scale);
    free(transform->scratch);
}

/* ---- Layout */

static void open_patch(Transform *transform, Patch patch) {
    patch.first = transform->size;
    patch.index = transform->index + transform->size;
    patch.scale = transform->scale + transform->size;
    patch.scratch = transform->scratch;
    transform->patches[transform->n_patches++] = patch;
}

static void add_axis(Transform *transform, size_t index, double scale) {
    transform->patches[transform->n_patches - 1].count++;
    transform->index[transform->size] = index;
    transform->scale[transform->size++] = scale;
}

static bool share_moves(const Mixture *mixture, size_t index) {
    return mixture->values[index] > 0 && mixture->freedom[index] & VALUE_MOVES;
}

static void add_shares(Transform *transform, const Mixture *mixture, size_t first, size_t count,
                       size_t stride) {
    Patch patch = {.kind = &PATCH_SHARES};
    size_t moving = 0;
    for (size_t i = first; i < first + count * stride; i += stride) {
        if (!share_moves(mixture, i))
            continue;
        if (moving++ == 0 || mixture->values[i] > mixture->values[patch.anchor])
            patch.anchor = i;
        patch.origin += mixture->values[i];
    }
    if (moving < 2)
        return;
    open_patch(transform, patch);
    for (size_t i = first; i < first + count * stride; i += stride)
        if (i != patch.anchor && share_moves(mixture, i))
            add_axis(transform, i, 1);
}

static void add_cholesky(Transform *transform, const Mixture *mixture, size_t first, size_t order) {
    open_patch(transform, (Patch){.kind = &PATCH_CHOLESKY, .order = order});
    for (size_t i = 0; i < order; i++)
        for (size_t j = 0; j <= i; j++)
            add_axis(transform, first + i * order + j,
                     sqrt(mixture->values[first + i * (order + 1)]));
}

static void add_manifold(Transform *transform, const Mixture *mixture, const Param *param) {
    const Term *term = param->term;
    size_t count = param->manifold->dimension(param, term_end(term, mixture->k) - term->first);
    open_patch(transform, (Patch){.kind = &PATCH_MANIFOLD,
                                  .manifold = param->manifold,
                                  .chart = param->manifold->chart(mixture, param)});
    for (size_t i = 0; i < count; i++)
        add_axis(transform, term->first * mixture->model->size + param->offset, 1);
}

static void add_number(Transform *transform, const Mixture *mixture, size_t k, const Param *param,
                       size_t slot) {
    size_t index = k * mixture->model->size + slot;
    double value = mixture->values[index];
    if (param->design && slot == param->offset && mixture->freedom[index] == VALUE_FREE) {
        const Design *design = param->design;
        value += vector_dot(mixture->values + index + 1, design->means, design->count);
        open_patch(transform, (Patch){.kind = &PATCH_INTERCEPT, .origin = value, .design = design});
        add_axis(transform, index, param_scale(param, mixture_component(mixture, k), slot));
    } else if (!domain_is_closed(param->domain)) {
        bool positive = param->domain == DOMAIN_POSITIVE ||
                        (param->domain == DOMAIN_DEFINITE && slot == param_mirror(param, slot));
        open_patch(transform,
                   (Patch){.kind = positive ? &PATCH_LOG : &PATCH_LINEAR, .origin = value});
        add_axis(transform, index, param_scale(param, mixture_component(mixture, k), slot));
    } else if (value > 0 && (param->domain == DOMAIN_NONNEGATIVE || value < 1)) {
        open_patch(transform,
                   (Patch){.kind = param->domain == DOMAIN_UNIT ? &PATCH_ODDS : &PATCH_ROOT,
                           .flipped = value > 0.5});
        add_axis(transform, index, param_magnitude(mixture, param));
    }
}

/* A Cholesky factor keeps a matrix definite, but cannot hold single elements. */
static bool goes_by_elements(const Mixture *mixture, size_t k, const Param *param) {
    unsigned freedom = mixture_block_freedom(mixture, k, param);
    return param->domain == DOMAIN_DEFINITE && freedom & VALUE_MOVES &&
           freedom & (VALUE_HELD | VALUE_FOLLOWS);
}

static void add_block(Transform *transform, const Mixture *mixture, size_t k, const Param *param) {
    size_t first = k * mixture->model->size + param->offset;
    if (param->manifold) {
        if (k == param->term->first)
            add_manifold(transform, mixture, param);
    } else if (param->domain == DOMAIN_SIMPLEX) {
        for (size_t span = 0; span < param_spans(param); first += param_span_size(param, span++))
            add_shares(transform, mixture, first, param_span_size(param, span), 1);
    } else if (param->domain == DOMAIN_DEFINITE && !goes_by_elements(mixture, k, param)) {
        add_cholesky(transform, mixture, first, param->term->n_columns);
    } else {
        for (size_t slot = param->offset; slot < param->offset + param->size; slot++)
            if (mixture_freedom(mixture, k)[slot] & VALUE_MOVES &&
                slot >= param_mirror(param, slot))
                add_number(transform, mixture, k, param, slot);
    }
}

/* The values of an empty component have no effect, unless others follow them. */
static bool takes(const Scope *scope, const Mixture *mixture, size_t k, size_t p) {
    unsigned wanted =
        mixture_weight(mixture, k) > 0 || scope->params[p].manifold ? VALUE_MOVES : VALUE_LEADS;
    return (!scope->chosen || scope->chosen[k] >> p & 1) &&
           mixture_block_freedom(mixture, k, &scope->params[p]) & wanted;
}

void transform_centre_within(Transform *transform, const Mixture *origin, Scope scope,
                             double *coordinates) {
    transform->scope = scope;
    drop_patches(transform);
    for (size_t k = scope.first; k < scope.end; k++)
        for (size_t p = 0; p < scope.n_params; p++) {
            const Param *param = &scope.params[p];
            if (param->domain == DOMAIN_WEIGHT && k == 0 && !origin->model->weight_coef)
                add_shares(transform, origin, param->offset, origin->k, origin->model->size);
            else if (param->domain != DOMAIN_WEIGHT && takes(&scope, origin, k, p))
                add_block(transform, origin, k, param);
        }
    memset(coordinates, 0, transform->size * sizeof(double));
    transform_pack(transform, origin, coordinates, coordinates);
}

void transform_centre(Transform *transform, const Mixture *origin, double *coordinates) {
    Scope all = {origin->model->params, origin->model->n_params, 0, origin->k, NULL};
    transform_centre_within(transform, origin, all, coordinates);
}

/* ---- Both ways */

static const Patch *patches_end(const Transform *transform) {
    return transform->patches + transform->n_patches;
}

void transform_pack(const Transform *transform, const Mixture *mixture, const double *near,
                    double *coordinates) {
    for (const Patch *patch = transform->patches; patch < patches_end(transform); patch++)
        patch->kind->pack(patch, mixture->values, near + patch->first, coordinates + patch->first);
}

/* Copies the elements that have coordinates across the diagonal, or with `slopes`, adds back. */
static void mirror_elements(const Scope *scope, const Mixture *mixture, const Param *param,
                            double *slopes) {
    for (size_t k = scope->first; param->domain == DOMAIN_DEFINITE && k < scope->end; k++) {
        if (!goes_by_elements(mixture, k, param))
            continue;
        double *numbers = (slopes ? slopes : mixture->values) + k * mixture->model->size;
        for (size_t slot = param->offset; slot < param->offset + param->size; slot++) {
            size_t upper = param_mirror(param, slot);
            if (upper < slot && slopes)
                numbers[slot] += numbers[upper];
            else if (upper < slot)
                numbers[upper] = numbers[slot];
        }
    }
}

void transform_unpack(const Transform *transform, const double *coordinates, Mixture *mixture) {
    const Scope *scope = &transform->scope;
    for (const Patch *patch = transform->patches; patch < patches_end(transform); patch++)
        patch->kind->unpack(patch, coordinates + patch->first, mixture->values);
    for (const Param *param = scope->params; param < scope->params + scope->n_params; param++) {
        mirror_elements(scope, mixture, param, NULL);
        ties_follow(mixture, param);
    }
    for (const Patch *patch = transform->patches; patch < patches_end(transform); patch++)
        if (patch->kind->finish_unpacking)
            patch->kind->finish_unpacking(patch, mixture->values);
}

void transform_gradient(const Transform *transform, const Mixture *mixture,
                        const double *coordinates, double *slopes, double *gradient) {
    const Scope *scope = &transform->scope;
    for (const Patch *patch = transform->patches; patch < patches_end(transform); patch++)
        if (patch->kind->begin_gradient)
            patch->kind->begin_gradient(patch, slopes);
    for (const Param *param = scope->params; param < scope->params + scope->n_params; param++) {
        ties_gather(mixture, param, slopes);
        mirror_elements(scope, mixture, param, slopes);
    }
    for (const Patch *patch = transform->patches; patch < patches_end(transform); patch++)
        patch->kind->gradient(patch, mixture->values, coordinates + patch->first, slopes,
                              gradient + patch->first);
}

void transform_units(const Transform *transform, const double *coordinates, double *units) {
    for (const Patch *patch = transform->patches; patch < patches_end(transform); patch++)
        for (size_t i = 0; i < patch->count; i++)
            units[patch->first + i] = patch->kind->unit(patch, coordinates + patch->first, i);
}
