#include "model/logit.h"

#include <math.h>

#include "base/matrix.h"

static const double LEAST_WEIGHT = 1e-9; /* that an empty component gets coefficients for */

static double *coefficients_of(const Mixture *mixture, size_t k) {
    return mixture_component(mixture, k) + mixture->model->weight_coef->offset;
}

void logit_weights_at(const Mixture *mixture, const double *row, double *weights) {
    const Model *model = mixture->model;
    for (size_t k = 0; k < mixture->k; k++)
        weights[k] = mixture_weight(mixture, k);
    if (!model->weight_coef)
        return;
    const double *covariates = row + model_design_place(model, DESIGN_WEIGHTS);
    double top = -INFINITY;
    double total = 0;
    for (size_t k = 0; k < mixture->k; k++) {
        const double *coefficients = coefficients_of(mixture, k);
        weights[k] = coefficients[0] + (weights[k] > 0 ? 0 : -INFINITY) +
                     vector_dot(coefficients + 1, covariates, model->weight_coef->size - 1);
        top = fmax(top, weights[k]);
    }
    for (size_t k = 0; k < mixture->k; k++)
        total += weights[k] = exp(weights[k] - top);
    for (size_t k = 0; k < mixture->k; k++)
        weights[k] /= total;
}

void logit_flatten(Mixture *mixture) {
    const Param *param = mixture->model->weight_coef;
    for (size_t k = 1; param && k < mixture->k; k++) {
        double *coefficients = coefficients_of(mixture, k);
        const uint8_t *freedom = mixture_freedom(mixture, k) + param->offset;
        for (size_t i = 0; i < param->size; i++)
            coefficients[i] = freedom[i] == VALUE_HELD ? coefficients[i] : 0;
        if (freedom[0] == VALUE_FREE)
            coefficients[0] = log(fmax(mixture_weight(mixture, k), LEAST_WEIGHT) /
                                  fmax(mixture_weight(mixture, 0), LEAST_WEIGHT)) -
                              vector_dot(coefficients + 1, param->design->means, param->size - 1);
    }
}

void logit_rebase(const Model *model, size_t k, double *values) {
    const Param *param = model->weight_coef;
    while (param && k-- > 0)
        for (size_t slot = param->offset; slot < param->offset + param->size; slot++)
            values[k * model->size + slot] -= values[slot];
}

bool logit_is_constrained(const Model *model) {
    const Param *param = model->weight_coef;
    for (size_t i = 0; param && i < model->n_holds; i++)
        if (model->holds[i].slot >= param->offset &&
            !(model->holds[i].value == 0 && model->holds[i].component == EVERY_COMPONENT))
            return true;
    return param && param->has_ties;
}
