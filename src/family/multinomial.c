/* Counts x_j over the columns, n in all:  f = n! prod_j p_j^x_j / x_j!.
 * M-step:  p_j = column j's share of the expected counts. A Dirichlet(A) prior adds A - 1 to each.
 */
#include <math.h>

#include "base/special.h"
#include "family/shared/hooks.h"
#include "model/estep.h"
#include "model/prior.h"

static double row_size(const EncodedTerm *encoded, const double *row) {
    double size = 0;
    for (size_t j = 0; j < encoded->n_features; j++)
        size += row[j];
    return size;
}

static void bind(EncodedTerm *encoded) {
    const Dataset *data = encoded->data;
    linear_bind(encoded, data->width);
    encoded->n_coordinates = data->width;
    encoded->component_cost = 400 * (double)data->width;
    for (size_t row = 0; row < data->rows; row++)
        encoded->largest_size =
            fmax(encoded->largest_size, row_size(encoded, dataset_row(data, row)));
}

static double encode(const EncodedTerm *encoded, const double *row, EncodedRow out) {
    double size = row_size(encoded, row);
    double base = log_factorial(size);
    for (size_t j = 0; j < encoded->n_features; j++) {
        out.features[j * BLOCK_ROWS] = row[j];
        base -= log_factorial(row[j]);
    }
    return size > HUGE_TERM / 10 ? HUGE_ROW : base;
}

static void prepare(const EncodedTerm *encoded, const double *probs, double *constants) {
    for (size_t j = 0; j < encoded->n_features; j++)
        constants[j] = log_or_zero(probs[j]);
}

/* Independent Poisson counts, given their sum, are multinomial. */
static double exact_log_density(const EncodedTerm *encoded, const double *probs,
                                const double *row) {
    double size = row_size(encoded, row);
    double density = -log_poisson(size, size);
    for (size_t j = 0; j < encoded->n_features; j++)
        density += log_poisson(row[j], size * probs[j]);
    return density;
}

static void maximise(const EncodedTerm *encoded, const Update *update) {
    shares_from_counts(update->statistics.stats, encoded->n_features,
                       prior_pseudo_count(encoded->term, 0), update->params);
}

static void gradient(const EncodedTerm *encoded, const Statistics *statistics, const double *params,
                     double *slopes) {
    for (size_t j = 0; j < encoded->n_features; j++)
        slopes[j] = ratio_or_zero(statistics->stats[j], params[j]);
}

/* Roots of the shares, so that distances are Hellinger's. */
static void locate(const EncodedTerm *encoded, const double *row, double *coordinates) {
    double size = row_size(encoded, row);
    for (size_t j = 0; j < encoded->n_features; j++)
        coordinates[j] = sqrt(row[j] / size);
}

/* The outcomes of the largest row, less one. Pairs of trials show only a symmetric matrix of rank
 * k, which any rotation of the components leaves the same. */
static double capacity(const EncodedTerm *encoded, size_t k) {
    double columns = (double)encoded->n_features;
    double rank = fmin((double)k, columns);
    if (encoded->largest_size == 2)
        return rank * columns - rank * (rank - 1) / 2 - 1;
    return round(exp(log_choose(encoded->largest_size + columns - 1, columns - 1))) - 1;
}

/* Turns each share into its share of what the earlier columns leave. */
static void prepare_draws(const Term *term, double *probs) {
    double rest = 0;
    for (size_t j = term->n_columns; j-- > 0;) {
        rest += probs[j];
        probs[j] = ratio_or_zero(probs[j], rest);
    }
}

static void draw(const Term *term, const double *probs, double size, Random *random, double *row) {
    for (size_t j = 0; j < term->n_columns; j++)
        size -= row[j] = random_binomial(random, size, probs[j]);
}

const Family MULTINOMIAL = {
    .name = "multinomial",
    .summary = "counts over the columns (dice)",
    .input = {.kind = INPUT_NUMBERS, .whole = true, .support = SUPPORT_NONNEGATIVE, .sized = true},
    .params =
        {{.name = "probs", .domain = DOMAIN_SIMPLEX, .extent = EXTENT_COLUMNS, .centre = true}},
    .prior = PRIOR_DIRICHLET_ON("probs", 0),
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
              .capacity = capacity},
    .prepare_draws = prepare_draws,
    .draw = draw,
};
