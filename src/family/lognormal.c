/* A positive number whose logarithm is normal. With z = (log x - meanlog) / sdlog:
 *     f = exp(-z^2 / 2) / (x sdlog sqrt(2 pi)). */
#include <gsl/gsl_randist.h>
#include <math.h>

#include "base/tails.h"
#include "family/shared/hooks.h"
#include "family/shared/rowwise.h"

enum { MEANLOG, SDLOG };

static void prepare(const Term *term, const double *params, double *peak) {
    (void)term;
    *peak = -log(sqrt(2 * M_PI) * params[SDLOG]);
}

static void log_densities(const Cases *cases, double *out) {
    double peak = cases->constants[0];
    double inverse = M_SQRT1_2 / cases->others[0];
    EACH_CASE (i, cases) {
        double distance = (cases->features[0][i] - cases->centre[i]) * inverse;
        out[i] = peak - distance * distance;
    }
}

/* With this information on sdlog, a step is Heron's for the root of the mean square. */
static void derivatives(const Cases *cases, Derivatives *out) {
    double inverse = 1 / cases->others[0];
    EACH_CASE (i, cases) {
        double z = (cases->features[0][i] - cases->centre[i]) * inverse;
        out->score[MEANLOG][i] = z * inverse;
        out->score[SDLOG][i] = (z * z - 1) * inverse;
        out->information[MEANLOG][MEANLOG][i] = inverse * inverse;
        out->information[SDLOG][SDLOG][i] = 2 * inverse * inverse;
    }
}

static double log_tail(const double *params, double x, double size, bool upper) {
    (void)size;
    return log_normal_tail((log(x) - params[MEANLOG]) / params[SDLOG], upper);
}

static double mean(const double *params) {
    return exp(params[MEANLOG] + params[SDLOG] * params[SDLOG] / 2);
}

static void guess(double centre, double variance, double *sdlog) {
    (void)centre;
    *sdlog = sqrt(variance);
}

static double variance(double centre, const double *sdlog) {
    (void)centre;
    return *sdlog * *sdlog;
}

/* Coefficients may stand before it. */
static double spread(const Term *term, const double *params, size_t column) {
    (void)column;
    return params[term->size - 1];
}

static void draw(const Term *term, const double *params, double size, Random *random, double *row) {
    (void)term;
    (void)size;
    row[0] = keep_positive(exp(params[MEANLOG] + gsl_ran_gaussian_ziggurat(random, params[SDLOG])));
}

static const Univariate DISTRIBUTION = {&ROWWISE_STEPS,    LINK_IDENTITY,
                                        logged_encode,     log_densities,
                                        derivatives,       log_tail,
                                        .mean = mean,      .working = logged_working,
                                        .guess = guess,    .variance = variance,
                                        .prepare = prepare};

const Family LOGNORMAL = {
    .name = "lognormal",
    .summary = "a positive number whose logarithm is normal",
    .input = {.kind = INPUT_NUMBER, .support = SUPPORT_POSITIVE},
    .params = {{.name = "meanlog", .domain = DOMAIN_REAL, .centre = true},
               {.name = "sdlog", .domain = DOMAIN_POSITIVE}},
    .prior = PRIOR_ROWS_ON("sdlog", SDLOG),
    .univariate = &DISTRIBUTION,
    .spread = spread,
    .draw = draw,
};
