#include "model/sampler.h"

#include "model/family.h"

Sampler sampler_new(const Mixture *mixture) {
    Sampler sampler = {mixture_clone(mixture), formula_is_sized(&mixture->model->formula)};
    const Model *model = mixture->model;
    for (const Term *term = model->terms; term < model->terms + model->n_terms; term++)
        for (size_t k = term->first; term->family->prepare_draws && k < term_end(term, mixture->k);
             k++)
            term->family->prepare_draws(term, mixture_params(&sampler.prepared, k, term));
    return sampler;
}

void sampler_free(Sampler *sampler) {
    mixture_free(&sampler->prepared);
}

/* A family writes only its own values, so the size is first put where its alternatives have it. */
size_t sampler_draw(const Sampler *sampler, double size, Random *random, double *row) {
    const Mixture *mixture = &sampler->prepared;
    const Model *model = mixture->model;
    size_t k = random_choice(random, mixture->values, mixture->k, model->size);
    for (const Term *term = model->terms; term < model->terms + model->n_terms; term++) {
        if (!term_covers(term, k))
            continue;
        double own_size = sampler->sized && !term->input.sized ? 1 : size;
        if (term->input.kind == INPUT_TRIALS || term->input.exposure)
            row[term->place + 1] = own_size;
        term->family->draw(term, mixture_params(mixture, k, term), own_size, random,
                           row + term->place);
    }
    return k;
}
