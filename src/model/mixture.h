/* The values of a model's parameters, in K components. */
#pragma once

#include "model/model.h"

typedef struct {
    const Model *model;
    size_t k;
    double *values; /* [k][model->size]; a component opens with its weight */
    uint8_t *held;  /* [k]; bit p is set if model->params[p] is not estimated */
} Mixture;

/* All values 0, and nothing held. */
Mixture mixture_new(const Model *model, size_t k);
Mixture mixture_clone(const Mixture *mixture);
void mixture_free(Mixture *mixture);

/* Copies values and holds between mixtures of the same shape. */
void mixture_assign(Mixture *to, const Mixture *from);

static inline double *mixture_component(const Mixture *mixture, size_t k) {
    return mixture->values + k * mixture->model->size;
}

static inline double mixture_weight(const Mixture *mixture, size_t k) {
    return *mixture_component(mixture, k);
}

/* The family's own parameters, which follow the weight. */
static inline double *mixture_params(const Mixture *mixture, size_t k) {
    return mixture_component(mixture, k) + 1;
}

static inline bool mixture_holds(const Mixture *mixture, size_t k, size_t param) {
    return (mixture->held[k] >> param) & 1;
}

void mixture_copy_weights(Mixture *to, const Mixture *from);

/* Scales the estimated weights so that all weights sum to 1. */
void mixture_normalise_weights(Mixture *mixture);

/* n_params: how many numbers are free to vary. */
size_t mixture_free_params(const Mixture *mixture);

/* Sets each shared parameter to its weighted mean over the components. Equal values stay exact. */
void mixture_pool_shared(Mixture *mixture);
