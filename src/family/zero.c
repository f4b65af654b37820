/* A count that is always 0. Beside another family of counts, it inflates the zeros. */
#include <math.h>
#include <string.h>

#include "family/shared/hooks.h"
#include "family/shared/rowwise.h"

/* Any other count is outside the support, and never comes here. */
static void log_densities(const Cases *cases, double *out) {
    memset(out, 0, cases->count * sizeof *out);
}

static double log_between(const Term *term, const double *params, double lower, double upper) {
    (void)term;
    (void)params;
    return lower <= 0 && upper >= 0 ? 0 : -INFINITY;
}

static double mean(const double *params) {
    (void)params;
    return 0;
}

static void draw(const Term *term, const double *params, double size, Random *random, double *row) {
    (void)term;
    (void)params;
    (void)size;
    (void)random;
    row[0] = 0;
}

static double estimate(const double *params, const double *row) {
    (void)row;
    return mean(params);
}

static const Univariate DISTRIBUTION = {
    &ROWWISE_STEPS, LINK_IDENTITY, plain_encode, log_densities, .log_between = log_between,
    .mean = mean};

const Family ZERO = {
    .name = "zero",
    .summary = "a count of 0, as in zero+poisson",
    .input = {.kind = INPUT_NUMBER, .whole = true, .support = SUPPORT_ZERO},
    .univariate = &DISTRIBUTION,
    .draw = draw,
    .estimate = estimate,
};
