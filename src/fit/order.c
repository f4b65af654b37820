#include "fit/order.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/special.h"
#include "fit/start.h"
#include "model/logit.h"

static int compare_numbers(double a, double b) {
    return (a > b) - (a < b);
}

typedef struct {
    const Mixture *mixture;
    size_t k;
} Component;

/* By the first parameter, then by the next, and last by weight. Not every qsort() is stable. */
static int compare(const void *left, const void *right) {
    const Component *first = left;
    const Component *second = right;
    const Mixture *mixture = first->mixture;
    const double *a = mixture_component(mixture, first->k);
    const double *b = mixture_component(mixture, second->k);
    for (size_t i = 1; i < mixture->model->size; i++)
        if (a[i] != b[i])
            return compare_numbers(a[i], b[i]);
    return a[0] != b[0] ? compare_numbers(a[0], b[0])
                        : (first->k > second->k) - (first->k < second->k);
}

/* Component sources[i] moves to places[i]. */
typedef struct {
    size_t count;
    size_t *places;
    Component *sources;
    Mixture before;
} Shuffle;

static void apply(const Shuffle *shuffle, double *values) {
    size_t size = shuffle->before.model->size;
    memcpy(shuffle->before.values, values, shuffle->before.k * size * sizeof(double));
    for (size_t i = 0; i < shuffle->count; i++)
        memcpy(values + shuffle->places[i] * size,
               mixture_component(&shuffle->before, shuffle->sources[i].k), size * sizeof(double));
    logit_rebase(shuffle->before.model, shuffle->before.k, values);
}

/* An estimated angle may have gone round its cycle. */
static void wrap_angles(Mixture *mixture) {
    const Model *model = mixture->model;
    for (const Param *param = model->params; param < model->params + model->n_params; param++)
        for (size_t k = 0; param_period(param) > 0 && k < mixture->k; k++) {
            double *angle = mixture_component(mixture, k) + param->offset;
            if (!param->has_ties ? !mixture_holds(mixture, k, param)
                                 : !model->ties[param->offset].ratios)
                *angle = angle_wrap(*angle, param_period(param));
        }
}

void order_components(Run *run, const FitOptions *options) {
    Mixture *mixture = &run->mixture;
    wrap_angles(mixture);
    Shuffle shuffle = {.places = NEW(size_t, mixture->k), .before = mixture_clone(mixture)};
    for (size_t k = 0; k < mixture->k; k++)
        if (!start_pins(mixture->model, options, k))
            shuffle.places[shuffle.count++] = k;
    shuffle.sources = NEW(Component, shuffle.count);
    for (size_t i = 0; i < shuffle.count; i++)
        shuffle.sources[i] = (Component){mixture, shuffle.places[i]};
    qsort(shuffle.sources, shuffle.count, sizeof(Component), compare);
    apply(&shuffle, mixture->values);
    for (size_t row = 0; run->trace.width && row < run->trace.length; row++)
        apply(&shuffle, run->trace.values + row * run->trace.width);
    mixture_free(&shuffle.before);
    free(shuffle.sources);
    free(shuffle.places);
}
