/* x events in an exposure t:  f = (rate t)^x exp(-rate t) / x!.
 * M-step:  rate = expected events / expected exposure. A Gamma(shape, rate) prior adds shape - 1
 * events, and its rate to the exposure. */
#include <math.h>

#include "base/special.h"
#include "family/shared/hooks.h"
#include "model/estep.h"
#include "model/prior.h"

enum { EVENTS, EXPOSURE };

static void bind(Encoded *encoded) {
    linear_bind(encoded, 2);
    encoded->largest_size = column_largest(encoded->data, EXPOSURE);
}

static double encode(const Encoded *encoded, const double *row, EncodedRow out) {
    (void)encoded;
    out.features[0] = row[EVENTS];
    out.features[BLOCK_ROWS] = row[EXPOSURE];
    double base = row[EVENTS] * log_or_zero(row[EXPOSURE]) - log_factorial(row[EVENTS]);
    return fabs(base) > HUGE_TERM || row[EVENTS] > HUGE_TERM / 10 ? HUGE_ROW : base;
}

static void prepare(const Encoded *encoded, const double *rate, double *constants) {
    (void)encoded;
    constants[EVENTS] = log_or_zero(*rate);
    constants[EXPOSURE] = -*rate;
}

static double exact_log_density(const Encoded *encoded, const double *rate, const double *row) {
    (void)encoded;
    return log_poisson(row[EVENTS], *rate * row[EXPOSURE]);
}

static void maximise(const Encoded *encoded, const Statistics *statistics, Mixture *mixture,
                     size_t k) {
    const double *stats = stats_of(encoded, statistics, k);
    double events = stats[EVENTS] + prior_pseudo_count(encoded->model, 0);
    double exposure = stats[EXPOSURE] + prior_pseudo_exposure(encoded->model);
    if (exposure > 0 && !mixture_holds(mixture, k, 1))
        *mixture_params(mixture, k) = events / exposure;
}

static void gradient(const Encoded *encoded, const Statistics *statistics, const Mixture *mixture,
                     size_t k, double *slope) {
    const double *stats = stats_of(encoded, statistics, k);
    *slope = ratio_or_zero(stats[EVENTS], *mixture_params(mixture, k)) - stats[EXPOSURE];
}

/* The root gives a rate the same variance, 1 / (4 exposure), everywhere. */
static void locate(const Encoded *encoded, const double *row, double *coordinates) {
    coordinates[0] = 2 * sqrt(row[EVENTS] * (encoded->largest_size / row[EXPOSURE]));
}

static double parameter_at(const Encoded *encoded, double coordinate) {
    return coordinate * coordinate / (4 * encoded->largest_size);
}

static void draw(const Model *model, const double *rate, double size, Random *random, double *row) {
    (void)model;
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

const Family POISSON = {
    .name = "poisson",
    .summary = "a count, with an optional exposure",
    .input = {.kind = INPUT_NUMBER, .whole = true, .nonnegative = true, .exposure = true},
    .params = {{.name = "rate", .domain = DOMAIN_NONNEGATIVE}},
    .prior = PRIOR_GAMMA_ON("rate"),
    .bind = bind,
    .encode = encode,
    .prepare = prepare,
    .log_densities = linear_log_densities,
    .accumulate = linear_accumulate,
    .exact_log_density = exact_log_density,
    .maximise = maximise,
    .gradient = gradient,
    .locate = locate,
    .parameter_at = parameter_at,
    .draw = draw,
    .estimate = estimate,
    .count_names = {"events", "exposure"},
    .count = count,
};
