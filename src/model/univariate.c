#include "model/univariate.h"

#include <gsl/gsl_math.h>
#include <math.h>

#include "base/matrix.h"
#include "base/memory.h"
#include "model/family.h"

/* A centre on a boundary is taken as this near it, so that its predictor is finite. */
static const double NEAREST = 1e-290;

double link_apply(Link link, double centre) {
    if (link == LINK_IDENTITY)
        return centre;
    return log(fmax(centre, NEAREST)) - (link == LINK_LOGIT ? log(fmax(1 - centre, NEAREST)) : 0);
}

double link_invert(Link link, double predictor) {
    if (link == LINK_IDENTITY)
        return predictor;
    return link == LINK_LOG ? exp(predictor) : 1 / (1 + exp(-predictor));
}

double link_slope(Link link, double centre) {
    if (link == LINK_IDENTITY)
        return 1;
    return 1 / fmax(link == LINK_LOG ? centre : centre * (1 - centre), NEAREST);
}

const Univariate *term_univariate(const Term *term) {
    return term->n_columns <= 1 ? term->family->univariate : NULL;
}

void univariate_at(const Term *term, const double *params, const double *covariates,
                   double local[MAX_UNIVARIATE_PARAMS]) {
    size_t slopes = term->design ? term->design->count : 0;
    for (size_t i = 0; i + slopes < term->size; i++)
        local[i] = params[i ? i + slopes : 0];
    if (term->design)
        local[0] = link_invert(term->family->univariate->link,
                               params[0] + vector_dot(params + 1,
                                                      covariates ? covariates : term->design->means,
                                                      slopes));
}

double univariate_log_density(const Term *term, const double *local, const double *constants,
                              double x, double size) {
    const Univariate *univariate = term->family->univariate;
    const InputShape *input = &term->family->input;
    if (!support_holds(input->support, x) || (input->kind == INPUT_TRIALS && x > size))
        return -INFINITY;
    double row[] = {x, input->angle ? term->period : size};
    double features[MAX_UNIVARIATE_FEATURES] = {0};
    double base = univariate->encode(row, features);
    const double values[] = {features[0], features[1], link_apply(univariate->link, local[0]),
                             local[0], 1 - local[0]};
    /* The loops take no fewer rows than this. */
    _Alignas(64) double copies[LENGTH(values)][BLOCK_STEP];
    _Alignas(64) double out[BLOCK_STEP];
    for (size_t j = 0; j < LENGTH(values); j++)
        for (size_t i = 0; i < BLOCK_STEP; i++)
            copies[j][i] = values[j];
    univariate->log_densities(&(Cases){BLOCK_STEP,
                                       {copies[0], copies[1]},
                                       copies[2],
                                       copies[3],
                                       copies[4],
                                       local + 1,
                                       constants,
                                       true},
                              out);
    return base + out[0] > LOG_ZERO / 2 ? base + out[0] : -INFINITY;
}

/* The same as the family's, for any x. */
static double log_tail(const Term *term, const double *local, double x, double size, bool upper) {
    const InputShape *input = &term->family->input;
    double top = input->kind == INPUT_TRIALS      ? size
                 : input->support == SUPPORT_UNIT ? 1
                 : input->support == SUPPORT_ZERO ? 0
                                                  : INFINITY;
    bool below = input->support == SUPPORT_REAL ? x == -INFINITY : input->whole ? x < 0 : x <= 0;
    if (below || x >= top)
        return below == upper ? 0 : -INFINITY;
    return term->family->univariate->log_tail(local, x, size, upper);
}

/* log(exp(larger) - exp(smaller)) */
static double log_difference(double larger, double smaller) {
    return larger > smaller ? larger + log(-expm1(smaller - larger)) : -INFINITY;
}

/* The difference is taken in the nearer tail, where both terms are small. */
double univariate_log_between(const Term *term, const double *local, double size, double lower,
                              double upper) {
    if (term->family->univariate->log_between)
        return term->family->univariate->log_between(term, local, lower, upper);
    if (term->family->input.whole) {
        lower = ceil(lower) - 1;
        upper = floor(upper);
    }
    if (upper == INFINITY)
        return log_tail(term, local, lower, size, true);
    double before = log_tail(term, local, lower, size, false);
    if (before < -M_LN2)
        return log_difference(log_tail(term, local, upper, size, false), before);
    return log_difference(log_tail(term, local, lower, size, true),
                          log_tail(term, local, upper, size, true));
}

double univariate_mean(const Term *term, const double *local, double size) {
    const Univariate *univariate = term->family->univariate;
    return univariate->mean ? univariate->mean(local) : local[0] * size;
}
