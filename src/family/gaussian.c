/* d real numbers:  f = det(2 pi cov)^(-1/2) exp(-(x - mean)' cov^-1 (x - mean) / 2).
 * M-step:  the weighted mean, and the weighted scatter about it divided by the expected rows.
 * `diag` keeps its diagonal, `spherical` averages that, and `tied` pools all components. The prior
 * is inverse-Wishart in form: each component gets A more rows, scattered about its mean with a
 * tenth of each column's variance.
 *
 * The likelihood is unbounded, so eigenvalues have a floor, measured in each column's unit. */
#include <gsl/gsl_randist.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/matrix.h"
#include "base/memory.h"
#include "family/shared/hooks.h"
#include "family/shared/spread.h"
#include "kernel/kernel.h"

enum { MEAN = 1, COV = 2 }; /* places in Model.params */

static const double FLOOR = SPREAD_FLOOR;
static const double NARROW = 1e-4; /* too narrow to believe of a component with few rows */
static const double PRIOR_SHARE = 0.1;

/* Whether `cov` is worked on as a matrix. If not, it is d variances, or one for all columns. */
static bool is_matrix(const Model *model) {
    return model_has_correlations(model) && model->schema->n_columns > 1;
}

static size_t cov_size(const Model *model) {
    return model->params[COV].size;
}

/* Where column j's variance is within `cov`. */
static size_t variance_at(const Model *model, size_t j) {
    return is_matrix(model) ? j * (model->schema->n_columns + 1) : cov_size(model) > 1 ? j : 0;
}

static const Scale *scale_of(const Encoded *encoded, size_t j) {
    return (const Scale *)encoded->own + j;
}

static void bind(Encoded *encoded) {
    size_t d = encoded->n_features = encoded->n_coordinates = encoded->data->width;
    size_t second_moments = is_matrix(encoded->model) ? d * d : d;
    encoded->own = scales_new(encoded->data, encoded->total);
    encoded->n_stats = d + second_moments;
    encoded->n_constants = NORMAL_MEAN + d + second_moments;
    encoded->n_scratch = is_matrix(encoded->model) ? d * (BLOCK_ROWS + 2 * d + 2) : 4 * d;
    encoded->row_cost = (double)(5 * d + second_moments);
    encoded->component_cost =
        is_matrix(encoded->model) ? 20000 + 100 * pow((double)d, 3) : 1000 * (double)d;
}

static bool check(const Encoded *encoded, Error *error) {
    for (size_t j = 0; j < encoded->n_features; j++) {
        const Scale *scale = scale_of(encoded, j);
        if (!(scale->variance * fmax(encoded->total, 1) < 1e306 && scale->unit > 1e-152))
            return error_set(error, "the variance of column '%s' is too %s to compute; rescale it",
                             encoded->model->schema->columns[j],
                             scale->variance < 1 ? "small" : "large");
    }
    return true;
}

static double encode(const Encoded *encoded, const double *row, EncodedRow out) {
    for (size_t j = 0; j < encoded->n_features; j++)
        out.features[j * BLOCK_ROWS] = row[j];
    return 0;
}

/* The kernel's shape is 1 / (2 variance), or for a matrix the inverse Cholesky factor of 2 cov. */
static void prepare(const Encoded *encoded, const double *params, double *constants) {
    size_t d = encoded->n_features;
    const double *cov = params + d;
    double *shape = constants + NORMAL_MEAN + d;
    double offset = -(double)d * log(M_PI) / 2;
    memcpy(constants + NORMAL_MEAN, params, d * sizeof(double));
    if (is_matrix(encoded->model)) {
        for (size_t i = 0; i < d * d; i++)
            shape[i] = 2 * cov[i];
        offset = matrix_cholesky(shape, d) ? offset : LOG_ZERO;
        matrix_invert_lower(shape, d);
        for (size_t j = 0; j < d; j++)
            offset += log(shape[j * (d + 1)]);
    } else {
        for (size_t j = 0; j < d; j++) {
            shape[j] = 0.5 / cov[variance_at(encoded->model, j)];
            offset += log(shape[j]) / 2;
        }
    }
    constants[NORMAL_OFFSET] = isfinite(offset) ? offset : LOG_ZERO;
}

static void log_densities(const Encoded *encoded, const Block *block, const Tile *tile) {
    (is_matrix(encoded->model) ? kernel->full_normal : kernel->diagonal_normal)(block, tile);
}

static void accumulate(const Encoded *encoded, const Block *block, const Tile *tile,
                       double *stats) {
    StatsLoop *moments =
        is_matrix(encoded->model) ? kernel->full_moments : kernel->diagonal_moments;
    moments(block, tile, stats, encoded->n_stats);
}

/* The unit of a column's floor. A very wide component gets a larger one, or rounding in its large
 * eigenvalues would swamp the floor of its small ones. */
static double floor_unit(const Encoded *encoded, const double *cov, size_t j) {
    double variance = cov[variance_at(encoded->model, j)];
    return fmax(scale_of(encoded, j)->unit, 1e-2 * sqrt(fmax(variance, 0)));
}

/* Spherical components have one variance, so the finest column sets their floor. */
static double variance_floor(const Encoded *encoded, size_t i, double level) {
    double unit = scale_of(encoded, i)->unit;
    for (size_t j = cov_size(encoded->model); j < encoded->n_features; j++)
        unit = fmin(unit, scale_of(encoded, j)->unit);
    return fmax(level * unit * unit, 1e-307);
}

/* Whether some eigenvalue is below `level`. Uses d * d of scratch. */
static bool is_narrower(const Encoded *encoded, const double *cov, double level, double *scratch) {
    size_t d = encoded->n_features;
    if (!is_matrix(encoded->model)) {
        for (size_t i = 0; i < cov_size(encoded->model); i++)
            if (cov[i] < variance_floor(encoded, i, level))
                return true;
        return false;
    }
    memcpy(scratch, cov, d * d * sizeof(double));
    for (size_t j = 0; j < d; j++)
        scratch[j * (d + 1)] -= level * floor_unit(encoded, cov, j) * floor_unit(encoded, cov, j);
    return !matrix_cholesky(scratch, d);
}

static void raise_eigenvalues(const Encoded *encoded, double *cov, double *scratch) {
    size_t d = encoded->n_features;
    double *vectors = scratch;
    double *values = vectors + d * d;
    double *units = values + d;
    for (size_t j = 0; j < d; j++)
        units[j] = floor_unit(encoded, cov, j);
    for (size_t i = 0; i < d; i++)
        for (size_t j = 0; j < d; j++)
            if (!isfinite(vectors[i * d + j] = cov[i * d + j] / units[i] / units[j]))
                return;
    matrix_eigen(vectors, d, values);
    for (size_t e = 0; e < d && values[e] < FLOOR; e++) {
        double *vector = vectors + e * d;
        for (size_t j = 0; j < d; j++)
            vector[j] *= units[j] * sqrt(FLOOR - values[e]);
        for (size_t j = 0; j < d; j++)
            vector_add(cov + j * d, vector[j], vector, d);
    }
}

static void constrain(const Encoded *encoded, double *params, double *scratch) {
    double *cov = params + encoded->n_features;
    if (!is_matrix(encoded->model))
        for (size_t i = 0; i < cov_size(encoded->model); i++)
            cov[i] = fmax(cov[i], variance_floor(encoded, i, FLOOR));
    else if (is_narrower(encoded, cov, FLOOR, scratch))
        raise_eigenvalues(encoded, cov, scratch);
}

static bool collapsed(const Encoded *encoded, const double *params, double rows, double *scratch) {
    size_t d = encoded->n_features;
    bool few = rows < 2 * ((double)d + 1) && !encoded->model->params[COV].shared;
    return is_narrower(encoded, params + d, few ? NARROW : 2 * FLOOR, scratch);
}

static double prior_rows(const Model *model) {
    return model->prior.given ? model->prior.values[0] : 0;
}

static double occam(const Encoded *encoded, const Mixture *mixture, const double *rows) {
    size_t d = encoded->n_features;
    size_t size = encoded->n_stats - d;
    double *variances = NEW(double, mixture->k *size);
    bool held = true;
    for (size_t k = 0; k < mixture->k; k++) {
        held &= mixture_holds(mixture, k, COV);
        for (size_t i = 0; i < size; i++)
            variances[k * size + i] = mixture_params(mixture, k)[d + i % cov_size(mixture->model)];
    }
    Spreads spreads = {mixture->k, d, is_matrix(mixture->model), 1, encoded->own, rows, variances};
    double factor = held || prior_rows(mixture->model) > 0 ? NAN : spreads_occam(&spreads);
    free(variances);
    return factor;
}

static double prior_variance(const Encoded *encoded, size_t j) {
    const Scale *scale = scale_of(encoded, j);
    return PRIOR_SHARE * fmax(scale->variance, scale->unit * scale->unit);
}

/* Adds component k's scatter about its new mean, and the prior's, to `sum`, which is laid out as
 * `cov`. The statistics are about the old mean. Returns the rows behind each element. */
static double add_scatter(const Encoded *encoded, const Statistics *statistics,
                          const Mixture *mixture, size_t k, double *sum) {
    const Model *model = encoded->model;
    size_t d = encoded->n_features;
    const double *old = statistics->constants + k * encoded->n_constants + NORMAL_MEAN;
    const double *mean = mixture_params(mixture, k);
    const double *first = stats_of(encoded, statistics, k);
    const double *second = first + d;
    bool matrix = is_matrix(model);
    for (size_t i = 0; i < d; i++) {
        double shift = mean[i] - old[i];
        for (size_t j = matrix ? 0 : i; j <= i; j++)
            sum[matrix ? i * d + j : variance_at(model, i)] +=
                second[matrix ? i * d + j : i] - shift * first[j] -
                (mean[j] - old[j]) * (first[i] - statistics->rows[k] * shift);
        sum[variance_at(model, i)] += prior_rows(model) * prior_variance(encoded, i);
    }
    double columns_pooled = model->covariance == COVARIANCE_SPHERICAL ? (double)d : 1;
    return (statistics->rows[k] + prior_rows(model)) * columns_pooled;
}

/* Gives components `from` to `to` one covariance. */
static void estimate_cov(const Encoded *encoded, const Statistics *statistics, Mixture *mixture,
                         size_t from, size_t to) {
    size_t d = encoded->n_features;
    size_t size = cov_size(encoded->model);
    double *sum = memset(statistics->scratch, 0, size * sizeof(double));
    double rows = 0;
    for (size_t k = from; k <= to; k++)
        rows += add_scatter(encoded, statistics, mixture, k, sum);
    if (!(rows > 0))
        return;
    double *cov = mixture_params(mixture, to) + d;
    for (size_t i = 0; i < size; i++)
        cov[i] = sum[i] / rows;
    if (is_matrix(encoded->model))
        matrix_mirror(cov, d);
    constrain(encoded, mixture_params(mixture, to), statistics->scratch);
    for (size_t k = from; k < to; k++)
        memcpy(mixture_params(mixture, k) + d, cov, size * sizeof(double));
}

static void maximise(const Encoded *encoded, const Statistics *statistics, Mixture *mixture,
                     size_t k) {
    if (statistics->rows[k] > 0 && !mixture_holds(mixture, k, MEAN))
        for (size_t j = 0; j < encoded->n_features; j++)
            mixture_params(mixture, k)[j] +=
                stats_of(encoded, statistics, k)[j] / statistics->rows[k];
    if (mixture_holds(mixture, k, COV))
        return;
    if (!encoded->model->params[COV].shared)
        estimate_cov(encoded, statistics, mixture, k, k);
    else if (k + 1 == mixture->k)
        estimate_cov(encoded, statistics, mixture, 0, k);
}

/* Adds (P S P - rows P) / 2 to `slopes`, where P is the inverse covariance: the derivative by `cov`
 * of the log density of rows with scatter S. S is [d] or [d][d], and is overwritten. Returns the
 * trace of P S / 2. */
static double add_cov_slopes(const Encoded *encoded, const double *shape, double *scatter,
                             double rows, double *slopes) {
    size_t d = encoded->n_features;
    double trace = 0;
    if (!is_matrix(encoded->model)) {
        for (size_t j = 0; j < d; j++) {
            trace += shape[j] * scatter[j];
            slopes[variance_at(encoded->model, j)] += shape[j] * (2 * shape[j] * scatter[j] - rows);
        }
        return trace;
    }
    matrix_mirror(scatter, d);
    matrix_sandwich(scatter, shape, d, false);
    for (size_t j = 0; j < d; j++) {
        trace += scatter[j * (d + 1)];
        scatter[j * (d + 1)] -= rows / 2;
    }
    matrix_sandwich(scatter, shape, d, true);
    vector_add(slopes, 2, scatter, d * d);
    return trace;
}

static void gradient(const Encoded *encoded, const Statistics *statistics, const Mixture *mixture,
                     size_t k, double *slopes) {
    size_t d = encoded->n_features;
    const double *shape = statistics->constants + k * encoded->n_constants + NORMAL_MEAN + d;
    const double *first = stats_of(encoded, statistics, k);
    memset(slopes, 0, (mixture->model->size - 1) * sizeof(double));
    for (size_t i = 0; i < d; i++)
        if (is_matrix(encoded->model))
            vector_add(slopes, 2 * vector_dot(shape + i * d, first, i + 1), shape + i * d, i + 1);
        else
            slopes[i] = 2 * shape[i] * first[i];
    memcpy(statistics->scratch, first + d, (encoded->n_stats - d) * sizeof(double));
    add_cov_slopes(encoded, shape, statistics->scratch, statistics->rows[k], slopes + d);
}

/* The log density of the prior's rows. */
static double log_prior(const Encoded *encoded, const double *params, double *slopes,
                        double *scratch) {
    size_t d = encoded->n_features;
    double rows = prior_rows(encoded->model);
    double *constants = scratch;
    double *scatter =
        memset(constants + encoded->n_constants, 0, (encoded->n_stats - d) * sizeof(double));
    prepare(encoded, params, constants);
    for (size_t j = 0; j < d; j++)
        scatter[is_matrix(encoded->model) ? j * (d + 1) : j] = rows * prior_variance(encoded, j);
    return rows * constants[NORMAL_OFFSET] -
           add_cov_slopes(encoded, constants + NORMAL_MEAN + d, scatter, rows, slopes + d);
}

static void guess(const Encoded *encoded, double *params) {
    size_t d = encoded->n_features;
    for (size_t j = 0; j < d; j++) {
        params[j] = scale_of(encoded, j)->mean;
        params[d + variance_at(encoded->model, j)] = prior_variance(encoded, j);
    }
}

static void locate(const Encoded *encoded, const double *row, double *coordinates) {
    for (size_t j = 0; j < encoded->n_features; j++)
        coordinates[j] = row[j] - scale_of(encoded, j)->mean;
}

/* Replaces `cov` by its Cholesky factor. */
static void prepare_draws(const Model *model, double *params) {
    double *cov = params + model->schema->n_columns;
    if (is_matrix(model))
        matrix_cholesky(cov, model->schema->n_columns);
    else
        for (size_t i = 0; i < cov_size(model); i++)
            cov[i] = sqrt(cov[i]);
}

static void draw(const Model *model, const double *params, double size, Random *random,
                 double *row) {
    (void)size;
    size_t d = model->schema->n_columns;
    const double *factor = params + d;
    for (size_t j = 0; j < d; j++)
        row[j] = gsl_ran_gaussian_ziggurat(random, 1);
    for (size_t j = d; j-- > 0;)
        row[j] = params[j] + (is_matrix(model) ? vector_dot(factor + j * d, row, j + 1)
                                               : factor[variance_at(model, j)] * row[j]);
}

const Family GAUSSIAN = {
    .name = "gaussian",
    .summary = "one or more real numbers",
    .input = {.kind = INPUT_NUMBERS},
    .params = {{.name = "mean", .domain = DOMAIN_LOCATION, .extent = EXTENT_COLUMNS},
               {.name = "cov", .domain = DOMAIN_COVARIANCE, .extent = EXTENT_MATRIX}},
    .prior = {"A", "A rows of a tenth of the data's variance, on cov", 1, COV, {0}, log_prior},
    .bind = bind,
    .encode = encode,
    .prepare = prepare,
    .log_densities = log_densities,
    .accumulate = accumulate,
    .maximise = maximise,
    .gradient = gradient,
    .guess = guess,
    .locate = locate,
    .check = check,
    .constrain = constrain,
    .collapsed = collapsed,
    .occam = occam,
    .prepare_draws = prepare_draws,
    .draw = draw,
};
