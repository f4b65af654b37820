/* x events in an exposure t:  f = (rate t)^x exp(-rate t) / x!.
 * M-step:  rate = expected events / expected exposure. A Gamma(shape, rate) prior adds shape - 1
 * events, and its rate to the exposure. */
#include <math.h>

#include "base/special.h"
#include "base/tails.h"
#include "family/shared/hooks.h"
#include "family/shared/rowwise.h"
#include "model/estep.h"
#include "model/prior.h"

enum { EVENTS, EXPOSURE };

static void bind(EncodedTerm *encoded) {
    linear_bind(encoded, 2);
    encoded->largest_size = column_largest(encoded->data, EXPOSURE);
}

static double encode(const EncodedTerm *encoded, const double *row, EncodedRow out) {
    (void)encoded;
    out.features[0] = row[EVENTS];
    out.features[BLOCK_ROWS] = row[EXPOSURE];
    double base = row[EVENTS] * log_or_zero(row[EXPOSURE]) - log_factorial(row[EVENTS]);
    return fabs(base) > HUGE_TERM || row[EVENTS] > HUGE_TERM / 10 ? HUGE_ROW : base;
}

static void prepare(const EncodedTerm *encoded, const double *rate, double *constants) {
    (void)encoded;
    constants[EVENTS] = log_or_zero(*rate);
    constants[EXPOSURE] = -*rate;
}

static double exact_log_density(const EncodedTerm *encoded, const double *rate, const double *row) {
    (void)encoded;
    return log_poisson(row[EVENTS], *rate * row[EXPOSURE]);
}

static void maximise(const EncodedTerm *encoded, const Update *update) {
    const double *stats = update->statistics.stats;
    double events = stats[EVENTS] + prior_pseudo_count(encoded->term, 0);
    double exposure = stats[EXPOSURE] + prior_pseudo_exposure(encoded->term);
    if (exposure > 0)
        *update->params = events / exposure;
}

static void gradient(const EncodedTerm *encoded, const Statistics *statistics, const double *params,
                     double *slope) {
    (void)encoded;
    const double *stats = statistics->stats;
    *slope = ratio_or_zero(stats[EVENTS], *params) - stats[EXPOSURE];
}

/* The root gives a rate the same variance, 1 / (4 exposure), everywhere. */
static void locate(const EncodedTerm *encoded, const double *row, double *coordinates) {
    coordinates[0] = 2 * sqrt(row[EVENTS] * (encoded->largest_size / row[EXPOSURE]));
}

static double parameter_at(const EncodedTerm *encoded, double coordinate) {
    return coordinate * coordinate / (4 * encoded->largest_size);
}

static void draw(const Term *term, const double *rate, double size, Random *random, double *row) {
    (void)term;
    row[EVENTS] = random_poisson(random, *rate * size);
    row[EXPOSURE] = size;
}

static double estimate(const double *rate, const double *row) {
    (void)row;
    return *rate;
}

static void count(const double *row, double counts[2]) {
    counts[EVENTS] = row[EVENTS];
    counts[EXPOSURE] = row[EXPOSURE];
}

/* ---- Row by row */

static void case_log_densities(const Cases *cases, double *out) {
    EACH_CASE (i, cases)
        out[i] = cases->features[EVENTS][i] * cases->predictor[i] -
                 cases->features[EXPOSURE][i] * cases->centre[i];
}

static void derivatives(const Cases *cases, Derivatives *out) {
    EACH_CASE (i, cases) {
        out->information[0][0][i] = cases->features[EXPOSURE][i] * cases->centre[i];
        out->score[0][i] = cases->features[EVENTS][i] - out->information[0][0][i];
    }
}

/* There are more than x events if the wait for x + 1 of them is over. */
static double log_tail(const double *rate, double x, double exposure, bool upper) {
    return log_gamma_tail(x + 1, *rate * exposure, !upper);
}

static const Univariate DISTRIBUTION = {&ROWWISE_STEPS,           LINK_LOG,    events_encode,
                                        case_log_densities,       derivatives, log_tail,
                                        .working = events_working};

const Family POISSON = {
    .name = "poisson",
    .summary = "a count, with an optional exposure",
    .input = {.kind = INPUT_NUMBER,
              .whole = true,
              .support = SUPPORT_NONNEGATIVE,
              .exposure = true},
    .params = {{.name = "rate", .domain = DOMAIN_NONNEGATIVE, .centre = true}},
    .prior = PRIOR_GAMMA_ON("rate", 0),
    .in_format_1 = true,
    .steps = {.bind = bind,
              .encode = encode,
              .prepare = prepare,
              .log_densities = linear_log_densities,
              .accumulate = linear_accumulate,
              .exact_log_density = exact_log_density,
              .maximise = maximise,
              .gradient = gradient,
              .locate = locate,
              .parameter_at = parameter_at},
    .univariate = &DISTRIBUTION,
    .draw = draw,
    .estimate = estimate,
    .count_names = {"events", "exposure"},
    .count = count,
};
