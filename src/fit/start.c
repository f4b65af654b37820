#include "fit/start.h"

#include <math.h>
#include <string.h>

#include "fit/ascent/iterate.h"
#include "model/family.h"

static void fill_with_pooled(const Encoded *encoded, int threads, Mixture *start) {
    const Model *model = encoded->model;
    Mixture pooled = mixture_new(model, 1);
    Pass pass = pass_new(encoded, 1, threads);
    if (model->family->guess)
        model->family->guess(encoded, mixture_params(&pooled, 0));
    pass_assign(&pass, &pooled, NULL, (double[]){1});
    mixture_maximise(&pooled, &pass);
    for (size_t k = 0; k < start->k; k++)
        memcpy(mixture_component(start, k), pooled.values, model->size * sizeof(double));
    pass_free(&pass);
    mixture_free(&pooled);
}

static bool apply_hold(const Hold *hold, Mixture *start, Error *error) {
    const Param *param = &start->model->params[hold->param];
    if (!isnan(hold->value) && param->size > 1)
        return error_set(error,
                         "--fix gives one number for '%s', which has %zu here; hold it at "
                         "its value in an --init-from model instead",
                         param->name, param->size);
    for (size_t k = 0; k < start->k; k++) {
        if (hold->component != HOLD_EVERY_COMPONENT && hold->component != k && !param->shared)
            continue;
        start->held[k] |= (uint8_t)(1U << hold->param);
        if (!isnan(hold->value))
            mixture_component(start, k)[param->offset] = hold->value;
    }
    return true;
}

static bool apply_holds(const FitOptions *options, Mixture *start, Error *error) {
    for (size_t i = 0; i < options->n_holds; i++)
        if (!apply_hold(&options->holds[i], start, error))
            return false;
    double held = 0;
    size_t count = 0;
    for (size_t k = 0; k < start->k; k++) {
        held += mixture_holds(start, k, 0) ? mixture_weight(start, k) : 0;
        count += mixture_holds(start, k, 0);
    }
    if (held > 1 + 1e-9 || (count == start->k && held < 1 - 1e-9))
        return error_set(error, "the held weights sum to %g, but all weights must sum to 1", held);
    if (count > 0)
        mixture_normalise_weights(start);
    return true;
}

static bool check_request(const Model *model, size_t k, const FitOptions *options, Error *error) {
    if (model->schema->labels.count > k)
        return error_set(error,
                         "--label names %zu components, but K is %zu; raise -k or leave it out",
                         model->schema->labels.count, k);
    if (options->init && model->params[1].size > 1)
        return error_set(error,
                         "--init takes one number a component, but '%s' has %zu here; use "
                         "--init-from",
                         model->params[1].name, model->params[1].size);
    if (options->start && options->start->k != k)
        return error_set(error, "the model to start from has %zu components, but K is %zu",
                         options->start->k, k);
    return model_check_size(model, k, error);
}

bool start_new(const Encoded *encoded, size_t k, const FitOptions *options, Mixture *start,
               Error *error) {
    const Model *model = encoded->model;
    if (!check_request(model, k, options, error))
        return false;
    *start = mixture_new(model, k);
    if (options->start)
        memcpy(start->values, options->start->values, k * model->size * sizeof(double));
    else if (!options->init || model->size > 2)
        fill_with_pooled(encoded, options->threads, start);
    for (size_t i = 0; i < k; i++) {
        if (options->init)
            *mixture_params(start, i) = options->init[i];
        if (options->init_weights || !options->start)
            *mixture_component(start, i) =
                options->init_weights ? options->init_weights[i] : 1 / (double)k;
    }
    if (apply_holds(options, start, error))
        return true;
    mixture_free(start);
    return false;
}

bool start_pins(const Model *model, const FitOptions *options, size_t k) {
    bool pinned = options->init || options->start || k < model->schema->labels.count;
    for (const Hold *hold = options->holds; hold && hold < options->holds + options->n_holds;
         hold++)
        pinned |= hold->component == k || (hold->param == 0 && options->init_weights);
    return pinned;
}
