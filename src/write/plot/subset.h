/* A few rows that stand for a whole data set. */
#pragma once

#include "model/dataset.h"

/* `count` row numbers in ascending order, each row about as often as its frequency says. */
size_t *subset_rows(const Dataset *data, size_t count);

typedef struct {
    double low, high;
} Range;

/* One number of a row: a column, over the column that holds its size unless that is NO_SIZE. */
typedef struct {
    size_t column, size_column;
} Measure;

#define NO_SIZE SIZE_MAX

static inline double measure_of(Measure measure, const double *row) {
    return row[measure.column] / (measure.size_column == NO_SIZE ? 1 : row[measure.size_column]);
}

/* The measure's range, less the few values so far out that they would squeeze the rest. */
Range subset_range(const Dataset *data, Measure measure);

static inline int range_side(Range range, double value) {
    return (value > range.high) - (value < range.low);
}

/* With some air at both ends. */
static inline Range range_padded(Range range) {
    double air = (range.high - range.low) / 20;
    return (Range){range.low - air, range.high + air};
}
