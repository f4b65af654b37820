#include "fit/order.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "fit/start.h"

/* By the first parameter, then by the next, and last by weight. */
static int compare(const void *a, const void *b, void *context) {
    const Mixture *mixture = context;
    const double *first = mixture_component(mixture, *(const size_t *)a);
    const double *second = mixture_component(mixture, *(const size_t *)b);
    size_t size = mixture->model->size;
    for (size_t i = 1; i <= size; i++)
        if (first[i % size] != second[i % size])
            return first[i % size] < second[i % size] ? -1 : 1;
    return 0;
}

void order_components(Run *run, const FitOptions *options) {
    Mixture *mixture = &run->mixture;
    size_t *places = NEW(size_t, mixture->k);
    size_t count = 0;
    for (size_t k = 0; k < mixture->k; k++)
        if (!start_pins(mixture->model, options, k))
            places[count++] = k;
    size_t *sources = memory_copy(places, count, sizeof(size_t));
    qsort_r(sources, count, sizeof(size_t), compare, mixture);
    size_t size = mixture->model->size;
    double *before = NEW(double, mixture->k *size);
    for (size_t row = run->trace.width && count ? run->trace.length + 1 : 1; row-- > 0;) {
        double *values = row ? run->trace.values + (row - 1) * run->trace.width : mixture->values;
        memcpy(before, values, mixture->k * size * sizeof(double));
        for (size_t i = 0; i < count; i++)
            memcpy(values + places[i] * size, before + sources[i] * size, size * sizeof(double));
    }
    free(before);
    free(sources);
    free(places);
}
