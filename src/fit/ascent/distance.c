#include "fit/ascent/distance.h"

#include <math.h>

/* A value below this share of its magnitude is compared absolutely, or one that creeps toward 0
 * would never settle. */
static const double NEGLIGIBLE = 1e-3;

static double larger(double a, double b) {
    return a > b ? a : b;
}

double param_magnitude(const Mixture *mixture, const Param *param) {
    double largest = param->centre ? 0 : 1;
    for (size_t k = 0; param->domain == DOMAIN_NONNEGATIVE && k < mixture->k; k++)
        largest = larger(largest, mixture_component(mixture, k)[param->offset]);
    return largest > 0 ? largest : 1;
}

static double scale_at(const Param *param, double magnitude, const double *component, size_t slot) {
    double value = component[slot];
    if (domain_is_closed(param->domain))
        return (param->domain == DOMAIN_UNIT && value > 0.5 ? 1 - value : value) +
               NEGLIGIBLE * magnitude;
    /* A large offset leaves fewer digits to settle. */
    return param_scale(param, component, slot) + 1e-8 * fabs(value);
}

/* Each element is measured against the root of its two diagonal elements. */
static double matrix_distance(size_t d, const double *a, const double *b) {
    double farthest = 0;
    for (size_t i = 0; i < d; i++) {
        double inverse = 1 / sqrt(a[i * (d + 1)]);
        for (size_t j = 0; j <= i; j++) {
            double step = (a[i * d + j] - b[i * d + j]) * inverse;
            farthest = larger(step * step / a[j * (d + 1)], farthest);
        }
    }
    return sqrt(farthest);
}

static double param_distance(const Param *param, double magnitude, const double *a,
                             const double *b) {
    if (param->domain == DOMAIN_DEFINITE)
        return matrix_distance(param->term->n_columns, a + param->offset, b + param->offset);
    double period = param_period(param);
    if (period > 0 && a[param->offset] != b[param->offset])
        return fabs(remainder(a[param->offset] - b[param->offset], period)) /
               scale_at(param, magnitude, a, param->offset);
    double distance = 0;
    for (size_t slot = param->offset; slot < param->offset + param->size; slot++)
        if (a[slot] != b[slot])
            distance =
                larger(distance, fabs(a[slot] - b[slot]) / scale_at(param, magnitude, a, slot));
    return distance;
}

double component_distance(const Mixture *a, size_t i, const Mixture *b, size_t j) {
    const Model *model = a->model;
    double distance = 0;
    for (const Term *term = model->terms; term < model->terms + model->n_terms; term++) {
        if (term_covers(term, i) != term_covers(term, j))
            return INFINITY;
        for (const Param *param = term->params; param < term->params + term->n_params; param++)
            distance =
                larger(distance, param_distance(param, param_magnitude(a, param),
                                                mixture_component(a, i), mixture_component(b, j)));
    }
    return distance;
}

double mixture_distance(const Mixture *a, const Mixture *b) {
    const Model *model = a->model;
    double distance = 0;
    const Param *first =
        model->params + (model->weight_coef != NULL); /* a mean weight only follows */
    for (const Param *param = first; param < model->params + model->n_params; param++) {
        double magnitude = param_magnitude(a, param);
        for (size_t k = 0; k < a->k; k++)
            distance = larger(distance, param_distance(param, magnitude, mixture_component(a, k),
                                                       mixture_component(b, k)));
    }
    return distance;
}
