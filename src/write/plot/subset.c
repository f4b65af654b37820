#include "write/plot/subset.h"

#include <gsl/gsl_sort.h>
#include <math.h>
#include <stdlib.h>

#include "base/memory.h"

enum {
    QUANTILE_ROWS = 4000,
    FENCE = 2, /* how many widths of the bulk a value may lie beyond it */
};

static const double TAIL_SHARE = 0.02;

/* One row from each of `most` equal shares of the total frequency. The place within a share moves
 * on by the golden ratio, so that a period in the rows' order does not show. */
Subset subset_new(const Dataset *data, size_t most) {
    const double golden = 0.6180339887498949;
    bool all = data->rows <= most;
    size_t count = all ? data->rows : most, row = 0;
    Subset subset = {count, NEW(size_t, count), NEW(double, count)};
    double share = dataset_total(data) / (double)count, passed = dataset_freq(data, 0);
    for (size_t i = 0; i < count; i++) {
        double target = ((double)i + fmod((double)(i + 1) * golden, 1)) * share;
        while (passed < target && row + 1 < data->rows)
            passed += dataset_freq(data, ++row);
        subset.rows[i] = all ? i : row;
        subset.freq[i] = all ? dataset_freq(data, i) : share;
    }
    return subset;
}

void subset_free(Subset *subset) {
    free(subset->rows);
    free(subset->freq);
}

size_t *subset_order(const Subset *subset, const Dataset *data, Measure measure) {
    size_t *order = NEW(size_t, subset->count);
    double *keys = NEW(double, subset->count);
    for (size_t i = 0; i < subset->count; i++)
        keys[i] = fmin(measure_of(measure, dataset_row(data, subset->rows[i])), INFINITY);
    gsl_sort_index(order, keys, 1, subset->count);
    free(keys);
    return order;
}

/* From the lowest to the highest place, without a small share of the rows at each end. */
static Range bulk(const Dataset *data, Measure measure, Spacing spacing) {
    Subset subset = subset_new(data, QUANTILE_ROWS);
    double places[QUANTILE_ROWS], total = 0, passed = 0;
    size_t count = 0;
    for (size_t i = 0; i < subset.count; i++) {
        double value = measure_of(measure, dataset_row(data, subset.rows[i]));
        places[count] = spacing_apply(spacing, value);
        if (isfinite(places[count]))
            total += subset.freq[count++] = subset.freq[i];
    }
    gsl_sort2(places, 1, subset.freq, 1, count);
    Range range = RANGE_EMPTY;
    for (size_t i = 0; i < count; i++) {
        if (passed + subset.freq[i] > TAIL_SHARE * total && passed < (1 - TAIL_SHARE) * total)
            range = range_with(range, places[i]);
        passed += subset.freq[i];
    }
    subset_free(&subset);
    return range;
}

Range subset_range(const Dataset *data, Measure measure, Spacing spacing) {
    Range fences = bulk(data, measure, spacing), range = RANGE_EMPTY;
    double reach = FENCE * (fences.high - fences.low);
    fences =
        reach > 0 ? (Range){fences.low - reach, fences.high + reach} : (Range){-INFINITY, INFINITY};
    for (size_t row = 0; row < data->rows; row++) {
        double value = measure_of(measure, dataset_row(data, row));
        if (range_has(fences, spacing_apply(spacing, value)))
            range = range_with(range, value);
    }
    return range;
}

bool measure_is_whole(const Dataset *data, Measure measure) {
    for (size_t row = 0; row < data->rows; row++) {
        double value = measure_of(measure, dataset_row(data, row));
        if (isfinite(value) && (value != floor(value) || fabs(value) > 0x1p53))
            return false;
    }
    return true;
}
