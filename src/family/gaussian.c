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
#include "family/shared/covariance.h"
#include "family/shared/spread.h"
#include "kernel/kernel.h"

enum { MEAN, COV };

static const double FLOOR = SPREAD_FLOOR;
static const double NARROW = 1e-4; /* too narrow to believe of a component with few rows */
static const double PRIOR_SHARE = 0.1;

static bool is_matrix(const Term *term) {
    return covariance_is_matrix(&term->params[COV]);
}

static size_t cov_size(const Term *term) {
    return term->params[COV].size;
}

/* Where column j's variance is within `cov`. */
static size_t variance_at(const Term *term, size_t j) {
    return is_matrix(term) ? j * (term->n_columns + 1) : cov_size(term) > 1 ? j : 0;
}

static const Scale *scale_of(const EncodedTerm *encoded, size_t j) {
    return (const Scale *)encoded->own + j;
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
    for (size_t j = 0; j < encoded->n_features; j++) {
        const Scale *scale = scale_of(encoded, j);
        if (!(scale->variance * fmax(encoded->total, 1) < 1e306 && scale->unit > 1e-152))
            return error_set(error, "the variance of column '%s' is too %s to compute; rescale it",
                             encoded->term->columns[j], scale->variance < 1 ? "small" : "large");
    }
    return true;
}

static double encode(const EncodedTerm *encoded, const double *row, EncodedRow out) {
    for (size_t j = 0; j < encoded->n_features; j++)
        out.features[j * BLOCK_ROWS] = row[j];
    return 0;
}

/* The kernel's shape is 1 / (2 variance), or for a matrix the inverse Cholesky factor of 2 cov. */
static void prepare(const EncodedTerm *encoded, const double *params, double *constants) {
    size_t d = encoded->n_features;
    const double *cov = params + d;
    double *shape = constants + NORMAL_MEAN + d;
    double offset = -(double)d * log(M_PI) / 2;
    memcpy(constants + NORMAL_MEAN, params, d * sizeof(double));
    if (is_matrix(encoded->term)) {
        for (size_t i = 0; i < d * d; i++)
            shape[i] = 2 * cov[i];
        offset = matrix_cholesky(shape, d) ? offset : LOG_ZERO;
        matrix_invert_lower(shape, d);
        for (size_t j = 0; j < d; j++)
            offset += log(shape[j * (d + 1)]);
    } else {
        for (size_t j = 0; j < d; j++) {
            shape[j] = 0.5 / cov[variance_at(encoded->term, j)];
            offset += log(shape[j]) / 2;
        }
    }
    constants[NORMAL_OFFSET] = isfinite(offset) ? offset : LOG_ZERO;
}

static void log_densities(const EncodedTerm *encoded, const Block *block, const Tile *tile) {
    (is_matrix(encoded->term) ? kernel->full_normal : kernel->diagonal_normal)(block, tile);
}

static void accumulate(const EncodedTerm *encoded, const Block *block, const Tile *tile,
                       double *stats) {
    StatsLoop *moments = is_matrix(encoded->term) ? kernel->full_moments : kernel->diagonal_moments;
    moments(block, tile, stats, encoded->n_stats);
}

/* The unit of a column's floor. A very wide component gets a larger one, or rounding in its large
 * eigenvalues would swamp the floor of its small ones. */
static double floor_unit(const EncodedTerm *encoded, const double *cov, size_t j) {
    double variance = cov[variance_at(encoded->term, j)];
    return fmax(scale_of(encoded, j)->unit, 1e-2 * sqrt(fmax(variance, 0)));
}

/* Spherical components have one variance, so the finest column sets their floor. */
static double variance_floor(const EncodedTerm *encoded, size_t i, double level) {
    double unit = scale_of(encoded, i)->unit;
    for (size_t j = cov_size(encoded->term); j < encoded->n_features; j++)
        unit = fmin(unit, scale_of(encoded, j)->unit);
    return fmax(level * unit * unit, 1e-307);
}

/* Whether some eigenvalue is below `level`. Uses d * d of scratch. */
static bool is_narrower(const EncodedTerm *encoded, const double *cov, double level,
                        double *scratch) {
    size_t d = encoded->n_features;
    if (!is_matrix(encoded->term)) {
        for (size_t i = 0; i < cov_size(encoded->term); i++)
            if (cov[i] < variance_floor(encoded, i, level))
                return true;
        return false;
    }
    memcpy(scratch, cov, d * d * sizeof(double));
    for (size_t j = 0; j < d; j++)
        scratch[j * (d + 1)] -= level * floor_unit(encoded, cov, j) * floor_unit(encoded, cov, j);
    return !matrix_cholesky(scratch, d);
}

static void raise_eigenvalues(const EncodedTerm *encoded, double *cov, double *scratch) {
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

static void constrain(const EncodedTerm *encoded, double *params, double *scratch) {
    double *cov = params + encoded->n_features;
    if (!is_matrix(encoded->term))
        for (size_t i = 0; i < cov_size(encoded->term); i++)
            cov[i] = fmax(cov[i], variance_floor(encoded, i, FLOOR));
    else if (is_narrower(encoded, cov, FLOOR, scratch))
        raise_eigenvalues(encoded, cov, scratch);
}

static bool collapsed(const EncodedTerm *encoded, const double *params, double rows,
                      double *scratch) {
    size_t d = encoded->n_features;
    bool few = rows < 2 * ((double)d + 1) && !encoded->term->params[COV].shared;
    return is_narrower(encoded, params + d, few ? NARROW : 2 * FLOOR, scratch);
}

static double prior_rows(const Term *term) {
    return term->prior.given ? term->prior.values[0] : 0;
}

static double occam(const EncodedTerm *encoded, const Mixture *mixture, const double *rows) {
    const Term *term = encoded->term;
    size_t d = encoded->n_features;
    size_t size = encoded->n_stats - d;
    size_t count = term_end(term, mixture->k) - term->first;
    double *variances = NEW(double, count *size);
    bool held = true;
    for (size_t k = 0; k < count; k++) {
        held &= mixture_holds(mixture, term->first + k, &term->params[COV]);
        for (size_t i = 0; i < size; i++)
            variances[k * size + i] =
                mixture_params(mixture, term->first + k, term)[d + i % cov_size(term)];
    }
    Spreads spreads = {count, d, is_matrix(term), 1, encoded->own, rows + term->first, variances};
    double factor = held || prior_rows(term) > 0 ? NAN : spreads_occam(&spreads);
    free(variances);
    return factor;
}

static double prior_variance(const EncodedTerm *encoded, size_t j) {
    const Scale *scale = scale_of(encoded, j);
    return PRIOR_SHARE * fmax(scale->variance, scale->unit * scale->unit);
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

static void add_prior_scatter(const EncodedTerm *encoded, double *sum) {
    size_t d = encoded->n_features;
    for (size_t j = 0; j < d; j++)
        sum[is_matrix(encoded->term) ? j * (d + 1) : j] +=
            prior_rows(encoded->term) * prior_variance(encoded, j);
}

static double *blank_scatter(const EncodedTerm *encoded, double *room) {
    return memset(room, 0, (encoded->n_stats - encoded->n_features) * sizeof(double));
}

/* Gives `count` components one covariance. */
static void estimate_cov(const EncodedTerm *encoded, const Update *updates, size_t count) {
    size_t d = encoded->n_features;
    size_t size = cov_size(encoded->term);
    double *sum = blank_scatter(encoded, updates->statistics.scratch);
    double rows = 0;
    for (const Update *update = updates; update < updates + count; update++) {
        add_scatter(encoded, &update->statistics, update->params, sum);
        add_prior_scatter(encoded, sum);
        rows += update->statistics.rows + prior_rows(encoded->term);
    }
    if (!(rows > 0))
        return;
    for (size_t j = size; j < d; j++)
        sum[0] += sum[j];
    double *cov = updates->params + d;
    for (size_t i = 0; i < size; i++)
        cov[i] = sum[i] / (size < d ? rows * (double)d : rows);
    if (is_matrix(encoded->term))
        matrix_mirror(cov, d);
    constrain(encoded, updates->params, updates->statistics.scratch);
    for (size_t k = 1; k < count; k++)
        memcpy(updates[k].params + d, cov, size * sizeof(double));
}

static void maximise(const EncodedTerm *encoded, const Update *update) {
    const Statistics *statistics = &update->statistics;
    if (statistics->rows > 0 && !update_holds(update, MEAN))
        for (size_t j = 0; j < encoded->n_features; j++)
            update->params[j] += statistics->stats[j] / statistics->rows;
    if (!update_holds(update, COV))
        estimate_cov(encoded, update, 1);
}

static void pool(const EncodedTerm *encoded, const Update *updates, size_t count) {
    if (encoded->term->params[COV].shared && !update_holds(updates, COV))
        estimate_cov(encoded, updates, count);
}

/* Adds (P S P - rows P) / 2 to `slopes`, where P is the inverse covariance: the derivative by `cov`
 * of the log density of rows with scatter S. S is [d] or [d][d], and is overwritten. Returns the
 * trace of P S / 2. */
static double add_cov_slopes(const EncodedTerm *encoded, const double *shape, double *scatter,
                             double rows, double *slopes) {
    size_t d = encoded->n_features;
    double trace = 0;
    if (!is_matrix(encoded->term)) {
        for (size_t j = 0; j < d; j++) {
            trace += shape[j] * scatter[j];
            slopes[variance_at(encoded->term, j)] += shape[j] * (2 * shape[j] * scatter[j] - rows);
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

static void gradient(const EncodedTerm *encoded, const Statistics *statistics, const double *params,
                     double *slopes) {
    size_t d = encoded->n_features;
    double *first = statistics->scratch + encoded->n_constants;
    double *scatter = blank_scatter(encoded, first + d);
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
    add_cov_slopes(encoded, shape, scatter, statistics->rows, slopes + d);
}

/* The log density of the prior's rows. */
static double log_prior(const EncodedTerm *encoded, const double *params, const uint8_t *freedom,
                        double *slopes, double *scratch) {
    (void)freedom;
    size_t d = encoded->n_features;
    double rows = prior_rows(encoded->term);
    double *constants = scratch;
    double *scatter = blank_scatter(encoded, constants + encoded->n_constants);
    prepare(encoded, params, constants);
    add_prior_scatter(encoded, scatter);
    return rows * constants[NORMAL_OFFSET] -
           add_cov_slopes(encoded, constants + NORMAL_MEAN + d, scatter, rows, slopes + d);
}

static void guess(const EncodedTerm *encoded, double *params) {
    size_t d = encoded->n_features;
    for (size_t j = 0; j < d; j++) {
        params[j] = scale_of(encoded, j)->mean;
        params[d + variance_at(encoded->term, j)] = prior_variance(encoded, j);
    }
}

static void locate(const EncodedTerm *encoded, const double *row, double *coordinates) {
    for (size_t j = 0; j < encoded->n_features; j++)
        coordinates[j] = row[j] - scale_of(encoded, j)->mean;
}

/* Replaces `cov` by its Cholesky factor. */
static void prepare_draws(const Term *term, double *params) {
    double *cov = params + term->n_columns;
    if (is_matrix(term))
        matrix_cholesky(cov, term->n_columns);
    else
        for (size_t i = 0; i < cov_size(term); i++)
            cov[i] = sqrt(cov[i]);
}

static void draw(const Term *term, const double *params, double size, Random *random, double *row) {
    (void)size;
    size_t d = term->n_columns;
    const double *factor = params + d;
    for (size_t j = 0; j < d; j++)
        row[j] = gsl_ran_gaussian_ziggurat(random, 1);
    for (size_t j = d; j-- > 0;)
        row[j] = params[j] + (is_matrix(term) ? vector_dot(factor + j * d, row, j + 1)
                                              : factor[variance_at(term, j)] * row[j]);
}

static void apply_structure(Term *term) {
    covariance_apply_structure(term, &term->params[COV]);
}

static double mean_of(const Term *term, const double *params, size_t column) {
    (void)term;
    return params[column];
}

static double covariance(const Term *term, const double *params, size_t i, size_t j) {
    size_t slot = param_matrix_slot(&term->params[COV], i, j);
    return slot == NO_SLOT ? 0 : params[slot - term->offset];
}

static double spread(const Term *term, const double *params, size_t column) {
    return sqrt(covariance(term, params, column, column));
}

const Family GAUSSIAN = {
    .name = "gaussian",
    .summary = "one or more real numbers",
    .input = {.kind = INPUT_NUMBERS},
    .params =
        {{.name = "mean", .domain = DOMAIN_REAL, .extent = EXTENT_COLUMNS, .centre = true},
         {.name = "cov", .domain = DOMAIN_DEFINITE, .extent = EXTENT_MATRIX, .can_share = true}},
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
    .draw = draw,
    .spread = spread,
    .mean = mean_of,
    .covariance = covariance,
};
