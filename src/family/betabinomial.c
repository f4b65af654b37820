/* s successes and f failures in n trials, whose chance varies from row to row about p. With
 * t = rho / (1 - rho), and [a]_v for the rising product a (a + t) ... (a + (v - 1) t):
 *     f = C(n, s) [p]_s [1 - p]_f / [1]_n,
 * which at rho = 0 is the binomial.
 * M-step:  p and rho climb to their maxima in turn, on the weighted histograms of s, f and n. A
 * Beta(A,B) prior on p adds its slope. */
#include <float.h>
#include <math.h>

#include "base/climb.h"
#include "base/special.h"
#include "family/shared/hooks.h"
#include "family/shared/overdispersed.h"
#include "family/shared/rising.h"
#include "model/prior.h"

enum { P, RHO };
enum { MAX_TURNS = 20 };
enum { SUCCESSES, FAILURES, TRIALS, N_TABLES };

static void bind(EncodedTerm *encoded) {
    Ranks *ranks = encoded->own = ranks_new(encoded->data);
    lookup_bind(encoded, N_TABLES, N_TABLES * ranks->count);
    encoded->component_cost = N_TABLES * rising_cost(ranks);
    encoded->n_scratch = encoded->n_stats;
    encoded->n_coordinates = 1;
    encoded->has_base = true;
    encoded->largest_size = ranks->values[ranks->count - 1];
}

static double encode(const EncodedTerm *encoded, const double *row, EncodedRow out) {
    const Ranks *ranks = encoded->own;
    double counts[N_TABLES] = {row[0], row[1] - row[0], row[1]};
    for (size_t i = 0; i < N_TABLES; i++)
        out.codes[i * BLOCK_ROWS] = (uint32_t)(i * ranks->count) + ranks_find(ranks, counts[i]);
    /* The three tables cancel at about n log n, however few the successes. */
    return row[1] > HUGE_TERM / 5 ? HUGE_ROW : log_choose(row[1], row[0]);
}

static void prepare(const EncodedTerm *encoded, const double *params, double *tables) {
    const Ranks *ranks = encoded->own;
    double firsts[N_TABLES] = {params[P], 1 - params[P], 1};
    for (size_t i = 0; i < N_TABLES; i++)
        rising_logs(ranks, firsts[i], rho_step(params[RHO]), 0, tables + i * ranks->count);
    for (size_t i = TRIALS * ranks->count; i < encoded->n_constants; i++)
        tables[i] = -tables[i];
}

static double exact_log_density(const EncodedTerm *encoded, const double *params,
                                const double *row) {
    (void)encoded;
    return log_betabinomial(row[0], row[1] - row[0], params[P], rho_step(params[RHO]));
}

/* What Q knows of one component. */
typedef struct {
    const EncodedTerm *encoded;
    const double *tails;
    double totals[N_TABLES];
    double p, step;
} Trials;

static Trials trials_of(const EncodedTerm *encoded, const Statistics *statistics,
                        const double *params) {
    const Ranks *ranks = encoded->own;
    Trials trials = {encoded, statistics->scratch, {0}, params[P], rho_step(params[RHO])};
    for (size_t i = 0, at = 0; i < N_TABLES; i++, at += ranks->count)
        trials.totals[i] = rising_tails(ranks, statistics->stats + at, statistics->scratch + at);
    return trials;
}

static RisingSlopes slopes_of(const Trials *trials, size_t table, double a, double step) {
    const Ranks *ranks = trials->encoded->own;
    return rising_slopes(ranks, trials->tails + table * ranks->count, a, step);
}

static double p_slope(const Trials *trials, double p) {
    return slopes_of(trials, SUCCESSES, p, trials->step).by_a -
           slopes_of(trials, FAILURES, 1 - p, trials->step).by_a;
}

/* With the prior, and times p (1 - p), which makes it nearly a straight line. */
static double scaled_p_slope(double p, const void *context) {
    const Trials *trials = context;
    const Term *term = trials->encoded->term;
    p = fmin(fmax(p, 1e-290), 1 - DBL_EPSILON / 2);
    return p * (1 - p) * p_slope(trials, p) + (1 - p) * prior_pseudo_count(term, 0) -
           p * prior_pseudo_count(term, 1);
}

/* Two forms of one derivative: the first cancels at small steps, and the second at large. */
static double step_slope(double step, const void *context) {
    const Trials *trials = context;
    double p = trials->p;
    RisingSlopes s = slopes_of(trials, SUCCESSES, p, step);
    RisingSlopes f = slopes_of(trials, FAILURES, 1 - p, step);
    RisingSlopes n = slopes_of(trials, TRIALS, 1, step);
    if (step * (trials->encoded->largest_size - 1) > 100)
        return (n.by_a - p * s.by_a - (1 - p) * f.by_a) / step;
    return s.by_step + f.by_step - n.by_step;
}

static double best_p(const Trials *trials) {
    const Term *term = trials->encoded->term;
    double s = trials->totals[SUCCESSES] + prior_pseudo_count(term, 0);
    double f = trials->totals[FAILURES] + prior_pseudo_count(term, 1);
    if (s + f == 0)
        return trials->p;
    if (s == 0 || f == 0 || trials->step == 0)
        return s / (s + f);
    return climb(scaled_p_slope, trials, trials->p, 1e-3 * s / (s + f), 1);
}

static double best_step(const Trials *trials) {
    double largest = trials->encoded->largest_size;
    if (trials->p == 0 || trials->p == 1 || largest == 1)
        return 0; /* any rho fits alike */
    return climb(step_slope, trials, trials->step, 1e-3 / largest, MAX_STEP);
}

static void maximise(const EncodedTerm *encoded, const Update *update) {
    double *params = update->params;
    Trials trials = trials_of(encoded, &update->statistics, params);
    for (int turn = 0; turn < MAX_TURNS; turn++) {
        double before = trials.step;
        if (!update_holds(update, P))
            params[P] = trials.p = best_p(&trials);
        if (update_holds(update, RHO))
            return;
        trials.step = best_step(&trials);
        params[RHO] = trials.step < MAX_STEP ? trials.step / (1 + trials.step) : 1;
        if (fabs(trials.step - before) <= 1e-4 * before)
            return; /* p hardly depends on rho */
    }
}

static void gradient(const EncodedTerm *encoded, const Statistics *statistics, const double *params,
                     double *slopes) {
    Trials trials = trials_of(encoded, statistics, params);
    slopes[P] = p_slope(&trials, trials.p);
    slopes[RHO] = step_slope(trials.step, &trials) * (1 + trials.step) * (1 + trials.step);
}

static void guess(const EncodedTerm *encoded, double *params) {
    (void)encoded;
    params[P] = 0.5;
    params[RHO] = 0.1;
}

static void draw(const Term *term, const double *params, double size, Random *random, double *row) {
    (void)term;
    double p = overdispersed_chance(random, params[P], rho_step(params[RHO]));
    row[0] = random_binomial(random, size, p);
    row[1] = size;
}

static double estimate(const double *params, const double *row) {
    double step = rho_step(params[RHO]);
    return (params[P] + step * row[0]) / (1 + step * row[1]);
}

const Family BETABINOMIAL = {
    .name = "betabinomial",
    .summary = "overdispersed successes in a number of trials",
    .input = {.kind = INPUT_TRIALS, .whole = true, .support = SUPPORT_NONNEGATIVE, .sized = true},
    .params = {{.name = "p", .domain = DOMAIN_UNIT, .centre = true},
               {.name = "rho", .domain = DOMAIN_UNIT}},
    .prior = PRIOR_BETA_ON("p", 0),
    .in_format_1 = true,
    .steps = {.bind = bind,
              .encode = encode,
              .prepare = prepare,
              .log_densities = lookup_log_densities,
              .accumulate = lookup_accumulate,
              .exact_log_density = exact_log_density,
              .maximise = maximise,
              .gradient = gradient,
              .guess = guess,
              .locate = trials_locate,
              .capacity = trials_capacity},
    .univariate = &BETABINOMIAL_DISTRIBUTION,
    .draw = draw,
    .estimate = estimate,
    .count_names = {"successes", "failures"},
    .count = trials_count,
};
