/* s successes in n trials:  f = C(n, s) p^s (1 - p)^(n - s).
 * M-step:  p = expected successes / expected trials. A Beta(A,B) prior adds A - 1 successes and
 * B - 1 failures. */
#include <math.h>

#include "base/special.h"
#include "base/tails.h"
#include "family/shared/hooks.h"
#include "family/shared/rowwise.h"
#include "kernel/kernel.h"
#include "model/estep.h"
#include "model/prior.h"

enum { SUCCESSES, FAILURES };

static void bind(EncodedTerm *encoded) {
    linear_bind(encoded, 2);
    encoded->largest_size = column_largest(encoded->data, 1);
}

static double encode(const EncodedTerm *encoded, const double *row, EncodedRow out) {
    (void)encoded;
    out.features[0] = row[0];
    out.features[BLOCK_ROWS] = row[1] - row[0];
    double base = log_choose(row[1], row[0]);
    return base > HUGE_TERM ? HUGE_ROW : base;
}

static void prepare(const EncodedTerm *encoded, const double *p, double *constants) {
    (void)encoded;
    constants[SUCCESSES] = log_or_zero(*p);
    constants[FAILURES] = *p < 1 ? log1p(-*p) : LOG_ZERO;
}

static double exact_log_density(const EncodedTerm *encoded, const double *p, const double *row) {
    (void)encoded;
    return log_binomial(row[0], row[1] - row[0], *p, 1 - *p);
}

static void maximise(const EncodedTerm *encoded, const Update *update) {
    const double *stats = update->statistics.stats;
    double successes = stats[SUCCESSES] + prior_pseudo_count(encoded->term, 0);
    double failures = stats[FAILURES] + prior_pseudo_count(encoded->term, 1);
    if (successes + failures > 0)
        *update->params = successes / (successes + failures);
}

static void gradient(const EncodedTerm *encoded, const Statistics *statistics, const double *params,
                     double *slope) {
    (void)encoded;
    const double *stats = statistics->stats;
    double p = *params;
    *slope = ratio_or_zero(stats[SUCCESSES], p) - ratio_or_zero(stats[FAILURES], 1 - p);
}

static double parameter_at(const EncodedTerm *encoded, double coordinate) {
    double root = sin(coordinate / (2 * sqrt(encoded->largest_size)));
    return root * root;
}

static void draw(const Term *term, const double *p, double size, Random *random, double *row) {
    (void)term;
    row[0] = random_binomial(random, size, *p);
    row[1] = size;
}

static double estimate(const double *p, const double *row) {
    (void)row;
    return *p;
}

/* ---- Row by row */

static void case_log_densities(const Cases *cases, double *out) {
    double log_q[BLOCK_ROWS];
    kernel->logs(&(Factors){0, 1, cases->count, cases->centre}, out);
    kernel->logs(&(Factors){0, 1, cases->count, cases->complement}, log_q);
    EACH_CASE (i, cases)
        out[i] = cases->features[SUCCESSES][i] * out[i] + cases->features[FAILURES][i] * log_q[i];
}

static void derivatives(const Cases *cases, Derivatives *out) {
    EACH_CASE (i, cases) {
        double s = cases->features[SUCCESSES][i];
        double f = cases->features[FAILURES][i];
        out->score[0][i] = s * cases->complement[i] - f * cases->centre[i];
        out->information[0][0][i] = (s + f) * cases->centre[i] * cases->complement[i];
    }
}

/* There are more than x successes if the x + 1-th smallest of n uniform numbers is below p. */
static double log_tail(const double *p, double x, double trials, bool upper) {
    return log_beta_tail(x + 1, trials - x, *p, !upper);
}

static const Univariate DISTRIBUTION = {&ROWWISE_STEPS,           LINK_LOGIT,  trials_encode,
                                        case_log_densities,       derivatives, log_tail,
                                        .working = trials_working};

const Family BINOMIAL = {
    .name = "binomial",
    .summary = "successes in a number of trials",
    .input = {.kind = INPUT_TRIALS, .whole = true, .support = SUPPORT_NONNEGATIVE, .sized = true},
    .params = {{.name = "p", .domain = DOMAIN_UNIT, .centre = true}},
    .prior = PRIOR_BETA_ON("p", 0),
    .in_format_1 = true,
    .steps = {.bind = bind,
              .encode = encode,
              .prepare = prepare,
              .log_densities = linear_log_densities,
              .accumulate = linear_accumulate,
              .exact_log_density = exact_log_density,
              .maximise = maximise,
              .gradient = gradient,
              .locate = trials_locate,
              .capacity = trials_capacity,
              .parameter_at = parameter_at},
    .univariate = &DISTRIBUTION,
    .draw = draw,
    .estimate = estimate,
    .count_names = {"successes", "failures"},
    .count = trials_count,
};
