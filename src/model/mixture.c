#include "model/mixture.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "model/manifold.h"

static void mark_block(const Mixture *mixture, size_t k, const Param *param) {
    uint8_t *freedom = mixture_freedom(mixture, k) + param->offset;
    bool present = param_covers(param, k);
    memset(freedom, !present ? VALUE_ABSENT : param->preset ? VALUE_HELD : VALUE_FREE, param->size);
    for (size_t i = 0; present && param->has_ties && !param->preset && i < param->size; i++) {
        const Tie *tie = &mixture->model->ties[param->offset + i];
        if (tie->tied)
            freedom[i] = tie->leader == k ? VALUE_LEADS : VALUE_FOLLOWS;
    }
}

static Mixture allocate(const Model *model, size_t k) {
    double *values = memory_zeroed(k, model->size * (sizeof(double) + sizeof(uint8_t)));
    return (Mixture){model, k, values, (uint8_t *)(values + k * model->size)};
}

Mixture mixture_new(const Model *model, size_t k) {
    Mixture mixture = allocate(model, k);
    for (size_t i = 0; i < k; i++)
        for (size_t p = 0; p < model->n_params; p++)
            mark_block(&mixture, i, &model->params[p]);
    return mixture;
}

Mixture mixture_clone(const Mixture *mixture) {
    Mixture clone = allocate(mixture->model, mixture->k);
    mixture_assign(&clone, mixture);
    return clone;
}

void mixture_free(Mixture *mixture) {
    free(mixture->values);
    *mixture = (Mixture){0};
}

void mixture_assign(Mixture *to, const Mixture *from) {
    memcpy(to->values, from->values, from->k * from->model->size * sizeof(double));
    memcpy(to->freedom, from->freedom, from->k * from->model->size);
}

unsigned mixture_block_freedom(const Mixture *mixture, size_t k, const Param *param) {
    const uint8_t *freedom = mixture_freedom(mixture, k) + param->offset;
    uint8_t kinds = 0;
#pragma omp simd reduction(| : kinds)
    for (size_t i = 0; i < param->size; i++)
        kinds |= freedom[i];
    return kinds;
}

bool mixture_is_anchored(const Mixture *mixture, size_t k) {
    const Model *model = mixture->model;
    for (const Param *param = model->params; param < model->params + model->n_params; param++)
        if (param->centre && mixture_block_freedom(mixture, k, param) & VALUE_FREE)
            return false;
    return true;
}

void mixture_copy_weights(Mixture *to, const Mixture *from) {
    const Param *logit = from->model->weight_coef;
    for (size_t k = 0; k < from->k; k++) {
        *mixture_component(to, k) = mixture_weight(from, k);
        if (logit)
            memcpy(mixture_component(to, k) + logit->offset,
                   mixture_component(from, k) + logit->offset, logit->size * sizeof(double));
    }
}

void mixture_copy_component(Mixture *to, size_t k, const Mixture *from, size_t source) {
    for (size_t slot = 1; slot < to->model->size; slot++)
        if (!(mixture_freedom(to, k)[slot] & (VALUE_HELD | VALUE_ABSENT)) &&
            mixture_freedom(from, source)[slot] != VALUE_ABSENT)
            mixture_component(to, k)[slot] = mixture_component(from, source)[slot];
}

void shares_normalise(double *shares, const uint8_t *freedom, size_t count, size_t stride) {
    double available = 1;
    double total = 0;
    double moving = 0;
    for (size_t i = 0; i < count * stride; i += stride) {
        if (freedom[i] & VALUE_MOVES) {
            total += shares[i];
            moving++;
        } else {
            available -= shares[i];
        }
    }
    for (size_t i = 0; i < count * stride; i += stride)
        if (freedom[i] & VALUE_MOVES)
            shares[i] = fmax(available, 0) * (total > 0 ? shares[i] / total : 1 / moving);
}

void mixture_normalise_weights(Mixture *mixture) {
    shares_normalise(mixture->values, mixture->freedom, mixture->k, mixture->model->size);
}

void mixture_normalise_spans(Mixture *mixture, size_t k, const Param *param) {
    size_t at = k * mixture->model->size + param->offset;
    for (size_t span = 0; span < param_spans(param); at += param_span_size(param, span++))
        shares_normalise(mixture->values + at, mixture->freedom + at, param_span_size(param, span),
                         1);
}

/* Shares lose one to their sum. */
static size_t free_shares(const uint8_t *freedom, size_t count, size_t stride) {
    size_t moving = 0;
    for (size_t i = 0; i < count * stride; i += stride)
        moving += (freedom[i] & VALUE_MOVES) != 0;
    return moving - (moving > 0);
}

/* A component has no rows if its weight is held at 0, and no spread if its centre is held where
 * every row is alike, as at a mean of 0. */
static bool is_idle(const Mixture *mixture, size_t k, const Param *param) {
    const Param *centre = param->term ? term_centre(param->term) : NULL;
    if (mixture_holds_weight(mixture, k) && mixture_weight(mixture, k) == 0)
        return true;
    if (!centre || centre->size != 1 || !mixture_holds(mixture, k, centre))
        return false;
    double value = mixture_component(mixture, k)[centre->offset];
    return domain_is_closed(centre->domain) &&
           (value == 0 || (value == 1 && centre->domain == DOMAIN_UNIT));
}

size_t mixture_free_in_block(const Mixture *mixture, size_t k, const Param *param) {
    const uint8_t *freedom = mixture_freedom(mixture, k);
    size_t count = 0;
    if (!param->has_ties && is_idle(mixture, k, param))
        return 0;
    if (param->manifold && !mixture_holds(mixture, k, param))
        return param->manifold->dimension(param, 1) - param->manifold->dimension(param, 0);
    if (param->domain == DOMAIN_SIMPLEX)
        for (size_t span = 0, slot = param->offset; span < param_spans(param);
             slot += param_span_size(param, span++))
            count += free_shares(freedom + slot, param_span_size(param, span), 1);
    else
        for (size_t slot = param->offset; slot < param->offset + param->size; slot++)
            count += (freedom[slot] & VALUE_MOVES) && slot <= param_mirror(param, slot);
    return count;
}

size_t mixture_free_params(const Mixture *mixture) {
    const Model *model = mixture->model;
    size_t total = model->weight_coef ? 0 : free_shares(mixture->freedom, mixture->k, model->size);
    for (const Param *param = model->params + 1; param < model->params + model->n_params; param++) {
        for (size_t k = 0; k < mixture->k; k++)
            total += mixture_free_in_block(mixture, k, param);
        if (param->term && param->manifold && !mixture_holds(mixture, param->term->first, param))
            total += param->manifold->dimension(param, 0);
    }
    return total;
}
