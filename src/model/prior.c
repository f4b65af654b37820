#include "model/prior.h"

#include <math.h>

#include "base/special.h"
#include "model/estep.h"

static const Param *subject_of(const Term *term) {
    return &term->params[term->family->prior.param];
}

/* Where the prior's parameter is among the term's own. */
static size_t subject_at(const Term *term) {
    return subject_of(term)->offset - term->offset;
}

double prior_beta(const EncodedTerm *encoded, const double *params, const uint8_t *freedom,
                  double *slopes, double *scratch) {
    (void)freedom;
    (void)scratch;
    size_t at = subject_at(encoded->term);
    double a = prior_pseudo_count(encoded->term, 0);
    double b = prior_pseudo_count(encoded->term, 1);
    double p = params[at];
    slopes[at] += ratio_or_zero(a, p) - ratio_or_zero(b, 1 - p);
    return fmax(log(a + b + 1) + log_binomial(a, b, p, 1 - p), LOG_ZERO);
}

/* A rate of 0 makes the prior improper, and it then has no constant. */
double prior_gamma(const EncodedTerm *encoded, const double *params, const uint8_t *freedom,
                   double *slopes, double *scratch) {
    (void)freedom;
    (void)scratch;
    size_t at = subject_at(encoded->term);
    double count = prior_pseudo_count(encoded->term, 0);
    double rate = prior_pseudo_exposure(encoded->term);
    slopes[at] += ratio_or_zero(count, params[at]) - rate;
    if (rate == 0)
        return count * log_or_zero(params[at]);
    return fmax(log(rate) + log_poisson(count, rate * params[at]), LOG_ZERO);
}

double prior_on_shares(double shape, const double *shares, const uint8_t *freedom, size_t count,
                       size_t stride, double *slopes) {
    double left = 1;
    double moving = 0;
    for (size_t i = 0; i < count * stride; i += stride) {
        left -= freedom[i] == VALUE_HELD ? shares[i] : 0;
        moving += freedom[i] != VALUE_HELD;
    }
    if (moving == 0 || !(left > 0))
        return 0;
    double density = log_factorial(moving * shape - 1) - moving * log_factorial(shape - 1);
    for (size_t i = 0; i < count * stride; i += stride) {
        if (freedom[i] == VALUE_HELD)
            continue;
        density += (shape - 1) * log_or_zero(shares[i] / left);
        slopes[i] += ratio_or_zero(shape - 1, shares[i]);
    }
    return density;
}

double prior_dirichlet(const EncodedTerm *encoded, const double *params, const uint8_t *freedom,
                       double *slopes, double *scratch) {
    (void)scratch;
    const Term *term = encoded->term;
    const Param *param = subject_of(term);
    double density = 0;
    for (size_t span = 0, at = subject_at(term); span < param_spans(param);
         at += param_span_size(param, span++))
        density += prior_on_shares(term->prior.values[0], params + at, freedom + at,
                                   param_span_size(param, span), 1, slopes + at);
    return density;
}

double prior_on_term(const EncodedTerm *encoded, const Mixture *mixture, size_t k, double *slopes,
                     double *scratch) {
    const Term *term = encoded->term;
    if (!term->prior.given || mixture_holds(mixture, k, subject_of(term)))
        return 0;
    bool replaced = term->steps->spread_prior && !subject_of(term)->centre;
    return (replaced ? term->steps->spread_prior : term->family->prior.log_density)(
        encoded, mixture_params(mixture, k, term), mixture_freedom(mixture, k) + term->offset,
        slopes + term->offset, scratch);
}

void shares_from_counts(const double *counts, size_t count, double pseudo_count, double *shares) {
    double total = 0;
    for (size_t i = 0; i < count; i++)
        total += counts[i] + pseudo_count;
    for (size_t i = 0; i < count && total > 0; i++)
        shares[i] = (counts[i] + pseudo_count) / total;
}
