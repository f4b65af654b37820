/* A lifetime that outlasts x with chance exp(-(x / scale)^shape). With u = shape log(x / scale):
 *     f = shape exp(u - exp(u)) / x.
 * A survivor's chance is the factor exp(-exp(u)) alone. */
#include <gsl/gsl_math.h>
#include <math.h>

#include "base/special.h"
#include "base/tails.h"
#include "family/shared/hooks.h"
#include "family/shared/rowwise.h"
#include "kernel/kernel.h"

enum { SCALE, SHAPE };

/* The variance of u, and the mean of u^2 exp(u). */
#define VARIANCE (M_PI * M_PI / 6)
#define SECOND_MOMENT (VARIANCE + M_EULER * M_EULER - 2 * M_EULER)

static void prepare(const Term *term, const double *params, double *peak) {
    (void)term;
    *peak = log(params[SHAPE]) - 1;
}

static void log_densities(const Cases *cases, double *out) {
    Deviances at;
    double peak = cases->constants[0];
    kernel->deviances(cases->count, cases->others[0], cases->features[0], cases->predictor, &at);
    EACH_CASE (i, cases)
        out[i] = peak - at.deviance[i] - cases->features[1][i] * (peak + 1 + at.gap[i]);
}

/* The mean of the expected and the observed information overshoots from neither side. With a cross
 * term, the scale would be moved to suit a step of the shape that the floor may then take back. */
static void derivatives(const Cases *cases, Derivatives *out) {
    Deviances at;
    double shape = cases->others[0];
    double inverse = 1 / shape;
    kernel->deviances(cases->count, shape, cases->features[0], cases->predictor, &at);
    EACH_CASE (i, cases) {
        double u = at.gap[i];
        double excess = at.deviance[i] + u; /* exp(u) - 1 */
        double survivor = cases->features[1][i];
        out->score[SCALE][i] = shape * (excess + survivor);
        out->score[SHAPE][i] = (1 - survivor - u * (excess + survivor)) * inverse;
        out->information[SCALE][SCALE][i] = (2 + excess) * (shape * shape / 2);
        out->information[SHAPE][SHAPE][i] =
            (2 + SECOND_MOMENT + u * u * (1 + excess)) * (inverse * inverse / 2);
    }
}

static double log_tail(const double *params, double x, double size, bool upper) {
    (void)size;
    double u = params[SHAPE] * (log(x) - log(params[SCALE]));
    return upper ? -exp(u) : u < -40 ? u : log_complement(-exp(u));
}

static double mean(const double *params) {
    return params[SCALE] * exp(log_factorial(1 / params[SHAPE]));
}

static void guess(double centre, double variance, double *shape) {
    (void)centre;
    *shape = sqrt(VARIANCE / variance);
}

static double variance(double centre, const double *shape) {
    (void)centre;
    return VARIANCE / (*shape * *shape);
}

static void draw(const Term *term, const double *params, double size, Random *random, double *row) {
    (void)term;
    (void)size;
    row[0] = keep_positive(params[SCALE] * pow(-log(random_uniform(random)), 1 / params[SHAPE]));
}

static const Univariate DISTRIBUTION = {&ROWWISE_STEPS,     LINK_LOG,
                                        logged_encode,      log_densities,
                                        derivatives,        log_tail,
                                        .mean = mean,       .working = logged_working,
                                        .guess = guess,     .variance = variance,
                                        .prepare = prepare, .takes_survivors = true};

const Family WEIBULL = {
    .name = "weibull",
    .summary = "a lifetime, above 0",
    .input = {.kind = INPUT_NUMBER, .support = SUPPORT_POSITIVE},
    .params = {{.name = "scale", .domain = DOMAIN_POSITIVE, .centre = true},
               {.name = "shape", .domain = DOMAIN_POSITIVE}},
    .prior = PRIOR_ROWS_ON("shape", SHAPE),
    .univariate = &DISTRIBUTION,
    .draw = draw,
};
