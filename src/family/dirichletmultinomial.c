/* Counts x_j over the columns, n in all, whose chances vary from row to row about p_j. With t and
 * [a]_v as in the beta-binomial:
 *     f = n! prod_j ([p_j]_x_j / x_j!) / [1]_n,
 * which at rho = 0 is the multinomial.
 * M-step:  Minka's fixed point raises Q in p ("Estimating a Dirichlet distribution", 2000), and rho
 * then climbs to its maximum, on the weighted histograms of each column and of n. */
#include <gsl/gsl_randist.h>
#include <math.h>
#include <stdlib.h>

#include "base/climb.h"
#include "base/memory.h"
#include "base/special.h"
#include "family/shared/hooks.h"
#include "family/shared/overdispersed.h"
#include "family/shared/rising.h"
#include "model/prior.h"

enum { PROBS, RHO };
enum { MAX_TURNS = 8 };

/* There is one for each column, and a last one for the rows' sizes. */
typedef struct {
    Ranks *ranks;
    size_t first; /* its place among the constants, and among the statistics */
} Lookup;

static void bind(EncodedTerm *encoded) {
    const Dataset *data = encoded->data;
    Lookup *tables = encoded->own = NEW(Lookup, data->width + 1);
    Dataset sizes = {data->rows, 1, NEW(double, data->rows), NULL, NULL};
    for (size_t row = 0; row < data->rows; row++)
        sizes.values[row] = shares_size(dataset_row(data, row), data->width);
    for (size_t j = 0; j <= data->width; j++) {
        tables[j] = (Lookup){j < data->width ? ranks_of_column(data, j) : ranks_new(&sizes),
                             encoded->n_scratch};
        encoded->n_scratch += tables[j].ranks->count;
        encoded->component_cost += rising_cost(tables[j].ranks);
    }
    lookup_bind(encoded, data->width + 1, encoded->n_scratch);
    encoded->n_scratch += encoded->n_coordinates = data->width;
    encoded->largest_size = column_largest(&sizes, 0);
    encoded->has_base = true;
    dataset_free(&sizes);
}

static void release(EncodedTerm *encoded) {
    for (size_t j = 0; j < encoded->n_codes; j++)
        free(((Lookup *)encoded->own)[j].ranks);
}

static double encode(const EncodedTerm *encoded, const double *row, EncodedRow out) {
    const Lookup *tables = encoded->own;
    size_t d = encoded->term->n_columns;
    double size = shares_size(row, d);
    double base = log_factorial(size);
    for (size_t j = 0; j <= d; j++) {
        out.codes[j * BLOCK_ROWS] =
            (uint32_t)tables[j].first + ranks_find(tables[j].ranks, j < d ? row[j] : size);
        base -= j < d ? log_factorial(row[j]) : 0;
    }
    return size > HUGE_TERM / 5 ? HUGE_ROW : base;
}

static void prepare(const EncodedTerm *encoded, const double *params, double *constants) {
    const Lookup *tables = encoded->own;
    size_t d = encoded->term->n_columns;
    for (size_t j = 0; j <= d; j++)
        rising_logs(tables[j].ranks, j < d ? params[j] : 1, rho_step(params[d]), 0,
                    constants + tables[j].first);
    for (size_t i = tables[d].first; i < encoded->n_constants; i++)
        constants[i] = -constants[i];
}

/* Independent negative binomial counts with the same odds, given their sum, have this law. */
static double exact_log_density(const EncodedTerm *encoded, const double *params,
                                const double *row) {
    size_t d = encoded->term->n_columns;
    double size = shares_size(row, d);
    double step = rho_step(params[d]);
    double density = -log_negbinomial(size, size, step);
    for (size_t j = 0; j < d; j++)
        density +=
            log_negbinomial(row[j], size * params[j], params[j] > 1e-280 ? step / params[j] : 0);
    return density;
}

/* What Q knows of one component. */
typedef struct {
    const EncodedTerm *encoded;
    const double *tails, *probs;
} Counts;

static Counts counts_of(const EncodedTerm *encoded, const Statistics *statistics,
                        const double *probs) {
    const Lookup *tables = encoded->own;
    for (const Lookup *table = tables; table < tables + encoded->n_codes; table++)
        rising_tails(table->ranks, statistics->stats + table->first,
                     statistics->scratch + table->first);
    return (Counts){encoded, statistics->scratch, probs};
}

static double first_factor(const Counts *counts, size_t j) {
    return j < counts->encoded->term->n_columns ? fmax(counts->probs[j], 1e-200) : 1;
}

static RisingSlopes slopes_of(const Counts *counts, size_t j, double step) {
    const Lookup *table = (const Lookup *)counts->encoded->own + j;
    return rising_slopes(table->ranks, counts->tails + table->first, first_factor(counts, j), step);
}

/* Two forms of one derivative: the first cancels at small steps, and the second at large. */
static double step_slope(double step, const void *context) {
    const Counts *counts = context;
    size_t d = counts->encoded->term->n_columns;
    bool large = step * (counts->encoded->largest_size - 1) > 100;
    double sum = 0;
    for (size_t j = 0; j <= d; j++) {
        RisingSlopes slopes = slopes_of(counts, j, step);
        sum += (j < d ? 1 : -1) *
               (large ? -first_factor(counts, j) * slopes.by_a / step : slopes.by_step);
    }
    return sum;
}

/* Returns whether they have settled. `draws` has room for each column's effective count. */
static bool improve_probs(const Counts *counts, double step, double *draws, double *probs) {
    const Term *term = counts->encoded->term;
    for (size_t j = 0; j < term->n_columns; j++)
        draws[j] =
            first_factor(counts, j) * slopes_of(counts, j, step).by_a + prior_pseudo_count(term, 0);
    double total = shares_size(draws, term->n_columns);
    bool settled = true;
    for (size_t j = 0; j < term->n_columns && total > 0; j++) {
        settled &= fabs(draws[j] / total - probs[j]) <= 1e-4 * probs[j];
        probs[j] = draws[j] / total;
    }
    return settled;
}

static void maximise(const EncodedTerm *encoded, const Update *update) {
    double *params = update->params;
    size_t d = encoded->term->n_columns;
    Counts counts = counts_of(encoded, &update->statistics, params);
    double step = rho_step(params[d]);
    bool settled = update_holds(update, PROBS);
    for (int turn = 0; turn < MAX_TURNS && !settled; turn++)
        settled =
            improve_probs(&counts, step, update->statistics.scratch + encoded->n_stats, params);
    if (update_holds(update, RHO))
        return;
    bool idle = encoded->largest_size == 1; /* any rho fits alike */
    for (size_t j = 0; j < d; j++)
        idle |= params[j] == 1;
    step = idle ? 0 : climb(step_slope, &counts, step, 1e-3 / encoded->largest_size, MAX_STEP);
    params[d] = step < MAX_STEP ? step / (1 + step) : 1;
}

static void gradient(const EncodedTerm *encoded, const Statistics *statistics, const double *params,
                     double *slopes) {
    size_t d = encoded->term->n_columns;
    Counts counts = counts_of(encoded, statistics, params);
    double step = rho_step(params[d]);
    for (size_t j = 0; j < d; j++)
        slopes[j] = slopes_of(&counts, j, step).by_a;
    slopes[d] = step_slope(step, &counts) * (1 + step) * (1 + step);
}

static void guess(const EncodedTerm *encoded, double *params) {
    size_t d = encoded->term->n_columns;
    for (size_t j = 0; j < d; j++)
        params[j] = 1 / (double)d;
    params[d] = 0;
}

/* The outcomes of the largest row, less one. */
static double capacity(const EncodedTerm *encoded, size_t k) {
    (void)k;
    return shares_outcomes(encoded) - 1;
}

/* Each column is beta-binomial in the trials that the earlier ones leave. */
static void draw(const Term *term, const double *params, double size, Random *random, double *row) {
    double step = rho_step(params[term->n_columns]);
    for (size_t j = 0; j < term->n_columns; j++) {
        double share = params[j];
        size -= row[j] = random_binomial(random, size, overdispersed_chance(random, share, step));
        step = share < 1 ? fmin(step / (1 - share), 1e100) : 0;
    }
}

const Family DIRICHLETMULTINOMIAL = {
    .name = "dirichletmultinomial",
    .summary = "overdispersed counts over the columns",
    .input = {.kind = INPUT_NUMBERS, .whole = true, .support = SUPPORT_NONNEGATIVE, .sized = true},
    .params =
        {{.name = "probs", .domain = DOMAIN_SIMPLEX, .extent = EXTENT_COLUMNS, .centre = true},
         {.name = "rho", .domain = DOMAIN_UNIT}},
    .prior = PRIOR_DIRICHLET_ON("probs", PROBS),
    .steps = {.bind = bind,
              .release = release,
              .encode = encode,
              .prepare = prepare,
              .log_densities = lookup_log_densities,
              .accumulate = lookup_accumulate,
              .exact_log_density = exact_log_density,
              .maximise = maximise,
              .gradient = gradient,
              .guess = guess,
              .locate = shares_locate,
              .capacity = capacity},
    .prepare_draws = shares_prepare_draws,
    .draw = draw,
};
