#include "model/prior.h"

#include <math.h>

#include "base/special.h"
#include "model/estep.h"

double prior_beta(const Encoded *encoded, const double *params, double *gradient, double *scratch) {
    (void)scratch;
    double a = prior_pseudo_count(encoded->model, 0);
    double b = prior_pseudo_count(encoded->model, 1);
    double p = params[0];
    gradient[0] += ratio_or_zero(a, p) - ratio_or_zero(b, 1 - p);
    return fmax(log(a + b + 1) + log_binomial(a, b, p, 1 - p), LOG_ZERO);
}

/* A rate of 0 makes the prior improper, and it then has no constant. */
double prior_gamma(const Encoded *encoded, const double *params, double *gradient,
                   double *scratch) {
    (void)scratch;
    double count = prior_pseudo_count(encoded->model, 0);
    double rate = prior_pseudo_exposure(encoded->model);
    gradient[0] += ratio_or_zero(count, params[0]) - rate;
    if (rate == 0)
        return count * log_or_zero(params[0]);
    return fmax(log(rate) + log_poisson(count, rate * params[0]), LOG_ZERO);
}

double prior_on_shares(double shape, const double *shares, size_t count, size_t stride,
                       double *gradient) {
    if (count == 0)
        return 0;
    double density =
        log_factorial((double)count * shape - 1) - (double)count * log_factorial(shape - 1);
    for (size_t i = 0; i < count * stride; i += stride) {
        density += (shape - 1) * log_or_zero(shares[i]);
        gradient[i] += ratio_or_zero(shape - 1, shares[i]);
    }
    return density;
}

double prior_dirichlet(const Encoded *encoded, const double *params, double *gradient,
                       double *scratch) {
    (void)scratch;
    const Model *model = encoded->model;
    double density = 0;
    for (size_t span = 0, at = 0; span < param_spans(model, &model->params[1]); span++) {
        size_t count = param_span_size(model, &model->params[1], span);
        density += prior_on_shares(model->prior.values[0], params + at, count, 1, gradient + at);
        at += count;
    }
    return density;
}

void shares_from_counts(const double *counts, size_t count, double pseudo_count, double *shares) {
    double total = 0;
    for (size_t i = 0; i < count; i++)
        total += counts[i] + pseudo_count;
    for (size_t i = 0; i < count && total > 0; i++)
        shares[i] = (counts[i] + pseudo_count) / total;
}
