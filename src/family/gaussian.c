/* d real numbers:  f = det(2 pi cov)^(-1/2) exp(-(x - mean)' cov^-1 (x - mean) / 2).
 * M-step:  the weighted mean, and the covariance that suits the weighted scatter about it. */
#include <gsl/gsl_randist.h>
#include <math.h>
#include <string.h>

#include "base/matrix.h"
#include "family/shared/covariance.h"
#include "family/shared/normal.h"
#include "kernel/kernel.h"

enum { MEAN, COV };

static bool is_matrix(const Term *term) {
    return covariance_is_matrix(&term->params[COV]);
}

static const Scale *scale_of(const EncodedTerm *encoded, size_t j) {
    return (const Scale *)encoded->own + j;
}

/* Adds a component's scatter about `mean` to `sum`: [d], or the lower triangle of [d][d]. The
 * statistics are about the mean at which they were gathered. */
static void add_scatter(const EncodedTerm *encoded, const Statistics *statistics,
                        const double *mean, double *sum) {
    size_t d = encoded->n_features;
    const double *old = statistics->constants + NORMAL_MEAN;
    const double *first = statistics->stats;
    const double *second = first + d;
    bool matrix = is_matrix(encoded->term);
    for (size_t i = 0; i < d; i++) {
        double shift = mean[i] - old[i];
        for (size_t j = matrix ? 0 : i; j <= i; j++)
            sum[matrix ? i * d + j : i] +=
                second[matrix ? i * d + j : i] - shift * first[j] -
                (mean[j] - old[j]) * (first[i] - statistics->rows * shift);
    }
}

static void add_update_scatter(const EncodedTerm *encoded, const Update *update, double *sum) {
    add_scatter(encoded, &update->statistics, update->params, sum);
}

static Covariance cov_of(const EncodedTerm *encoded) {
    return (Covariance){encoded, &encoded->term->params[COV], encoded->own, add_update_scatter};
}

static void bind(EncodedTerm *encoded) {
    size_t d = encoded->n_features = encoded->n_coordinates = encoded->data->width;
    size_t second_moments = is_matrix(encoded->term) ? d * d : d;
    encoded->own = encoded->scoring ? NULL : scales_new(encoded->data, encoded->total);
    encoded->n_stats = d + second_moments;
    encoded->n_constants = NORMAL_MEAN + d + second_moments;
    encoded->n_scratch = is_matrix(encoded->term) ? d * (BLOCK_ROWS + 2 * d + 2) + 1 : 4 * d + 1;
    encoded->row_cost = (double)(5 * d + second_moments);
    encoded->component_cost =
        is_matrix(encoded->term) ? 20000 + 100 * pow((double)d, 3) : 1000 * (double)d;
}

static bool check(const EncodedTerm *encoded, Error *error) {
    return covariance_check(cov_of(encoded), error);
}

static double encode(const EncodedTerm *encoded, const double *row, EncodedRow out) {
    for (size_t j = 0; j < encoded->n_features; j++)
        out.features[j * BLOCK_ROWS] = row[j];
    return 0;
}

static void prepare(const EncodedTerm *encoded, const double *params, double *constants) {
    size_t d = encoded->n_features;
    memcpy(constants + NORMAL_MEAN, params, d * sizeof(double));
    constants[NORMAL_OFFSET] =
        covariance_factor(&encoded->term->params[COV], params, constants + NORMAL_MEAN + d);
}

static void log_densities(const EncodedTerm *encoded, const Block *block, const Tile *tile) {
    (is_matrix(encoded->term) ? kernel->full_normal : kernel->diagonal_normal)(block, tile);
}

static void accumulate(const EncodedTerm *encoded, const Block *block, const Tile *tile,
                       double *stats) {
    StatsLoop *moments = is_matrix(encoded->term) ? kernel->full_moments : kernel->diagonal_moments;
    moments(block, tile, stats, encoded->n_stats);
}

static void constrain(const EncodedTerm *encoded, double *params, double *scratch) {
    covariance_constrain(cov_of(encoded), params, scratch);
}

static bool collapsed(const EncodedTerm *encoded, const double *params, double rows,
                      double *scratch) {
    return covariance_collapsed(cov_of(encoded), params, rows, scratch);
}

static double occam(const EncodedTerm *encoded, const Mixture *mixture, const double *rows) {
    return covariance_occam(cov_of(encoded), mixture, rows);
}

static void maximise(const EncodedTerm *encoded, const Update *update) {
    const Statistics *statistics = &update->statistics;
    if (statistics->rows > 0 && !update_holds(update, MEAN))
        for (size_t j = 0; j < encoded->n_features; j++)
            update->params[j] += statistics->stats[j] / statistics->rows;
    covariance_maximise(cov_of(encoded), update);
}

static void pool(const EncodedTerm *encoded, const Update *updates, size_t count) {
    covariance_pool(cov_of(encoded), updates, count);
}

static void gradient(const EncodedTerm *encoded, const Statistics *statistics, const double *params,
                     double *slopes) {
    size_t d = encoded->n_features;
    double *first = statistics->scratch + encoded->n_constants;
    double *scatter = memset(first + d, 0, (encoded->n_stats - d) * sizeof(double));
    const double *constants = statistics->moved ? statistics->scratch : statistics->constants;
    const double *shape = constants + NORMAL_MEAN + d;
    if (statistics->moved)
        prepare(encoded, params, statistics->scratch);
    for (size_t j = 0; j < d; j++)
        first[j] = statistics->stats[j] -
                   statistics->rows * (params[j] - statistics->constants[NORMAL_MEAN + j]);
    add_scatter(encoded, statistics, params, scatter);
    for (size_t i = 0; i < encoded->term->size; i++)
        slopes[i] = constants[NORMAL_OFFSET] == LOG_ZERO ? NAN : 0;
    for (size_t i = 0; i < d; i++)
        if (is_matrix(encoded->term))
            vector_add(slopes, 2 * vector_dot(shape + i * d, first, i + 1), shape + i * d, i + 1);
        else
            slopes[i] += 2 * shape[i] * first[i];
    covariance_add_slopes(&encoded->term->params[COV], shape, scatter, statistics->rows, slopes);
}

static double log_prior(const EncodedTerm *encoded, const double *params, const uint8_t *freedom,
                        double *slopes, double *scratch) {
    (void)freedom;
    return covariance_log_prior(cov_of(encoded), params, slopes, scratch);
}

static void guess(const EncodedTerm *encoded, double *params) {
    for (size_t j = 0; j < encoded->n_features; j++)
        params[j] = scale_of(encoded, j)->mean;
    covariance_guess(cov_of(encoded), params);
}

static void locate(const EncodedTerm *encoded, const double *row, double *coordinates) {
    for (size_t j = 0; j < encoded->n_features; j++)
        coordinates[j] = row[j] - scale_of(encoded, j)->mean;
}

static void prepare_draws(const Term *term, double *params) {
    covariance_take_root(&term->params[COV], params);
}

static void draw(const Term *term, const double *params, double size, Random *random, double *row) {
    (void)size;
    for (size_t j = 0; j < term->n_columns; j++)
        row[j] = gsl_ran_gaussian_ziggurat(random, 1);
    covariance_correlate(&term->params[COV], params, row);
    vector_add(row, 1, params, term->n_columns);
}

static void apply_structure(Term *term) {
    covariance_apply_structure(term, &term->params[COV]);
}

static double mean_of(const Term *term, const double *params, size_t column) {
    (void)term;
    return params[column];
}

static double covariance(const Term *term, const double *params, size_t i, size_t j) {
    return covariance_element(&term->params[COV], params, i, j);
}

static double spread(const Term *term, const double *params, size_t column) {
    return sqrt(covariance(term, params, column, column));
}

const Family GAUSSIAN = {
    .name = "gaussian",
    .summary = "one or more real numbers",
    .input = {.kind = INPUT_NUMBERS},
    .params = {{.name = "mean", .domain = DOMAIN_REAL, .extent = EXTENT_COLUMNS, .centre = true},
               {.name = "cov",
                .root = "sd",
                .domain = DOMAIN_DEFINITE,
                .extent = EXTENT_MATRIX,
                .can_share = true}},
    .prior = {"A", "A rows of a tenth of the data's variance, on cov", 1, COV, {0}, log_prior},
    .in_format_1 = true,
    .structures = COVARIANCE_STRUCTURES,
    .apply_structure = apply_structure,
    .steps = {.bind = bind,
              .encode = encode,
              .prepare = prepare,
              .log_densities = log_densities,
              .accumulate = accumulate,
              .maximise = maximise,
              .pool = pool,
              .gradient = gradient,
              .guess = guess,
              .locate = locate,
              .check = check,
              .constrain = constrain,
              .collapsed = collapsed,
              .occam = occam},
    .prepare_draws = prepare_draws,
    .univariate = &NORMAL_DISTRIBUTION,
    .draw = draw,
    .spread = spread,
    .mean = mean_of,
    .covariance = covariance,
};
