/* A count x with mean m and variance m + d m^2, where d is the dispersion:
 *     f = (1)(1 + d)...(1 + (x - 1) d)  m^x  (1 + d m)^-(x + 1/d) / x!,
 * which at d = 0 is the Poisson.
 * M-step:  m is the weighted mean, and d then climbs to its maximum. Both need only the weighted
 * histogram of the counts. A Gamma prior on m makes its equation a quadratic.
 * With an exposure t the mean is m t, and the fit goes row by row. */
#include <gsl/gsl_randist.h>
#include <math.h>

#include "base/climb.h"
#include "base/special.h"
#include "family/shared/hooks.h"
#include "family/shared/overdispersed.h"
#include "family/shared/rising.h"
#include "model/prior.h"

enum { MEAN, DISPERSION };

static const double MAX_DISPERSION = 1e30;

static void bind(EncodedTerm *encoded) {
    Ranks *ranks = encoded->own = ranks_of_column(encoded->data, 0);
    lookup_bind(encoded, 1, ranks->count);
    encoded->component_cost = rising_cost(ranks);
    encoded->n_scratch = encoded->n_stats;
    encoded->n_coordinates = 1;
    encoded->has_base = true;
}

static double encode(const EncodedTerm *encoded, const double *row, EncodedRow out) {
    out.codes[0] = ranks_find(encoded->own, row[0]);
    /* The table rounds each factor on its own, so its errors do not pile up as x log m would. Rows
     * to be scored may have an exposure, although the fitted ones had none. */
    return row[0] > 2 * HUGE_TERM || row[1] != 1 ? HUGE_ROW : -log_factorial(row[0]);
}

static void prepare(const EncodedTerm *encoded, const double *params, double *table) {
    double mean = params[MEAN];
    double excess = params[DISPERSION] * mean;
    double log_at_zero = -mean * (excess > 0 ? log1p(excess) / excess : 1);
    /* With m / (1 + d m) multiplied into each factor, the table is one rising product. */
    rising_logs(encoded->own, mean / (1 + excess), excess / (1 + excess), log_at_zero, table);
}

static double exact_log_density(const EncodedTerm *encoded, const double *params,
                                const double *row) {
    (void)encoded;
    return log_negbinomial(row[0], params[MEAN] * row[1], params[DISPERSION]);
}

/* What Q knows of one component. */
typedef struct {
    const Ranks *ranks;
    const double *tails;
    double rows, events, mean;
} Counts;

static Counts counts_of(const EncodedTerm *encoded, const Statistics *statistics, double mean) {
    double events = rising_tails(encoded->own, statistics->stats, statistics->scratch);
    return (Counts){encoded->own, statistics->scratch, statistics->rows, events, mean};
}

/* Two forms of one derivative: the first cancels at small d m, and the second at large. */
static double dispersion_slope(double d, const void *context) {
    const Counts *counts = context;
    double mean = counts->mean;
    double y = d * mean;
    RisingSlopes rising = rising_slopes(counts->ranks, counts->tails, 1, d);
    double surplus = (counts->events - counts->rows * mean) / (1 + y);
    if (y > 1)
        return (counts->rows * log1p(y) / d - rising.by_a + surplus) / d;
    return rising.by_step - mean * (surplus + counts->rows * mean * log1p_remainder(y));
}

/* The positive root of  rate d m^2 + (rows + rate - (shape - 1) d) m = events + shape - 1. */
static double best_mean(const Term *term, const Counts *counts, double d) {
    double extra = prior_pseudo_count(term, 0);
    double a = prior_pseudo_exposure(term) * d;
    double b = counts->rows + prior_pseudo_exposure(term) - extra * d;
    double c = counts->events + extra;
    double root = hypot(b, 2 * sqrt(a * c));
    double mean = b > 0 ? 2 * c / (b + root) : (root - b) / (2 * a);
    return isfinite(mean) ? mean : counts->mean;
}

static void maximise(const EncodedTerm *encoded, const Update *update) {
    double *params = update->params;
    Counts counts = counts_of(encoded, &update->statistics, params[MEAN]);
    if (!update_holds(update, MEAN))
        params[MEAN] = counts.mean = best_mean(encoded->term, &counts, params[DISPERSION]);
    if (update_holds(update, DISPERSION))
        return;
    double small = 1e-3 / (1 + counts.mean);
    params[DISPERSION] = counts.mean > 0 ? climb(dispersion_slope, &counts, params[DISPERSION],
                                                 small, MAX_DISPERSION)
                                         : 0;
}

static void gradient(const EncodedTerm *encoded, const Statistics *statistics, const double *params,
                     double *slopes) {
    Counts counts = counts_of(encoded, statistics, params[MEAN]);
    slopes[MEAN] = (ratio_or_zero(counts.events, counts.mean) - counts.rows) /
                   (1 + params[DISPERSION] * counts.mean);
    slopes[DISPERSION] = dispersion_slope(params[DISPERSION], &counts);
}

static void guess(const EncodedTerm *encoded, double *params) {
    (void)encoded;
    params[MEAN] = params[DISPERSION] = 1;
}

/* The transform that evens out the variance at a moderate dispersion of 1/4. */
static void locate(const EncodedTerm *encoded, const double *row, double *coordinates) {
    (void)encoded;
    coordinates[0] = asinh(sqrt(row[0] / 4));
}

static void draw(const Term *term, const double *params, double size, Random *random, double *row) {
    (void)term;
    double d = params[DISPERSION];
    double factor = d < NO_DISPERSION ? 1 : gsl_ran_gamma(random, 1 / d, d);
    row[0] = random_poisson(random, params[MEAN] * size * factor);
    row[1] = size;
}

static double estimate(const double *params, const double *row) {
    double d = params[DISPERSION];
    return params[MEAN] * (1 + d * row[0]) / (1 + d * params[MEAN] * row[1]);
}

const Family NEGBINOMIAL = {
    .name = "negbinomial",
    .summary = "an overdispersed count, with an optional exposure",
    .input = {.kind = INPUT_NUMBER,
              .whole = true,
              .support = SUPPORT_NONNEGATIVE,
              .exposure = true},
    .params = {{.name = "mean", .domain = DOMAIN_NONNEGATIVE, .centre = true},
               {.name = "dispersion", .domain = DOMAIN_NONNEGATIVE}},
    .prior = PRIOR_GAMMA_ON("mean", 0),
    .in_format_1 = true,
    .steps = {.lacks_exposure = true,
              .bind = bind,
              .encode = encode,
              .prepare = prepare,
              .log_densities = lookup_log_densities,
              .accumulate = lookup_accumulate,
              .exact_log_density = exact_log_density,
              .maximise = maximise,
              .gradient = gradient,
              .guess = guess,
              .locate = locate},
    .univariate = &NEGBINOMIAL_DISTRIBUTION,
    .draw = draw,
    .estimate = estimate,
};
