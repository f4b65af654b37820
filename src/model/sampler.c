#include "model/sampler.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "model/family.h"
#include "model/logit.h"
#include "model/univariate.h"

struct Plain {
    Schema schema;
    Model model;
};

static struct Plain *plain_new(const Model *model) {
    struct Plain *plain = NEW(struct Plain, 1);
    *plain = (struct Plain){*model->schema, *model};
    plain->schema.covariates = (Design){0};
    plain->model.schema = &plain->schema;
    model_init(&plain->model);
    return plain;
}

Sampler sampler_new(const Mixture *mixture) {
    Sampler sampler = {mixture_clone(mixture),
                       mixture->model->schema->covariates.count ? plain_new(mixture->model) : NULL};
    const Model *model = mixture->model;
    for (const Term *term = model->terms; term < model->terms + model->n_terms; term++)
        for (size_t k = term->first;
             term->family->prepare_draws && !term->design && k < term_end(term, mixture->k); k++)
            term->family->prepare_draws(term, mixture_params(&sampler.prepared, k, term));
    return sampler;
}

void sampler_free(Sampler *sampler) {
    mixture_free(&sampler->prepared);
    if (sampler->plain)
        model_free(&sampler->plain->model);
    free(sampler->plain);
    sampler->plain = NULL;
}

size_t sampler_choose(const Sampler *sampler, const double *row, Random *random) {
    const Mixture *mixture = &sampler->prepared;
    double weights[MAX_COMPONENTS];
    if (!mixture->model->weight_coef)
        return random_choice(random, mixture->values, mixture->k, mixture->model->size);
    logit_weights_at(mixture, row, weights);
    return random_choice(random, weights, mixture->k, 1);
}

/* A family writes only its own values, so the size is first put where its alternatives have it. */
void sampler_draw_term(const Sampler *sampler, const Term *term, size_t k, double size,
                       Random *random, double *row) {
    const Model *model = sampler->prepared.model;
    const double *params = mixture_params(&sampler->prepared, k, term);
    double local[MAX_UNIVARIATE_PARAMS];
    if (term->design) {
        univariate_at(term, params, row + model_design_place(model, DESIGN_CENTRE), local);
        term = &sampler->plain->model.terms[term - model->terms];
        if (term->family->prepare_draws)
            term->family->prepare_draws(term, local);
        params = local;
    }
    if (term->input.kind == INPUT_TRIALS || term->input.exposure)
        row[term->place + 1] = size;
    term->family->draw(term, params, size, random, row + term->place);
}
