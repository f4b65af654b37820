/* Noise:  f = 1 / the volume of a box, which is preset and not estimated. The density holds outside
 * the box too, so that a new row far from all the others is noise and not impossible (Banfield and
 * Raftery, "Model-based Gaussian and non-Gaussian clustering", 1993). */
#include <math.h>

#include "family/shared/hooks.h"
#include "family/shared/rowwise.h"

static void span_column(const Term *term, const Dataset *data, size_t j, double *min, double *max) {
    *min = INFINITY;
    *max = -INFINITY;
    for (size_t i = 0; i < data->rows; i++) {
        const double *row = dataset_row(data, i);
        for (size_t at = j; at <= j + term->censored; at++) {
            *min = isfinite(row[at]) && row[at] < *min ? row[at] : *min;
            *max = isfinite(row[at]) && row[at] > *max ? row[at] : *max;
        }
    }
    if (*min < *max)
        return;
    double only = isfinite(*min) ? *min : 0; /* any width fits a constant column alike */
    *min = only - fmax(0.5, 1e-15 * fabs(only));
    *max = only + fmax(0.5, 1e-15 * fabs(only));
}

/* Proportions and angles have a range of their own. */
static bool preset(const Term *term, const Dataset *data, double *box) {
    size_t d = term->n_columns;
    if (term->input.support == SUPPORT_PROBABILITY || term->input.angle) {
        box[0] = 0;
        box[1] = term->input.angle ? term->period : 1;
        return true;
    }
    for (size_t j = 0; data && j < d; j++)
        span_column(term, data, j, box + j, box + d + j);
    return data != NULL;
}

static double log_height(double min, double max) {
    return max > min ? -log(max / 2 - min / 2) - M_LN2 : LOG_ZERO;
}

static void bind(EncodedTerm *encoded) {
    encoded->n_features = encoded->n_constants = encoded->term->n_columns;
}

/* A missing cell drops its factor. */
static double encode(const EncodedTerm *encoded, const double *row, EncodedRow out) {
    for (size_t j = 0; j < encoded->n_features; j++)
        out.features[j * BLOCK_ROWS] = !isnan(row[j]);
    return 0;
}

static void prepare(const EncodedTerm *encoded, const double *box, double *constants) {
    for (size_t j = 0; j < encoded->n_features; j++)
        constants[j] = log_height(box[j], box[encoded->n_features + j]);
}

static void accumulate(const EncodedTerm *encoded, const Block *block, const Tile *tile,
                       double *stats) { /* NOLINT(readability-non-const-parameter): it is a hook */
    (void)encoded;
    (void)block;
    (void)tile;
    (void)stats;
}

static void gradient(const EncodedTerm *encoded, const Statistics *statistics, const double *box,
                     double *slopes) {
    (void)statistics;
    (void)box;
    for (size_t i = 0; i < encoded->term->size; i++)
        slopes[i] = 0;
}

static void draw(const Term *term, const double *box, double size, Random *random, double *row) {
    (void)size;
    for (size_t j = 0; j < term->n_columns; j++) {
        double share = random_uniform(random);
        row[j] = (1 - share) * box[j] + share * box[term->n_columns + j];
    }
}

static double spread(const Term *term, const double *box, size_t column) {
    return (box[term->n_columns + column] - box[column]) / sqrt(12);
}

static double mean_of(const Term *term, const double *box, size_t column) {
    return box[column] / 2 + box[term->n_columns + column] / 2;
}

/* ---- Row by row */

static void case_log_densities(const Cases *cases, double *out) {
    double height = log_height(cases->centre[0], cases->others[0]);
    EACH_CASE (i, cases)
        out[i] = height;
}

static double log_between(const Term *term, const double *box, double lower, double upper) {
    (void)term;
    return log(fmax(fmin(upper, box[1]) - fmax(lower, box[0]), 0)) + log_height(box[0], box[1]);
}

static double mean(const double *box) {
    return box[0] / 2 + box[1] / 2;
}

static const Univariate DISTRIBUTION = {
    &ROWWISE_STEPS, LINK_IDENTITY, plain_encode, case_log_densities, .log_between = log_between,
    .mean = mean};

const Family UNIFORM = {
    .name = "uniform",
    .summary = "noise among real numbers, as in uniform+gaussian",
    .input = {.kind = INPUT_NUMBERS, .gaps = true},
    .params = {{.name = "min", .domain = DOMAIN_REAL, .extent = EXTENT_COLUMNS, .preset = true},
               {.name = "max", .domain = DOMAIN_REAL, .extent = EXTENT_COLUMNS, .preset = true}},
    .preset = preset,
    .steps = {.bind = bind,
              .encode = encode,
              .prepare = prepare,
              .log_densities = linear_log_densities,
              .accumulate = accumulate,
              .gradient = gradient},
    .univariate = &DISTRIBUTION,
    .spread = spread,
    .draw = draw,
    .mean = mean_of,
};
