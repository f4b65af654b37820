#include "family/shared/ranks.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "family/shared/hooks.h"

enum { DENSE_PER_ROW = 32, SHORT_GAP = 16 };

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Flags the small counts in `occurs`, and lists the others. Returns the length of that list. */
static size_t survey(const Dataset *data, bool *occurs, size_t n_dense, double *large) {
    size_t n_large = 0;
    for (size_t row = 0; row < data->rows; row++) {
        const double *counts = dataset_row(data, row);
        for (size_t j = 0; j < 2 * data->width - 1; j++) {
            double value = j < data->width ? counts[j] : counts[1] - counts[0];
            if (value < (double)n_dense)
                occurs[(size_t)value] = true;
            else
                large[n_large++] = value;
        }
    }
    return n_large;
}

static void fill_short_gaps(bool *occurs, size_t n_dense) {
    occurs[0] = true;
    for (size_t value = 1, last = 0; value < n_dense; value++) {
        if (occurs[value] && value - last <= SHORT_GAP)
            memset(occurs + last, true, value - last);
        last = occurs[value] ? value : last;
    }
}

Ranks *ranks_new(const Dataset *data) {
    double largest = column_largest(data, data->width - 1);
    size_t n_dense = (size_t)fmin(largest + 1, DENSE_PER_ROW * fmin((double)data->rows, 1e5));
    bool *occurs = NEW(bool, n_dense);
    double *large = memory_resize(NULL, (2 * data->width - 1) * data->rows, sizeof(double));
    size_t n_large = survey(data, occurs, n_dense, large);
    qsort(large, n_large, sizeof(double), ascending);
    fill_short_gaps(occurs, n_dense);

    size_t room = n_dense + n_large;
    Ranks *ranks = memory_zeroed(1, sizeof(Ranks) + room * sizeof(double) +
                                        (room + n_dense) * sizeof(uint32_t));
    double *values = (double *)(ranks + 1);
    uint32_t *gaps = (uint32_t *)(values + room);
    *ranks = (Ranks){0, values, 0, gaps, n_dense, gaps + room};
    for (size_t value = 0; value < n_dense; value++) {
        ranks->dense[value] = (uint32_t)ranks->count;
        if (occurs[value])
            values[ranks->count++] = (double)value;
    }
    for (size_t i = 0; i < n_large; i++)
        if (i == 0 || large[i] != large[i - 1])
            values[ranks->count++] = large[i];
    for (size_t rank = 0; rank + 1 < ranks->count; rank++)
        if (values[rank + 1] - values[rank] > 1)
            gaps[ranks->n_gaps++] = (uint32_t)rank;
    free(occurs);
    free(large);
    return ranks;
}

Ranks *ranks_of_column(const Dataset *data, size_t column) {
    Dataset counts = {data->rows, 1, NEW(double, data->rows), NULL, NULL};
    for (size_t row = 0; row < data->rows; row++)
        counts.values[row] = dataset_row(data, row)[column];
    Ranks *ranks = ranks_new(&counts);
    dataset_free(&counts);
    return ranks;
}

uint32_t ranks_find(const Ranks *ranks, double value) {
    if (value < (double)ranks->n_dense)
        return ranks->dense[(size_t)value];
    const double *found = bsearch(&value, ranks->values, ranks->count, sizeof(double), ascending);
    return (uint32_t)(found - ranks->values);
}
