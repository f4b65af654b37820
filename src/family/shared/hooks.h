/* Hooks that several families use as they are. */
#pragma once

#include "model/family.h"

/* For a log density that is the sum of constants[j] * feature[j]. Statistic j sums feature j. */
void linear_bind(Encoded *encoded, size_t n_features);
void linear_log_densities(const Encoded *encoded, const Block *block, const Tile *tile);
void linear_accumulate(const Encoded *encoded, const Block *block, const Tile *tile, double *stats);

/* For a log density that is the sum of constants[code[j]]. The statistics count each code. */
void lookup_bind(Encoded *encoded, size_t n_codes, size_t table_size);
void lookup_log_densities(const Encoded *encoded, const Block *block, const Tile *tile);
void lookup_accumulate(const Encoded *encoded, const Block *block, const Tile *tile, double *stats);

/* For rows of {successes, trials}. */
void trials_locate(const Encoded *encoded, const double *row, double *coordinates);
double trials_capacity(const Encoded *encoded, size_t k);
void trials_count(const double *row, double counts[2]);

double column_largest(const Dataset *data, size_t column);

static inline const double *stats_of(const Encoded *encoded, const Statistics *statistics,
                                     size_t k) {
    return statistics->stats + k * encoded->n_stats;
}
