#include "model/family.h"

size_t family_draw(const Mixture *mixture, double size, Random *random, double *row) {
    const Model *model = mixture->model;
    size_t k = random_choice(random, mixture->values, mixture->k, model->size);
    model->family->draw(model, mixture_params(mixture, k), size, random, row);
    return k;
}
