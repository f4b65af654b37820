#include "family/shared/ranks.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

#include "base/memory.h"
#include "family/shared/hooks.h"

enum { DENSE_PER_ROW = 8 };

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

Ranks *ranks_new(const Dataset *data) {
    double largest = column_largest(data, data->width - 1);
    size_t n_dense = (size_t)fmin(largest + 1, DENSE_PER_ROW * (double)data->rows);
    bool *occurs = NEW(bool, n_dense);
    double *large = memory_resize(NULL, (2 * data->width - 1) * data->rows, sizeof(double));
    size_t n_large = survey(data, occurs, n_dense, large);
    qsort(large, n_large, sizeof(double), ascending);

    size_t room = n_dense + n_large;
    Ranks *ranks =
        memory_zeroed(1, sizeof(Ranks) + room * sizeof(double) + n_dense * sizeof(uint32_t));
    double *values = (double *)(ranks + 1);
    *ranks = (Ranks){0, values, n_dense, (uint32_t *)(values + room)};
    for (size_t value = 0; value < n_dense; value++) {
        ranks->dense[value] = (uint32_t)ranks->count;
        if (occurs[value])
            values[ranks->count++] = (double)value;
    }
    for (size_t i = 0; i < n_large; i++)
        if (i == 0 || large[i] != large[i - 1])
            values[ranks->count++] = large[i];
    free(occurs);
    free(large);
    return ranks;
}

uint32_t ranks_find(const Ranks *ranks, double value) {
    if (value < (double)ranks->n_dense)
        return ranks->dense[(size_t)value];
    const double *found = bsearch(&value, ranks->values, ranks->count, sizeof(double), ascending);
    return (uint32_t)(found - ranks->values);
}
