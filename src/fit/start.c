#include "fit/start.h"

#include <string.h>

#include "fit/ascent/mstep.h"
#include "model/holds.h"
#include "model/logit.h"

/* Every component takes an equal share of every row. */
static void fill_with_pooled(const Encoded *encoded, int threads, Mixture *start) {
    const Model *model = encoded->model;
    size_t count = formula_fewest_components(&model->formula);
    double shares[MAX_ALTERNATIVES];
    Mixture pooled = mixture_new(model, count);
    Pass pass = pass_new(encoded, count, threads);
    for (size_t k = 0; k < count; k++)
        mixture_set_weight(&pooled, k, shares[k] = 1 / (double)count);
    for (size_t i = 0; i < count * model->size; i++)
        if (pooled.freedom[i] & VALUE_TIED)
            pooled.freedom[i] = VALUE_FREE;
    for (const EncodedTerm *term = encoded->terms; term < encoded->terms + model->n_terms; term++)
        for (size_t k = term->term->first;
             term->term->steps->guess && k < term_end(term->term, count); k++)
            term->term->steps->guess(term, mixture_params(&pooled, k, term->term));
    mixture_estimate(&pooled, &pass, NULL, shares);
    for (size_t k = 0; k < start->k; k++)
        mixture_copy_component(start, k, &pooled, k < count ? k : count - 1);
    pass_free(&pass);
    mixture_free(&pooled);
}

static void fill_presets(const Encoded *encoded, Mixture *start) {
    for (const EncodedTerm *own = encoded->terms; own < encoded->terms + start->model->n_terms;
         own++)
        if (own->term->family->preset)
            own->term->family->preset(own->term, own->data,
                                      mixture_params(start, own->term->first, own->term));
}

/* The one number that says where component k lies. NO_SLOT if it has none, or several. */
static size_t centre_slot(const Model *model, size_t k, size_t *count) {
    size_t slot = NO_SLOT;
    *count = 0;
    for (const Param *param = model->params; param < model->params + model->n_params; param++)
        if (param->centre && term_covers(param->term, k)) {
            slot = param->offset;
            *count += param->size;
        }
    return *count == 1 ? slot : NO_SLOT;
}

static bool apply_init(const double *init, Mixture *start, Error *error) {
    for (size_t k = 0; k < start->k; k++) {
        size_t count = 0;
        size_t slot = centre_slot(start->model, k, &count);
        if (count > 1)
            return error_set(error,
                             "--init takes one number a component, but this model needs %zu; use "
                             "--init-from",
                             count);
        if (slot == NO_SLOT)
            continue;
        const Param *centre = model_param_at(start->model, slot);
        const char *demand = domain_demand(centre->domain, init[k]);
        if (demand)
            return error_usage(error, "--init: %s must be %s, not %g", centre->name, demand,
                               init[k]);
        mixture_component(start, k)[slot] = init[k];
    }
    return true;
}

static bool apply_options(const FitOptions *options, Mixture *start, Error *error) {
    for (size_t k = 0; k < start->k && (options->init_weights || !options->start); k++)
        mixture_set_weight(start, k,
                           options->init_weights ? options->init_weights[k] : 1 / (double)start->k);
    if (options->init_weights || !options->start)
        logit_flatten(start);
    return (!options->init || apply_init(options->init, start, error)) && holds_apply(start, error);
}

static bool check_request(const Model *model, size_t k, const FitOptions *options, Error *error) {
    if (model->schema->labels.count > k)
        return error_set(error,
                         "--label names %zu components, but K is %zu; raise -k or leave it out",
                         model->schema->labels.count, k);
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
    bool only_centres = model->n_params == 2 && model->size == 2;
    if (options->start)
        memcpy(start->values, options->start->values, k * model->size * sizeof(double));
    else if (!options->init || !only_centres)
        fill_with_pooled(encoded, options->threads, start);
    if (!options->start)
        fill_presets(encoded, start);
    if (apply_options(options, start, error))
        return true;
    mixture_free(start);
    return false;
}

bool start_check(const Model *model, size_t k, const FitOptions *options, Error *error) {
    if (!model_check_size(model, k, error))
        return false;
    Mixture start = mixture_new(model, k);
    bool sound = apply_options(options, &start, error);
    mixture_free(&start);
    return sound;
}

static bool has_ratios(const Model *model) {
    for (size_t slot = 0; model->ties && slot < model->size; slot++)
        if (model->ties[slot].ratios)
            return true;
    return false;
}

bool start_pins(const Model *model, const FitOptions *options, size_t k) {
    bool pinned = options->init || options->start || k < model->schema->labels.count ||
                  k + 1 < formula_fewest_components(&model->formula) || has_ratios(model) ||
                  (k == 0 && logit_is_constrained(model));
    for (const Hold *hold = model->holds; hold && hold < model->holds + model->n_holds; hold++)
        pinned |=
            hold->component == k ||
            (options->init_weights && model_param_at(model, hold->slot)->domain == DOMAIN_WEIGHT);
    return pinned;
}
