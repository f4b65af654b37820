#include "fit/ascent/distance.h"

#include <math.h>

/* A value below this share of its magnitude is compared absolutely, or one that creeps toward 0
 * would never settle. */
static const double NEGLIGIBLE = 1e-3;

static double larger(double a, double b) {
    return a > b ? a : b;
}

double param_magnitude(const Mixture *mixture, const Param *param) {
    double largest = param == &mixture->model->params[1] ? 0 : 1;
    for (size_t k = 0; param->domain == DOMAIN_NONNEGATIVE && k < mixture->k; k++)
        largest = larger(largest, mixture_component(mixture, k)[param->offset]);
    return largest > 0 ? largest : 1;
}

static double scale_at(const Model *model, const Param *param, const double *component, size_t i) {
    size_t d = model->schema->n_columns;
    double value = component[param->offset + i];
    if (param->domain == DOMAIN_LOCATION) /* a large offset leaves fewer digits to settle */
        return component_deviation(model, component, i) + 1e-8 * fabs(value);
    if (param->domain == DOMAIN_COVARIANCE && model_has_correlations(model))
        return component_deviation(model, component, i / d) *
               component_deviation(model, component, i % d);
    if (param->domain == DOMAIN_COVARIANCE)
        return value;
    return param->domain == DOMAIN_UNIT && value > 0.5 ? 1 - value : value;
}

static double param_distance(const Model *model, const Param *param, double magnitude,
                             const double *a, const double *b) {
    bool bounded = param->domain != DOMAIN_LOCATION && param->domain != DOMAIN_COVARIANCE;
    double floor = bounded ? NEGLIGIBLE * magnitude : 0;
    double distance = 0;
    for (size_t i = 0; i < param->size; i++) {
        double difference = fabs(a[param->offset + i] - b[param->offset + i]);
        distance = larger(distance, difference / (scale_at(model, param, a, i) + floor));
    }
    return distance;
}

double component_distance(const Mixture *a, size_t i, const Mixture *b, size_t j) {
    const Model *model = a->model;
    double distance = 0;
    for (const Param *param = model->params + 1; param < model->params + model->n_params; param++)
        distance =
            larger(distance, param_distance(model, param, param_magnitude(a, param),
                                            mixture_component(a, i), mixture_component(b, j)));
    return distance;
}

double mixture_distance(const Mixture *a, const Mixture *b) {
    const Model *model = a->model;
    double distance = 0;
    for (const Param *param = model->params; param < model->params + model->n_params; param++) {
        double magnitude = param_magnitude(a, param);
        for (size_t k = 0; k < a->k; k++)
            distance =
                larger(distance, param_distance(model, param, magnitude, mixture_component(a, k),
                                                mixture_component(b, k)));
    }
    return distance;
}
