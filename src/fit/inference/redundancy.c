#include "fit/inference/redundancy.h"

#include <math.h>

#include "fit/ascent/distance.h"
#include "fit/ascent/iterate.h"

/* The log-likelihood with components a and b both at their weighted mean. */
static double merged_loglik(Pass *pass, const Mixture *mixture, size_t a, size_t b) {
    Mixture merged = mixture_clone(mixture);
    double share =
        mixture_weight(mixture, b) / (mixture_weight(mixture, a) + mixture_weight(mixture, b));
    double *first = mixture_component(&merged, a);
    double *second = mixture_component(&merged, b);
    for (size_t i = 0; i < mixture->model->size; i++)
        first[i] = second[i] = first[i] + share * (second[i] - first[i]);
    mixture_copy_weights(&merged, mixture);
    double loglik = pass_expect(pass, &merged);
    mixture_free(&merged);
    return loglik;
}

/* Labels tell components apart even where their parameters do not. */
Redundancy redundancy_of(Pass *pass, const Mixture *mixture, double loglik, double tolerance) {
    const Encoded *encoded = pass->encoded;
    size_t labelled = encoded->data->label ? mixture->model->schema->labels.count : 0;
    for (size_t k = 0; k < mixture->k; k++)
        if (mixture_weight(mixture, k) * encoded->observations < tolerance &&
            !mixture_holds_weight(mixture, k))
            return (Redundancy){true, k, k};
    for (size_t b = labelled; b < mixture->k; b++)
        for (size_t a = 0; a < b; a++)
            if (component_distance(mixture, a, mixture, b) < TWIN_DISTANCE &&
                merged_loglik(pass, mixture, a, b) > loglik - tolerance - 1e-13 * fabs(loglik))
                return (Redundancy){true, a, b};
    return (Redundancy){0};
}

double capacity_of(const Encoded *encoded, size_t k) {
    bool has_labels = false;
    for (size_t row = 0; encoded->data->label && row < encoded->data->rows && !has_labels; row++)
        has_labels = encoded->data->label[row] != LABEL_UNKNOWN;
    /* Each labelled class shows its own weight and its own distribution. */
    double shown = has_labels ? (double)encoded->model->schema->labels.count : 0;
    return encoded_capacity(encoded, k) +
           (shown > 0 ? shown * (encoded_capacity(encoded, 1) + 1) : 0);
}
