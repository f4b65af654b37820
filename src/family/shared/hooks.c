#include "family/shared/hooks.h"

#include <math.h>

#include "kernel/kernel.h"

void linear_bind(Binding *binding, size_t n_features) {
    binding->n_features = binding->n_constants = binding->n_stats = n_features;
    binding->n_coordinates = 1;
    binding->row_cost = 2 * (double)n_features;
    binding->has_base = true;
}

void linear_log_densities(const Binding *binding, const Block *block, const Tile *tile) {
    (void)binding;
    kernel->linear(block, tile);
}

void linear_accumulate(const Binding *binding, const Block *block, const Tile *tile,
                       double *stats) {
    kernel->sums(block, tile, stats, binding->n_stats);
}

void lookup_bind(Binding *binding, size_t n_codes, size_t table_size) {
    binding->n_codes = n_codes;
    binding->n_constants = binding->n_stats = table_size;
    binding->row_cost = 20 * (double)n_codes; /* lookups do not vectorise */
}

void lookup_log_densities(const Binding *binding, const Block *block, const Tile *tile) {
    (void)binding;
    kernel->lookup(block, tile);
}

void lookup_accumulate(const Binding *binding, const Block *block, const Tile *tile,
                       double *stats) {
    kernel->histogram(block, tile, stats, binding->n_stats);
}

/* The arcsine of the root gives a proportion the same variance, 1 / (4 trials), everywhere. */
void trials_locate(const Binding *binding, const double *row, double *coordinates) {
    coordinates[0] = 2 * sqrt(binding->largest_size) * asin(sqrt(row[0] / row[1]));
}

/* n trials show the first n moments of the mixing distribution, and no more. */
double trials_capacity(const Binding *binding, size_t k) {
    (void)k;
    return binding->largest_size;
}

void trials_count(const double *row, double counts[2]) {
    counts[0] = row[0];
    counts[1] = row[1] - row[0];
}

double column_largest(const Dataset *data, size_t column) {
    double largest = 0;
    for (size_t row = 0; row < data->rows; row++)
        if (dataset_row(data, row)[column] > largest)
            largest = dataset_row(data, row)[column];
    return largest;
}
