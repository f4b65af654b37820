/* The values of a model's parameters in K components: one flat vector. */
#pragma once

#include "model/model.h"

/* What may become of a value. They are bits, so that those of a block can be put together. */
typedef enum {
    VALUE_FREE = 1,
    VALUE_HELD = 2,
    VALUE_LEADS = 4,   /* it is estimated, and other components' values are multiples of it */
    VALUE_FOLLOWS = 8, /* it is such a multiple */
    VALUE_ABSENT = 16, /* see param_covers() */
    VALUE_MOVES = VALUE_FREE | VALUE_LEADS,
    VALUE_TIED = VALUE_LEADS | VALUE_FOLLOWS,
} Freedom;

typedef struct {
    const Model *model;
    size_t k;
    double *values;   /* [k][model->size] */
    uint8_t *freedom; /* laid out as `values` */
} Mixture;

/* All values 0, with the model's ties and nothing held. */
Mixture mixture_new(const Model *model, size_t k);
Mixture mixture_clone(const Mixture *mixture);
void mixture_free(Mixture *mixture);

/* Copies the values and their freedom, between mixtures of the same shape. */
void mixture_assign(Mixture *to, const Mixture *from);

static inline double *mixture_component(const Mixture *mixture, size_t k) {
    return mixture->values + k * mixture->model->size;
}

static inline uint8_t *mixture_freedom(const Mixture *mixture, size_t k) {
    return mixture->freedom + k * mixture->model->size;
}

static inline double mixture_weight(const Mixture *mixture, size_t k) {
    return *mixture_component(mixture, k);
}

static inline bool mixture_holds_weight(const Mixture *mixture, size_t k) {
    return *mixture_freedom(mixture, k) == VALUE_HELD;
}

/* Does nothing if the weight is held. */
static inline void mixture_set_weight(Mixture *mixture, size_t k, double weight) {
    if (!mixture_holds_weight(mixture, k))
        *mixture_component(mixture, k) = weight;
}

/* A term's own parameters, as its family's hooks take them. */
static inline double *mixture_params(const Mixture *mixture, size_t k, const Term *term) {
    return mixture_component(mixture, k) + term->offset;
}

/* Every kind of Freedom that the block's values have in component k. */
unsigned mixture_block_freedom(const Mixture *mixture, size_t k, const Param *param);

static inline bool mixture_holds(const Mixture *mixture, size_t k, const Param *param) {
    return mixture_block_freedom(mixture, k, param) == VALUE_HELD;
}

/* Whether component k cannot be moved elsewhere: no value of any centre is its own to change. */
bool mixture_is_anchored(const Mixture *mixture, size_t k);

/* With their coefficients, if they have any. */
void mixture_copy_weights(Mixture *to, const Mixture *from);

/* Gives component k the values of component `source` of `from`, weight aside, wherever both have
 * the value and `to` does not hold it. */
void mixture_copy_component(Mixture *to, size_t k, const Mixture *from, size_t source);

/* Scales the estimated weights so that all weights sum to 1. */
void mixture_normalise_weights(Mixture *mixture);

/* Scales the values that move, of `count` that stand `stride` apart, so that all sum to 1. */
void shares_normalise(double *shares, const uint8_t *freedom, size_t count, size_t stride);

/* Does so for each span of a simplex parameter. */
void mixture_normalise_spans(Mixture *mixture, size_t k, const Param *param);

/* n_params: how many numbers are free to change the likelihood. */
size_t mixture_free_params(const Mixture *mixture);

/* The same, of one block of a term in one component. */
size_t mixture_free_in_block(const Mixture *mixture, size_t k, const Param *param);
