#include "family/shared/elliptical.h"

#include <float.h>
#include <gsl/gsl_randist.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/matrix.h"
#include "base/memory.h"
#include "family/shared/gaps.h"

/* EncodedTerm.own. The table of gaps follows the scales. */
typedef struct {
    const size_t *gaps; /* or NULL */
    bool inverts;       /* the constants end with half the inverse of the scale */
    Scale scales[];
} Columns;

static const Columns *columns_of(const EncodedTerm *encoded) {
    return encoded->own;
}

static const Param *scale_param(const Term *term) {
    return &term->params[ELLIPTICAL_SCALE];
}

static bool is_matrix(const Term *term) {
    return covariance_is_matrix(scale_param(term));
}

static size_t scatter_size(const Term *term) {
    return covariance_scatter_size(scale_param(term));
}

size_t elliptical_stats(const Term *term) {
    return term->n_columns + scatter_size(term);
}

size_t elliptical_constants(const Term *term) {
    return NORMAL_MEAN + elliptical_stats(term);
}

/* ---- The pass */

/* Constants for scoring serve later batches too, which may have gaps where this one has none. */
static Columns *columns_new(const EncodedTerm *encoded) {
    size_t d = encoded->data->width;
    Buffer gaps = gaps_tabulate(encoded->data);
    Columns *columns = memory_zeroed(1, sizeof(Columns) + d * sizeof(Scale) + gaps.length);
    columns->inverts = is_matrix(encoded->term) && (encoded->scoring || gaps.length > 0);
    if (gaps.length > 0)
        columns->gaps = memcpy(columns->scales + d, gaps.bytes, gaps.length);
    buffer_free(&gaps);
    if (!encoded->scoring) {
        Scale *scales = scales_new(encoded->data, encoded->total);
        memcpy(columns->scales, scales, d * sizeof(Scale));
        free(scales);
    }
    return columns;
}

/* A copy of a block, and then what the kernel needs to fill it or to take its moments. */
static size_t filling_room(const Term *term) {
    return term->n_columns * (2 * (size_t)BLOCK_ROWS) + scatter_size(term);
}

void elliptical_bind(EncodedTerm *encoded, size_t more_constants, size_t more_stats) {
    const Term *term = encoded->term;
    size_t d = encoded->n_features = encoded->n_coordinates = encoded->data->width;
    const Columns *columns = encoded->own = columns_new(encoded);
    encoded->n_stats = elliptical_stats(term) + more_stats;
    encoded->n_constants =
        elliptical_constants(term) + more_constants + (columns->inverts ? d * d : 0);
    encoded->n_scratch = (is_matrix(term) || columns->gaps ? filling_room(term) : 1) +
                         covariance_scratch_size(scale_param(term));
    encoded->row_cost = (double)(5 * d + scatter_size(term)) +
                        gaps_cost(columns->gaps, encoded->data, is_matrix(term));
    encoded->component_cost = covariance_cost(&term->params[ELLIPTICAL_SCALE]);
}

double elliptical_encode(const EncodedTerm *encoded, const double *row, EncodedRow out) {
    for (size_t j = 0; j < encoded->n_features; j++)
        out.features[j * BLOCK_ROWS] = row[j];
    return 0;
}

static void factorise(const Term *term, const double *params, double *constants) {
    size_t d = term->n_columns;
    memcpy(constants + NORMAL_MEAN, params, d * sizeof(double));
    constants[NORMAL_OFFSET] =
        covariance_factor(scale_param(term), params, constants + NORMAL_MEAN + d);
}

static void square_factor(size_t d, const double *constants, double *precision) {
    const double *factor = constants + NORMAL_MEAN + d;
    memset(precision, 0, d * d * sizeof(double));
    for (size_t row = 0; row < d; row++)
        for (size_t i = 0; i <= row; i++)
            vector_add(precision + i * d, factor[row * d + i], factor + row * d, i + 1);
    matrix_mirror(precision, d);
}

void elliptical_prepare(const EncodedTerm *encoded, const double *params, double *constants) {
    size_t d = encoded->n_features;
    factorise(encoded->term, params, constants);
    if (columns_of(encoded)->inverts)
        square_factor(d, constants, constants + encoded->n_constants - d * d);
}

FilledBlock elliptical_open(const EncodedTerm *encoded, const Block *block, double *scratch) {
    FilledBlock filled = {encoded, *block, gaps_in_block(columns_of(encoded)->gaps, block->index),
                          scratch};
    size_t size = block->n_features * BLOCK_ROWS;
    if (filled.runs) {
        filled.block.features = memcpy(scratch, block->features, size * sizeof(double));
        filled.scratch += size;
    }
    return filled;
}

/* `room` is as filling_room() has it. Without a matrix, the factor is the precision. */
static Completion completion_of(const Term *term, const double *constants, size_t n_constants,
                                double *room) {
    size_t d = term->n_columns;
    return (Completion){.d = d,
                        .matrix = is_matrix(term),
                        .mean = constants + NORMAL_MEAN,
                        .precision = is_matrix(term) ? constants + n_constants - d * d
                                                     : constants + NORMAL_MEAN + d,
                        .features = room,
                        .scratch = room + d * BLOCK_ROWS};
}

static void fill(const FilledBlock *filled, const double *constants, double *volumes,
                 const double *weights, double *stats) {
    if (!filled->runs)
        return;
    Completion job = completion_of(filled->encoded->term, constants, filled->encoded->n_constants,
                                   (double *)filled->block.features);
    job.volumes = volumes;
    job.weights = weights;
    job.second = stats ? stats + job.d : NULL;
    kernel->complete(filled->runs, &job);
}

void elliptical_fill(const FilledBlock *filled, const double *constants, double *volumes) {
    fill(filled, constants, volumes, NULL, NULL);
}

void elliptical_fill_weighted(const FilledBlock *filled, const double *constants,
                              const double *weights, double *stats) {
    fill(filled, constants, NULL, weights, stats);
}

void elliptical_normal(const FilledBlock *filled, const Tile *tile) {
    Tile own = *tile;
    own.scratch = filled->scratch;
    (is_matrix(filled->encoded->term) ? kernel->full_normal
                                      : kernel->diagonal_normal)(&filled->block, &own);
}

void elliptical_moments(const FilledBlock *filled, const Tile *tile, double *stats) {
    const EncodedTerm *encoded = filled->encoded;
    StatsLoop *moments = is_matrix(encoded->term) ? kernel->full_moments : kernel->diagonal_moments;
    Tile own = *tile;
    own.scratch = filled->scratch;
    moments(&filled->block, &own, stats, encoded->n_stats);
}

/* ---- After the pass */

static double mass_of(const EncodedTerm *encoded, const Statistics *statistics) {
    size_t place = elliptical_stats(encoded->term);
    return encoded->n_stats > place ? statistics->stats[place] : statistics->rows;
}

/* Adds a component's scatter about `mean` to `sum`: [d], or the lower triangle of [d][d]. The
 * statistics are about the mean at which they were gathered. */
static void add_scatter(const EncodedTerm *encoded, const Statistics *statistics,
                        const double *mean, double *sum) {
    size_t d = encoded->n_features;
    const double *old = statistics->constants + NORMAL_MEAN;
    const double *first = statistics->stats;
    const double *second = first + d;
    double mass = mass_of(encoded, statistics);
    bool matrix = is_matrix(encoded->term);
    for (size_t i = 0; i < d; i++) {
        double shift = mean[i] - old[i];
        for (size_t j = matrix ? 0 : i; j <= i; j++)
            sum[matrix ? i * d + j : i] += second[matrix ? i * d + j : i] - shift * first[j] -
                                           (mean[j] - old[j]) * (first[i] - mass * shift);
        /* After a leap of the mean, rounding can leave less than nothing. Erring wide is safe. */
        sum[matrix ? i * (d + 1) : i] += 16 * DBL_EPSILON * mass * shift * shift;
    }
}

static void add_update_scatter(const EncodedTerm *encoded, const Update *update, double *sum) {
    add_scatter(encoded, &update->statistics, update->params, sum);
}

static Covariance cov_of(const EncodedTerm *encoded) {
    return (Covariance){encoded, scale_param(encoded->term), columns_of(encoded)->scales,
                        add_update_scatter};
}

void elliptical_maximise(const EncodedTerm *encoded, const Update *update) {
    double mass = mass_of(encoded, &update->statistics);
    if (mass > 0 && !update_holds(update, ELLIPTICAL_MEAN))
        for (size_t j = 0; j < encoded->n_features; j++)
            update->params[j] += update->statistics.stats[j] / mass;
    covariance_maximise(cov_of(encoded), update);
}

void elliptical_pool(const EncodedTerm *encoded, const Update *updates, size_t count) {
    covariance_pool(cov_of(encoded), updates, count);
}

void elliptical_gradient(const EncodedTerm *encoded, const Statistics *statistics,
                         const double *params, double *slopes) {
    const Term *term = encoded->term;
    size_t d = encoded->n_features;
    double mass = mass_of(encoded, statistics);
    double *first = statistics->scratch + elliptical_constants(term);
    double *scatter = memset(first + d, 0, scatter_size(term) * sizeof(double));
    const double *constants = statistics->moved ? statistics->scratch : statistics->constants;
    const double *shape = constants + NORMAL_MEAN + d;
    if (statistics->moved)
        factorise(term, params, statistics->scratch);
    for (size_t j = 0; j < d; j++)
        first[j] =
            statistics->stats[j] - mass * (params[j] - statistics->constants[NORMAL_MEAN + j]);
    add_scatter(encoded, statistics, params, scatter);
    for (size_t i = 0; i < term->size; i++)
        slopes[i] = constants[NORMAL_OFFSET] == LOG_ZERO ? NAN : 0;
    for (size_t i = 0; i < d; i++)
        if (is_matrix(term))
            vector_add(slopes, 2 * vector_dot(shape + i * d, first, i + 1), shape + i * d, i + 1);
        else
            slopes[i] += 2 * shape[i] * first[i];
    covariance_add_slopes(scale_param(term), shape, scatter, statistics->rows, slopes);
}

double elliptical_log_prior(const EncodedTerm *encoded, const double *params,
                            const uint8_t *freedom, double *slopes, double *scratch) {
    (void)freedom;
    return covariance_log_prior(cov_of(encoded), params, slopes, scratch);
}

/* ---- The search and the diagnosis */

void elliptical_guess(const EncodedTerm *encoded, double *params) {
    for (size_t j = 0; j < encoded->n_features; j++)
        params[j] = columns_of(encoded)->scales[j].mean;
    covariance_guess(cov_of(encoded), params);
}

void elliptical_locate(const EncodedTerm *encoded, const double *row, double *coordinates) {
    for (size_t j = 0; j < encoded->n_features; j++)
        coordinates[j] = isnan(row[j]) ? 0 : row[j] - columns_of(encoded)->scales[j].mean;
}

bool elliptical_check(const EncodedTerm *encoded, Error *error) {
    for (size_t j = 0; j < encoded->n_features; j++)
        if (columns_of(encoded)->scales[j].rows == 0)
            return error_set(error, "column '%s' has no values; leave it out",
                             encoded->term->columns[j]);
    return covariance_check(cov_of(encoded), error);
}

void elliptical_constrain(const EncodedTerm *encoded, double *params, double *scratch) {
    covariance_constrain(cov_of(encoded), params, scratch);
}

bool elliptical_collapsed(const EncodedTerm *encoded, const double *params, double rows,
                          double *scratch) {
    return covariance_collapsed(cov_of(encoded), params, rows, scratch);
}

double elliptical_occam(const EncodedTerm *encoded, const Mixture *mixture, const double *rows) {
    return covariance_occam(cov_of(encoded), mixture, rows);
}

/* ---- One component on its own */

void elliptical_apply_structure(Term *term) {
    covariance_apply_structure(term, &term->params[ELLIPTICAL_SCALE]);
}

void elliptical_prepare_draws(const Term *term, double *params) {
    covariance_take_root(scale_param(term), params);
}

void elliptical_draw(const Term *term, const double *params, double stretch, Random *random,
                     double *row) {
    for (size_t j = 0; j < term->n_columns; j++)
        row[j] = gsl_ran_gaussian_ziggurat(random, stretch);
    covariance_correlate(scale_param(term), params, row);
    vector_add(row, 1, params, term->n_columns);
}

static void complete_block(const Completion *job, const GapRun *runs, double *values, size_t rows) {
    for (size_t i = 0; i < BLOCK_ROWS * job->d; i++)
        job->features[i] = values[i % BLOCK_ROWS % rows * job->d + i / BLOCK_ROWS];
    kernel->complete(runs, job);
    for (size_t row = 0; row < rows; row++)
        for (size_t j = 0; j < job->d; j++)
            values[row * job->d + j] = job->features[j * BLOCK_ROWS + row];
}

void elliptical_complete(const Term *term, const double *params, Dataset *rows) {
    size_t n_constants = elliptical_constants(term) + scatter_size(term);
    double *room = memory_aligned(filling_room(term) + n_constants, sizeof(double));
    double *constants = room + filling_room(term);
    Buffer gaps = gaps_tabulate(rows);
    factorise(term, params, constants);
    if (is_matrix(term))
        square_factor(term->n_columns, constants, constants + elliptical_constants(term));
    Completion job = completion_of(term, constants, n_constants, room);
    for (size_t index = 0; index < blocks_for(rows->rows); index++) {
        const GapRun *runs = gaps_in_block((const size_t *)(void *)gaps.bytes, index);
        if (runs)
            complete_block(&job, runs, rows->values + index * BLOCK_ROWS * job.d,
                           block_real_rows(rows, index));
    }
    buffer_free(&gaps);
    free(room);
}

double elliptical_mean(const Term *term, const double *params, size_t column) {
    (void)term;
    return params[column];
}

double elliptical_spread(const Term *term, const double *params, size_t column) {
    return sqrt(covariance_element(scale_param(term), params, column, column));
}

/* With the correlation as cos(lag), a circle becomes (cos t, cos(t - lag)) in standard units. */
void elliptical_contour(const Term *term, const double *params, const size_t columns[2],
                        double radius, double turn, double point[2]) {
    double spreads[] = {elliptical_spread(term, params, columns[0]),
                        elliptical_spread(term, params, columns[1])};
    double correlation = covariance_element(scale_param(term), params, columns[0], columns[1]) /
                         spreads[0] / spreads[1];
    double lags[] = {0, acos(fmin(fmax(correlation, -1), 1))};
    for (size_t i = 0; i < 2; i++)
        point[i] = params[columns[i]] + radius * spreads[i] * cos(2 * M_PI * turn - lags[i]);
}
