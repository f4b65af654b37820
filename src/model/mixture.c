#include "model/mixture.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

Mixture mixture_new(const Model *model, size_t k) {
    double *values = memory_zeroed(k, model->size * sizeof(double) + sizeof(uint8_t));
    return (Mixture){model, k, values, (uint8_t *)(values + k * model->size)};
}

Mixture mixture_clone(const Mixture *mixture) {
    Mixture clone = mixture_new(mixture->model, mixture->k);
    mixture_assign(&clone, mixture);
    return clone;
}

void mixture_free(Mixture *mixture) {
    free(mixture->values);
    *mixture = (Mixture){0};
}

void mixture_assign(Mixture *to, const Mixture *from) {
    memcpy(to->values, from->values, from->k * from->model->size * sizeof(double));
    memcpy(to->held, from->held, from->k);
}

void mixture_copy_weights(Mixture *to, const Mixture *from) {
    for (size_t k = 0; k < from->k; k++)
        *mixture_component(to, k) = mixture_weight(from, k);
}

void mixture_normalise_weights(Mixture *mixture) {
    double available = 1;
    double estimated = 0;
    double count = 0;
    for (size_t k = 0; k < mixture->k; k++) {
        if (mixture_holds(mixture, k, 0)) {
            available -= mixture_weight(mixture, k);
        } else {
            estimated += mixture_weight(mixture, k);
            count++;
        }
    }
    for (size_t k = 0; k < mixture->k; k++) {
        double *weight = mixture_component(mixture, k);
        if (!mixture_holds(mixture, k, 0))
            *weight = fmax(available, 0) * (estimated > 0 ? *weight / estimated : 1 / count);
    }
}

static size_t degrees_of_freedom(const Model *model, const Param *param) {
    size_t columns = model->schema->n_columns;
    if (param->domain == DOMAIN_COVARIANCE && model_has_correlations(model))
        return columns * (columns + 1) / 2;
    if (param->domain != DOMAIN_SIMPLEX)
        return param->size;
    size_t count = param->size;
    for (size_t span = 0; span < param_spans(model, param); span++)
        count -= param_span_size(model, param, span) > 0;
    return count;
}

size_t mixture_free_params(const Mixture *mixture) {
    const Model *model = mixture->model;
    size_t total = 0;
    for (size_t p = 0; p < model->n_params; p++) {
        size_t copies = 0;
        for (size_t k = 0; k < mixture->k; k++)
            copies += !mixture_holds(mixture, k, p);
        if (copies > 0 && model->params[p].domain == DOMAIN_WEIGHT)
            copies--;
        if (copies > 0 && model->params[p].shared)
            copies = 1;
        total += copies * degrees_of_freedom(model, &model->params[p]);
    }
    return total;
}

void mixture_pool_shared(Mixture *mixture) {
    const Model *model = mixture->model;
    for (const Param *param = model->params; param < model->params + model->n_params; param++)
        for (size_t i = param->offset; param->shared && i < param->offset + param->size; i++) {
            double first = mixture->values[i];
            double pooled = first;
            for (size_t k = 0; k < mixture->k; k++)
                pooled += mixture_weight(mixture, k) * (mixture_component(mixture, k)[i] - first);
            for (size_t k = 0; k < mixture->k; k++)
                mixture_component(mixture, k)[i] = pooled;
        }
}
