#include "model/sampler.h"

#include "model/family.h"

Sampler sampler_new(const Mixture *mixture) {
    Sampler sampler = {mixture_clone(mixture)};
    const Model *model = mixture->model;
    for (size_t k = 0; model->family->prepare_draws && k < mixture->k; k++)
        model->family->prepare_draws(model, mixture_params(&sampler.prepared, k));
    return sampler;
}

void sampler_free(Sampler *sampler) {
    mixture_free(&sampler->prepared);
}

size_t sampler_draw(const Sampler *sampler, double size, Random *random, double *row) {
    const Mixture *mixture = &sampler->prepared;
    const Model *model = mixture->model;
    size_t k = random_choice(random, mixture->values, mixture->k, model->size);
    model->family->draw(model, mixture_params(mixture, k), size, random, row);
    return k;
}
