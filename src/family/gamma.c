/* A positive number with mean m and variance m^2 / shape. With u = log(x / m):
 *     f = c(shape) exp(-shape (exp(u) - 1 - u)) / x,
 * in which nothing cancels however large the shape is. */
#include <gsl/gsl_randist.h>
#include <math.h>

#include "base/special.h"
#include "base/tails.h"
#include "family/shared/hooks.h"
#include "family/shared/rowwise.h"
#include "kernel/kernel.h"

enum { MEAN, SHAPE };
enum { PEAK, PEAK_SLOPE, PEAK_CURVATURE }; /* log c, and its derivatives */

static void prepare(const Term *term, const double *params, double *constants) {
    (void)term;
    GammaPeak peak = gamma_peak(params[SHAPE]);
    constants[PEAK] = peak.log;
    constants[PEAK_SLOPE] = peak.slope;
    constants[PEAK_CURVATURE] = peak.curvature;
}

static double encode(const double *row, double *features) {
    features[1] = row[0];
    return logged_encode(row, features);
}

/* At a moderate shape, x / m serves for exp(u). */
static void deviate(const Cases *cases, Deviances *at) {
    if (!cases_are_moderate(cases)) {
        kernel->deviances(cases->count, 1, cases->features[0], cases->predictor, at);
        return;
    }
    double inverse = 1 / cases->centre[0];
    double log_mean = cases->predictor[0];
    EACH_CASE (i, cases) {
        double u = at->gap[i] = cases->features[0][i] - log_mean;
        at->deviance[i] = cases->features[1][i] * inverse - 1 - u;
    }
}

static void log_densities(const Cases *cases, double *out) {
    Deviances at;
    double shape = cases->others[0];
    double peak = cases->constants[PEAK];
    deviate(cases, &at);
    EACH_CASE (i, cases)
        out[i] = peak - shape * at.deviance[i];
}

/* The mean of the expected and the observed information overshoots from neither side. */
static void derivatives(const Cases *cases, Derivatives *out) {
    Deviances at;
    double shape = cases->others[0];
    double slope = cases->constants[PEAK_SLOPE];
    double curvature = cases->constants[PEAK_CURVATURE];
    deviate(cases, &at);
    EACH_CASE (i, cases) {
        double score = out->score[MEAN][i] = shape * (at.deviance[i] + at.gap[i]);
        out->score[SHAPE][i] = slope - at.deviance[i];
        out->information[MEAN][MEAN][i] = shape + score / 2;
        out->information[SHAPE][SHAPE][i] = curvature;
    }
}

static double log_tail(const double *params, double x, double size, bool upper) {
    (void)size;
    return log_gamma_tail(params[SHAPE], x / params[MEAN] * params[SHAPE], upper);
}

static void guess(double centre, double variance, double *shape) {
    (void)centre;
    *shape = 1 / variance;
}

static double variance(double centre, const double *shape) {
    (void)centre;
    return 1 / *shape;
}

static void draw(const Term *term, const double *params, double size, Random *random, double *row) {
    (void)term;
    (void)size;
    row[0] = keep_positive(gsl_ran_gamma(random, params[SHAPE], 1) / params[SHAPE] * params[MEAN]);
}

static const Univariate DISTRIBUTION = {&ROWWISE_STEPS,
                                        LINK_LOG,
                                        encode,
                                        log_densities,
                                        derivatives,
                                        log_tail,
                                        .working = logged_working,
                                        .guess = guess,
                                        .variance = variance,
                                        .prepare = prepare,
                                        .is_linear = cases_are_moderate};

const Family GAMMA = {
    .name = "gamma",
    .summary = "a positive number, skewed to the right",
    .input = {.kind = INPUT_NUMBER, .support = SUPPORT_POSITIVE},
    .params = {{.name = "mean", .domain = DOMAIN_POSITIVE, .centre = true},
               {.name = "shape", .domain = DOMAIN_POSITIVE}},
    .prior = PRIOR_ROWS_ON("shape", SHAPE),
    .univariate = &DISTRIBUTION,
    .draw = draw,
};
