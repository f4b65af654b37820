#include "family/shared/ranks.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "family/shared/hooks.h"
#include "kernel/kernel.h"

enum { DENSE_PER_ROW = 32 };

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

/* Returns the length of the head. */
static size_t fill_head(bool *occurs, size_t n_dense) {
    size_t head = n_dense < LEAP_FROM + 1 ? n_dense : LEAP_FROM + 1;
    for (size_t value = head, saved = 0; value < n_dense; value++) {
        saved += occurs[value] ? LEAP_COST : 0;
        if (saved > value - head) {
            head = value + 1;
            saved = 0;
        }
    }
    memset(occurs, true, head);
    return head;
}

Ranks *ranks_new(const Dataset *data) {
    double largest = column_largest(data, data->width - 1);
    size_t n_dense =
        (size_t)fmin(largest, LEAP_FROM + DENSE_PER_ROW * fmin((double)data->rows, 1e5)) + 1;
    bool *occurs = NEW(bool, n_dense);
    double *large = memory_resize(NULL, (2 * data->width - 1) * data->rows, sizeof(double));
    size_t n_large = survey(data, occurs, n_dense, large);
    qsort(large, n_large, sizeof(double), ascending);
    size_t head = fill_head(occurs, n_dense);

    size_t room = n_dense + n_large;
    Ranks *ranks =
        memory_zeroed(1, sizeof(Ranks) + room * sizeof(double) + n_dense * sizeof(uint32_t));
    double *values = (double *)(ranks + 1);
    *ranks = (Ranks){0, values, head, n_dense, (uint32_t *)(values + room)};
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
