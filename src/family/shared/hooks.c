#include "family/shared/hooks.h"

#include <float.h>
#include <math.h>

#include "base/special.h"
#include "kernel/kernel.h"
#include "model/estep.h"

void linear_bind(EncodedTerm *encoded, size_t n_features) {
    encoded->n_features = encoded->n_constants = encoded->n_stats = n_features;
    encoded->n_coordinates = 1;
    encoded->row_cost = 2 * (double)n_features;
    encoded->has_base = true;
}

void linear_log_densities(const EncodedTerm *encoded, const Block *block, const Tile *tile) {
    (void)encoded;
    kernel->linear(block, tile);
}

void linear_accumulate(const EncodedTerm *encoded, const Block *block, const Tile *tile,
                       double *stats) {
    kernel->sums(block, tile, stats, encoded->n_stats);
}

void lookup_bind(EncodedTerm *encoded, size_t n_codes, size_t table_size) {
    encoded->n_codes = n_codes;
    encoded->n_constants = encoded->n_stats = table_size;
    encoded->prepares_by_data = true;
    encoded->row_cost = 20 * (double)n_codes; /* lookups do not vectorise */
}

void lookup_log_densities(const EncodedTerm *encoded, const Block *block, const Tile *tile) {
    (void)encoded;
    kernel->lookup(block, tile);
}

void lookup_accumulate(const EncodedTerm *encoded, const Block *block, const Tile *tile,
                       double *stats) {
    kernel->histogram(block, tile, stats, encoded->n_stats);
}

/* The arcsine of the root gives a proportion the same variance, 1 / (4 trials), everywhere. */
void trials_locate(const EncodedTerm *encoded, const double *row, double *coordinates) {
    coordinates[0] = 2 * sqrt(encoded->largest_size) * asin(sqrt(row[0] / row[1]));
}

/* n trials show the first n moments of the mixing distribution, and no more. */
double trials_capacity(const EncodedTerm *encoded, size_t k) {
    (void)k;
    return encoded->largest_size;
}

double trials_encode(const double *row, double *features) {
    trials_count(row, features);
    return log_choose(row[1], row[0]);
}

double trials_working(const double *row) {
    return log((row[0] + 0.5) / (row[1] - row[0] + 0.5));
}

void trials_count(const double *row, double counts[2]) {
    counts[0] = row[0];
    counts[1] = row[1] - row[0];
}

double events_encode(const double *row, double *features) {
    features[0] = row[0];
    features[1] = row[1];
    return row[0] * log_or_zero(row[1]) - log_factorial(row[0]);
}

double events_working(const double *row) {
    return log((row[0] + 0.5) / row[1]);
}

double shares_size(const double *row, size_t columns) {
    double size = 0;
    for (size_t j = 0; j < columns; j++)
        size += row[j];
    return size;
}

/* Roots of the shares, so that distances are Hellinger's. */
void shares_locate(const EncodedTerm *encoded, const double *row, double *coordinates) {
    double size = shares_size(row, encoded->data->width);
    for (size_t j = 0; j < encoded->data->width; j++)
        coordinates[j] = sqrt(row[j] / size);
}

double shares_outcomes(const EncodedTerm *encoded) {
    double columns = (double)encoded->data->width;
    return round(exp(log_choose(encoded->largest_size + columns - 1, columns - 1)));
}

/* Turns each share into its share of what the earlier columns leave. */
void shares_prepare_draws(const Term *term, double *probs) {
    double rest = 0;
    for (size_t j = term->n_columns; j-- > 0;) {
        rest += probs[j];
        probs[j] = ratio_or_zero(probs[j], rest);
    }
}

double plain_encode(const double *row, double *features) {
    features[0] = row[0];
    return 0;
}

double logged_encode(const double *row, double *features) {
    features[0] = log(row[0]);
    return -features[0];
}

double logged_working(const double *row) {
    return log(row[0]);
}

double keep_positive(double x) {
    return fmin(fmax(x, DBL_MIN), DBL_MAX);
}

double column_largest(const Dataset *data, size_t column) {
    double largest = 0;
    for (size_t row = 0; row < data->rows; row++)
        if (dataset_row(data, row)[column] > largest)
            largest = dataset_row(data, row)[column];
    return largest;
}
