/* A number between 0 and 1, with shapes a = m precision and b = (1 - m) precision. With
 * u = log(x / m) and v = log((1 - x) / (1 - m)), and c as in the gamma:
 *     f = c(a) c(b) / c(a + b)  exp(a u + b v) / (x (1 - x)). */
#include <float.h>
#include <gsl/gsl_randist.h>
#include <math.h>

#include "base/special.h"
#include "base/tails.h"
#include "family/shared/hooks.h"
#include "family/shared/rowwise.h"

enum { MEAN, PRECISION };

/* What the density and its derivatives take from the parameters alone. */
typedef struct {
    double log_mean, log_complement, peak;
    double by_logit, by_precision;
    double information[3];
} Shapes;

/* The special functions of each case's mean, and of the precision. */
typedef struct {
    _Alignas(64) double log_mean[BLOCK_ROWS];
    double log_complement[BLOCK_ROWS];
    GammaPeaks a, b;
    GammaPeak both;
} Specials;

/* log p = -log(1 + q / p) is precise at both ends. */
static void log_shares(size_t count, const double *p, const double *q, double *logs) {
    _Alignas(64) double odds[BLOCK_ROWS] = {0};
    _Alignas(64) double remainders[BLOCK_ROWS];
    for (size_t i = 0; i < count; i++)
        odds[i] = q[i] / (p[i] > DBL_MIN ? p[i] : DBL_MIN);
    kernel->log1ps(count, odds, logs, remainders);
    for (size_t i = 0; i < count; i++)
        logs[i] *= -odds[i];
}

static void find_specials(const Cases *cases, Specials *out) {
    log_shares(cases->count, cases->centre, cases->complement, out->log_mean);
    log_shares(cases->count, cases->complement, cases->centre, out->log_complement);
    kernel->gamma_peaks(cases->count, cases->others[0], cases->centre, &out->a);
    kernel->gamma_peaks(cases->count, cases->others[0], cases->complement, &out->b);
    out->both = gamma_peak(cases->others[0]);
}

static Shapes shapes_at(const Cases *cases, const Specials *specials, size_t i) {
    double m = cases->centre[i], rest = cases->complement[i];
    GammaPeak a = gamma_peak_at(&specials->a, i), b = gamma_peak_at(&specials->b, i);
    GammaPeak both = specials->both;
    double rate = m * rest * cases->others[0]; /* of a, by the logit */
    return (Shapes){specials->log_mean[i],
                    specials->log_complement[i],
                    a.log + b.log - both.log,
                    a.slope - b.slope,
                    m * a.slope + rest * b.slope - both.slope,
                    {rate * rate * (a.curvature + b.curvature) + rate,
                     rate * (m * a.curvature - rest * b.curvature),
                     m * m * a.curvature + rest * rest * b.curvature - both.curvature}};
}

static void prepare(const Term *term, const double *params, double *constants) {
    (void)term;
    _Alignas(64) double mean[BLOCK_STEP] = {params[MEAN]};
    _Alignas(64) double complement[BLOCK_STEP] = {1 - params[MEAN]};
    Cases one = {BLOCK_STEP, .centre = mean, .complement = complement,
                 .others = params + PRECISION};
    Specials specials;
    find_specials(&one, &specials);
    *(Shapes *)constants = shapes_at(&one, &specials, 0);
}

static double encode(const double *row, double *features) {
    features[0] = log(row[0]);
    features[1] = log1p(-row[0]);
    return -features[0] - features[1];
}

/* The cases from `first` to `end` have the same mean. Writes their -(m u + (1 - m) v). As
 * m exp(u) + (1 - m) exp(v) = 1, that is also a sum of two deviances, which does not cancel. */
static void diverge(const Cases *cases, const Shapes *shapes, size_t first, size_t end,
                    double *out) {
    double m = cases->centre[first], rest = cases->complement[first];
    double log_mean = shapes->log_mean, log_complement = shapes->log_complement;
    for (size_t i = first; cases->others[0] > CANCELS_FROM && i < end; i++)
        out[i] = m * expm1_remainder(cases->features[0][i] - log_mean) +
                 rest * expm1_remainder(cases->features[1][i] - log_complement);
    if (cases->others[0] > CANCELS_FROM)
        return;
#pragma omp simd
    for (size_t i = first; i < end; i++)
        out[i] = m * (log_mean - cases->features[0][i]) +
                 rest * (log_complement - cases->features[1][i]);
}

/* Without covariates one run covers the block, and otherwise each case is a run. */
static size_t begin_run(const Cases *cases, size_t first, Specials *specials, Shapes *shapes,
                        double *divergences) {
    size_t end = cases->alike ? cases->count : first + 1;
    if (!cases->alike && first == 0)
        find_specials(cases, specials);
    *shapes = cases->alike ? *(const Shapes *)cases->constants : shapes_at(cases, specials, first);
    diverge(cases, shapes, first, end, divergences);
    return end;
}

static void log_densities(const Cases *cases, double *out) {
    double precision = cases->others[0];
    Specials specials;
    for (size_t first = 0, end = 0; first < cases->count; first = end) {
        Shapes shapes;
        end = begin_run(cases, first, &specials, &shapes, out);
#pragma omp simd
        for (size_t i = first; i < end; i++)
            out[i] = shapes.peak - precision * out[i];
    }
}

static void derivatives(const Cases *cases, Derivatives *out) {
    Specials specials;
    for (size_t first = 0, end = 0; first < cases->count; first = end) {
        Shapes shapes;
        end = begin_run(cases, first, &specials, &shapes, out->score[PRECISION]);
        double rate = cases->centre[first] * cases->complement[first] * cases->others[0];
        double origin = shapes.log_mean - shapes.log_complement - shapes.by_logit;
#pragma omp simd
        for (size_t i = first; i < end; i++) {
            out->score[MEAN][i] = rate * (cases->features[0][i] - cases->features[1][i] - origin);
            out->score[PRECISION][i] = shapes.by_precision - out->score[PRECISION][i];
            out->information[MEAN][MEAN][i] = shapes.information[0];
            out->information[PRECISION][MEAN][i] = shapes.information[1];
            out->information[PRECISION][PRECISION][i] = shapes.information[2];
        }
    }
}

static double log_tail(const double *params, double x, double size, bool upper) {
    (void)size;
    double precision = params[PRECISION];
    return log_beta_tail(params[MEAN] * precision, (1 - params[MEAN]) * precision, x, upper);
}

static double working(const double *row) {
    return link_apply(LINK_LOGIT, row[0]);
}

/* The variance of the logit is near 1/a + 1/b. */
static double variance(double m, const double *precision) {
    return link_slope(LINK_LOGIT, m) / *precision;
}

static void guess(double m, double logit_variance, double *precision) {
    *precision = keep_positive(variance(m, &logit_variance));
}

static void draw(const Term *term, const double *params, double size, Random *random, double *row) {
    (void)term;
    (void)size;
    double x = gsl_ran_beta(random, keep_positive(params[MEAN] * params[PRECISION]),
                            keep_positive((1 - params[MEAN]) * params[PRECISION]));
    row[0] = fmin(keep_positive(x), 1 - DBL_EPSILON / 2);
}

static const Univariate DISTRIBUTION = {&ROWWISE_STEPS,
                                        LINK_LOGIT,
                                        encode,
                                        log_densities,
                                        derivatives,
                                        log_tail,
                                        .working = working,
                                        .guess = guess,
                                        .variance = variance,
                                        .prepare = prepare,
                                        .is_linear = cases_are_moderate,
                                        .regression_cost = 1000};

const Family BETA = {
    .name = "beta",
    .summary = "a number between 0 and 1",
    .input = {.kind = INPUT_NUMBER, .support = SUPPORT_UNIT},
    .params = {{.name = "mean", .domain = DOMAIN_UNIT, .centre = true},
               {.name = "precision", .domain = DOMAIN_POSITIVE}},
    .prior = PRIOR_ROWS_ON("precision", PRECISION),
    .univariate = &DISTRIBUTION,
    .draw = draw,
};
