/* The scales of real columns, which make every floor and start independent of units. */
#pragma once

#include "model/dataset.h"

typedef struct {
    size_t rows; /* that have a value, which is any but NAN */
    double mean, variance;
    /* The standard deviation, or less if far clusters or outliers inflate it. Always above 0. */
    double unit;
    /* The step between its values, and their range with one step added. Both are above 0. */
    double resolution, range;
} Scale;

/* One for each column of `data`, whose frequencies sum to `total`. */
Scale *scales_new(const Dataset *data, double total);
