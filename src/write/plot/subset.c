#include "write/plot/subset.h"

#include <gsl/gsl_sort.h>
#include <math.h>
#include <stdlib.h>

#include "base/memory.h"

enum {
    QUANTILE_ROWS = 4000,
    TAIL_ROWS = QUANTILE_ROWS / 50,
    FENCE = 2, /* how many widths of the bulk a value may lie beyond it */
};

/* One row from each of `count` equal shares of the total frequency. The place within a share moves
 * on by the golden ratio, so that a period in the rows' order does not show. */
size_t *subset_rows(const Dataset *data, size_t count) {
    const double golden = 0.6180339887498949;
    size_t *rows = NEW(size_t, count), row = 0;
    double share = dataset_total(data) / (double)count, passed = dataset_freq(data, 0);
    for (size_t i = 0; i < count; i++) {
        double target = ((double)i + fmod((double)(i + 1) * golden, 1)) * share;
        while (passed < target && row + 1 < data->rows)
            passed += dataset_freq(data, ++row);
        rows[i] = row;
    }
    return rows;
}

static Range bulk(const Dataset *data, Measure measure) {
    size_t *rows = subset_rows(data, QUANTILE_ROWS);
    double values[QUANTILE_ROWS];
    for (size_t i = 0; i < QUANTILE_ROWS; i++)
        values[i] = measure_of(measure, dataset_row(data, rows[i]));
    free(rows);
    gsl_sort(values, 1, QUANTILE_ROWS);
    return (Range){values[TAIL_ROWS], values[QUANTILE_ROWS - 1 - TAIL_ROWS]};
}

Range subset_range(const Dataset *data, Measure measure) {
    Range range = bulk(data, measure);
    double reach = range.high > range.low ? FENCE * (range.high - range.low) : INFINITY;
    Range fences = {range.low - reach, range.high + reach};
    for (size_t row = 0; row < data->rows; row++) {
        double value = measure_of(measure, dataset_row(data, row));
        if (range_side(fences, value) == 0)
            range = (Range){fmin(range.low, value), fmax(range.high, value)};
    }
    return range;
}
