/* A waiting time:  f = rate exp(-rate x).
 * M-step:  rate = expected rows / expected time. A Gamma(shape, rate) prior adds shape - 1 rows,
 * and its rate to the time. The rate is also the spread: on a row of 0 the likelihood has no bound.
 */
#include <math.h>

#include "base/special.h"
#include "base/tails.h"
#include "family/shared/hooks.h"
#include "family/shared/rowwise.h"
#include "family/shared/working.h"
#include "model/prior.h"

enum { ROWS, TIME };

static const double SHORTEST_MEAN = 1e-6; /* as a share of the resolution */

/* The least time above 0. */
static double resolution_of(const EncodedTerm *encoded) {
    return exp(-((const Working *)encoded->own)->highest);
}

/* The rate, over the highest that is allowed. */
static double steepness(const EncodedTerm *encoded, const double *params) {
    double local[MAX_UNIVARIATE_PARAMS];
    univariate_at(encoded->term, params, NULL, local);
    return local[0] * resolution_of(encoded) * SHORTEST_MEAN;
}

static void constrain(const EncodedTerm *encoded, double *params,
                      double *scratch) { /* NOLINT(readability-non-const-parameter) */
    (void)scratch;
    if (steepness(encoded, params) > 1)
        *params = encoded->term->design ? *params - fmin(log(steepness(encoded, params)), 700)
                                        : 1 / (resolution_of(encoded) * SHORTEST_MEAN);
}

static bool collapsed(const EncodedTerm *encoded, const double *params, double rows,
                      double *scratch) { /* NOLINT(readability-non-const-parameter) */
    (void)rows;
    (void)scratch;
    return steepness(encoded, params) > 0.5;
}

/* The log rate has a flat prior over the range of the log times, so n rows of total time S have the
 * marginal likelihood (n - 1)! / S^n / range. Each time first gains what rounding to 0 would hide.
 */
static double occam(const EncodedTerm *encoded, const Mixture *mixture, const double *rows) {
    const Term *term = encoded->term;
    double log_range = log(fmax(((const Working *)encoded->own)->scale.range, 2));
    double sum = 0;
    bool bounded = true;
    for (size_t k = term->first; k < term_end(term, mixture->k); k++) {
        double steep = steepness(encoded, mixture_params(mixture, k, term));
        double n = fmax(rows[k], 1);
        double marginal = log_factorial(n - 1) - n * log(n * (1 + steep / SHORTEST_MEAN / 4)) -
                          log_range - (double)(term->size - 1) * (log_range + log(n) / 2);
        bounded &= mixture_holds(mixture, k, term->params);
        sum += rows[k] / n * marginal + rows[k] * (1 - fmin(steep, 1));
    }
    return bounded || prior_pseudo_exposure(term) > 0 ? NAN : sum;
}

static void bind(EncodedTerm *encoded) {
    linear_bind(encoded, 2);
    encoded->has_base = false;
    encoded->own = encoded->scoring ? NULL : working_new(encoded);
}

static double encode(const EncodedTerm *encoded, const double *row, EncodedRow out) {
    (void)encoded;
    out.features[0] = 1;
    out.features[BLOCK_ROWS] = row[0];
    return 0;
}

static void prepare(const EncodedTerm *encoded, const double *rate, double *constants) {
    (void)encoded;
    constants[ROWS] = link_apply(LINK_LOG, *rate);
    constants[TIME] = -*rate;
}

static void maximise(const EncodedTerm *encoded, const Update *update) {
    const double *stats = update->statistics.stats;
    double rows = stats[ROWS] + prior_pseudo_count(encoded->term, 0);
    if (rows > 0)
        *update->params = rows / (stats[TIME] + prior_pseudo_exposure(encoded->term));
    constrain(encoded, update->params, NULL);
}

static void gradient(const EncodedTerm *encoded, const Statistics *statistics, const double *rate,
                     double *slope) {
    (void)encoded;
    *slope = statistics->stats[ROWS] / *rate - statistics->stats[TIME];
}

static void draw(const Term *term, const double *rate, double size, Random *random, double *row) {
    (void)term;
    (void)size;
    row[0] = -log(random_uniform(random)) / *rate;
}

/* ---- Row by row */

static void case_log_densities(const Cases *cases, double *out) {
    EACH_CASE (i, cases)
        out[i] = cases->predictor[i] - cases->centre[i] * cases->features[0][i];
}

/* The mean of the expected and the observed information overshoots from neither side. */
static void derivatives(const Cases *cases, Derivatives *out) {
    EACH_CASE (i, cases) {
        out->score[0][i] = 1 - cases->centre[i] * cases->features[0][i];
        out->information[0][0][i] = 1 - out->score[0][i] / 2;
    }
}

static double log_tail(const double *rate, double x, double size, bool upper) {
    (void)size;
    return upper ? -*rate * x : log_complement(-*rate * x);
}

static double mean(const double *rate) {
    return 1 / *rate;
}

static double working(const double *row) {
    return -log(row[0]);
}

static const Univariate DISTRIBUTION = {&ROWWISE_STEPS, LINK_LOG, plain_encode, case_log_densities,
                                        derivatives,    log_tail, .mean = mean, .working = working};

const Family EXPONENTIAL = {
    .name = "exponential",
    .summary = "a waiting time, from 0",
    .input = {.kind = INPUT_NUMBER, .support = SUPPORT_NONNEGATIVE},
    .params = {{.name = "rate", .domain = DOMAIN_POSITIVE, .centre = true}},
    .prior = PRIOR_GAMMA_ON("rate", 0),
    .steps = {.bind = bind,
              .encode = encode,
              .prepare = prepare,
              .log_densities = linear_log_densities,
              .accumulate = linear_accumulate,
              .maximise = maximise,
              .gradient = gradient,
              .locate = working_locate,
              .guess = working_guess,
              .check = working_check,
              .constrain = constrain,
              .collapsed = collapsed,
              .occam = occam},
    .univariate = &DISTRIBUTION,
    .draw = draw,
};
