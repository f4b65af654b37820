#include "fit/order.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "fit/start.h"

static int compare_numbers(double a, double b) {
    return (a > b) - (a < b);
}

/* By the first parameter, then by the next, and last by weight. */
static int compare(const void *left, const void *right, void *context) {
    const Mixture *mixture = context;
    const double *a = mixture_component(mixture, *(const size_t *)left);
    const double *b = mixture_component(mixture, *(const size_t *)right);
    for (size_t i = 1; i < mixture->model->size; i++)
        if (a[i] != b[i])
            return compare_numbers(a[i], b[i]);
    return compare_numbers(a[0], b[0]);
}

/* Component sources[i] moves to places[i]. */
typedef struct {
    size_t count;
    size_t *places, *sources;
    Mixture before;
} Shuffle;

static void apply(const Shuffle *shuffle, double *values) {
    size_t size = shuffle->before.model->size;
    memcpy(shuffle->before.values, values, shuffle->before.k * size * sizeof(double));
    for (size_t i = 0; i < shuffle->count; i++)
        memcpy(values + shuffle->places[i] * size,
               mixture_component(&shuffle->before, shuffle->sources[i]), size * sizeof(double));
}

void order_components(Run *run, const FitOptions *options) {
    Mixture *mixture = &run->mixture;
    Shuffle shuffle = {.places = NEW(size_t, mixture->k), .before = mixture_clone(mixture)};
    for (size_t k = 0; k < mixture->k; k++)
        if (!start_pins(mixture->model, options, k))
            shuffle.places[shuffle.count++] = k;
    shuffle.sources = memory_copy(shuffle.places, shuffle.count, sizeof(size_t));
    qsort_r(shuffle.sources, shuffle.count, sizeof(size_t), compare, mixture);
    apply(&shuffle, mixture->values);
    for (size_t row = 0; run->trace.width && row < run->trace.length; row++)
        apply(&shuffle, run->trace.values + row * run->trace.width);
    mixture_free(&shuffle.before);
    free(shuffle.sources);
    free(shuffle.places);
}
