#include "model/holds.h"

#include <math.h>
#include <stdlib.h>

#include "base/matrix.h"
#include "base/memory.h"
#include "model/ties.h"

static const double SLACK = 1e-9; /* in a sum that must be 1 */

enum { MAX_MENDS = 200 };

/* A value in a tie holds the others with it. */
static bool hold_value(Mixture *mixture, size_t k, size_t slot, double value, Error *error) {
    const Model *model = mixture->model;
    const Param *param = model_param_at(model, slot);
    const Tie *tie = param->has_ties && model->ties[slot].tied ? &model->ties[slot] : NULL;
    for (size_t other = tie ? 0 : k; other < (tie ? mixture->k : k + 1); other++) {
        uint8_t *freedom = mixture_freedom(mixture, other) + slot;
        double *target = mixture_component(mixture, other) + slot;
        double wanted =
            tie && other != k ? value / tie_multiple(tie, k) * tie_multiple(tie, other) : value;
        if (*freedom == VALUE_ABSENT)
            continue;
        if (*freedom == VALUE_HELD && !param->preset &&
            fabs(*target - wanted) > 1e-12 * fabs(wanted))
            return error_usage(error, "--fix holds %s at both %g and %g", param->name, *target,
                               wanted);
        if (!isfinite(wanted) || domain_demand(param->domain, wanted))
            return error_usage(error, "--fix and --ratio would put %s at %g", param->name, wanted);
        *target = wanted;
        *freedom = VALUE_HELD;
    }
    return true;
}

/* Takes the holds that have values, or else those that stay at their start. */
static bool apply_holds(Mixture *mixture, bool with_values, Error *error) {
    const Model *model = mixture->model;
    for (const Hold *hold = model->holds; hold && hold < model->holds + model->n_holds; hold++) {
        bool every = hold->component == EVERY_COMPONENT;
        if (!every && hold->component >= mixture->k)
            return error_usage(error, "--fix names component %zu, but the fit may have only %zu",
                               hold->component + 1, mixture->k);
        for (size_t k = every ? 0 : hold->component; k < (every ? mixture->k : hold->component + 1);
             k++) {
            double value = with_values ? hold->value : mixture_component(mixture, k)[hold->slot];
            if (!isnan(hold->value) == with_values &&
                mixture_freedom(mixture, k)[hold->slot] != VALUE_ABSENT &&
                !hold_value(mixture, k, hold->slot, value, error))
                return false;
        }
    }
    return true;
}

/* Scales the shares that are not held, if any is. */
static bool settle_shares(Mixture *mixture, size_t first, size_t count, size_t stride,
                          const char *name, Error *error) {
    double total = 0;
    size_t held = 0;
    for (size_t i = first; i < first + count * stride; i += stride) {
        total += mixture->freedom[i] == VALUE_HELD ? mixture->values[i] : 0;
        held += mixture->freedom[i] == VALUE_HELD;
    }
    if (held == 0)
        return true;
    if (total > 1 + SLACK || (held == count && total < 1 - SLACK))
        return error_usage(error, "--fix: the held %s sum to %g, but all must sum to 1", name,
                           total);
    shares_normalise(mixture->values + first, mixture->freedom + first, count, stride);
    return true;
}

static bool is_definite(const Mixture *mixture, size_t k, const Param *param) {
    double *copy =
        memory_copy(mixture_component(mixture, k) + param->offset, param->size, sizeof(double));
    bool definite = matrix_cholesky(copy, param->term->n_columns);
    free(copy);
    return definite;
}

/* Widens the diagonal and shrinks the rest, where they are not held. */
static void mend_matrices(Mixture *mixture, const Param *param) {
    for (size_t k = 0; k < mixture->k; k++)
        for (size_t slot = param->offset; slot < param->offset + param->size; slot++)
            if (mixture_freedom(mixture, k)[slot] & (VALUE_FREE | VALUE_TIED))
                mixture_component(mixture, k)[slot] *=
                    slot == param_mirror(param, slot) ? 1.2 : 0.7;
}

static bool settle_matrices(Mixture *mixture, const Param *param, Error *error) {
    for (size_t k = param->term->first, mends = 0; k < term_end(param->term, mixture->k); k++)
        while (mixture_block_freedom(mixture, k, param) != VALUE_FREE &&
               !is_definite(mixture, k, param)) {
            if (mends++ == MAX_MENDS)
                return error_usage(error, "--fix: no positive definite %s has the held values",
                                   param->name);
            mend_matrices(mixture, param);
        }
    return true;
}

static bool settle_param(Mixture *mixture, const Param *param, Error *error) {
    size_t size = mixture->model->size;
    if (param->domain == DOMAIN_WEIGHT)
        return settle_shares(mixture, param->offset, mixture->k, size, "weights", error);
    for (size_t k = 0; param->domain == DOMAIN_SIMPLEX && k < mixture->k; k++)
        for (size_t span = 0, at = k * size + param->offset; span < param_spans(param);
             at += param_span_size(param, span++))
            if (!settle_shares(mixture, at, param_span_size(param, span), 1, param->name, error))
                return false;
    ties_follow(mixture, param);
    return param->domain != DOMAIN_DEFINITE || settle_matrices(mixture, param, error);
}

bool holds_apply(Mixture *mixture, Error *error) {
    const Model *model = mixture->model;
    ties_pool(mixture);
    if (model->n_constraints == 0 && model->n_holds == 0)
        return true;
    bool sound = apply_holds(mixture, true, error) && apply_holds(mixture, false, error);
    for (size_t p = 0; p < model->n_params && sound; p++)
        sound = settle_param(mixture, &model->params[p], error);
    return sound;
}
