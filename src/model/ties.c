#include "model/ties.h"

#include <math.h>

#include "model/manifold.h"

void ties_follow(Mixture *mixture, const Param *param) {
    for (size_t k = 0; param->has_ties && k < mixture->k; k++) {
        double *values = mixture_component(mixture, k);
        for (size_t slot = param->offset; slot < param->offset + param->size; slot++) {
            const Tie *tie = &mixture->model->ties[slot];
            if (mixture_freedom(mixture, k)[slot] == VALUE_FOLLOWS)
                values[slot] = tie_multiple(tie, k) * mixture_component(mixture, tie->leader)[slot];
        }
        if (param->domain == DOMAIN_SIMPLEX &&
            mixture_block_freedom(mixture, k, param) & VALUE_FOLLOWS)
            mixture_normalise_spans(mixture, k, param);
    }
}

/* What a following share gains, the free ones lose in proportion. */
static void charge_free_shares(const double *shares, const uint8_t *freedom, size_t count,
                               double *slopes) {
    double total = 0;
    double mean = 0;
    for (size_t i = 0; i < count; i++)
        if (freedom[i] == VALUE_FREE && shares[i] > 0) {
            total += shares[i];
            mean += shares[i] * slopes[i];
        }
    for (size_t i = 0; total > 0 && i < count; i++)
        if (freedom[i] == VALUE_FOLLOWS)
            slopes[i] -= mean / total;
}

void ties_gather(const Mixture *mixture, const Param *param, double *slopes) {
    size_t size = mixture->model->size;
    for (size_t k = 0; param->has_ties && k < mixture->k; k++) {
        for (size_t span = 0, at = k * size + param->offset;
             param->domain == DOMAIN_SIMPLEX && span < param_spans(param);
             at += param_span_size(param, span++))
            charge_free_shares(mixture->values + at, mixture->freedom + at,
                               param_span_size(param, span), slopes + at);
        for (size_t slot = param->offset; slot < param->offset + param->size; slot++) {
            const Tie *tie = &mixture->model->ties[slot];
            if (mixture_freedom(mixture, k)[slot] == VALUE_FOLLOWS)
                slopes[tie->leader * size + slot] += tie_multiple(tie, k) * slopes[k * size + slot];
        }
    }
}

/* The least-squares value, which for equal values is their weighted mean. */
static void pool_slot(Mixture *mixture, size_t slot) {
    const Tie *tie = &mixture->model->ties[slot];
    double *leader = mixture_component(mixture, tie->leader) + slot;
    double shift = 0;
    double total = 0;
    for (size_t k = 0; k < mixture->k; k++) {
        if (!(mixture_freedom(mixture, k)[slot] & VALUE_TIED))
            continue;
        double multiple = tie_multiple(tie, k);
        double weight = mixture_weight(mixture, k) * multiple;
        shift += weight * (mixture_component(mixture, k)[slot] - multiple * *leader);
        total += weight * multiple;
    }
    *leader += total > 0 ? shift / total : 0;
}

void ties_pool(Mixture *mixture) {
    const Model *model = mixture->model;
    for (const Param *param = model->params; param < model->params + model->n_params; param++) {
        if (param->manifold && !mixture_holds(mixture, param->term->first, param))
            param->manifold->project(mixture, param);
        if (!param->has_ties)
            continue;
        for (size_t slot = param->offset; slot < param->offset + param->size; slot++)
            if (model->ties[slot].tied)
                pool_slot(mixture, slot);
        for (size_t k = 0; param->domain == DOMAIN_SIMPLEX && k < mixture->k; k++)
            if (mixture_block_freedom(mixture, k, param) & VALUE_LEADS)
                mixture_normalise_spans(mixture, k, param);
        ties_follow(mixture, param);
    }
}
