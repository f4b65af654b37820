#include "model/dataset.h"

#include <math.h>
#include <stdlib.h>

size_t values_missing(const double *values, size_t count) {
    double missing = 0;
#pragma omp simd reduction(+ : missing)
    for (size_t i = 0; i < count; i++)
        missing += isnan(values[i]) ? 1 : 0;
    return (size_t)missing;
}

double dataset_total(const Dataset *data) {
    if (!data->freq)
        return (double)data->rows;
    double total = 0;
    for (size_t row = 0; row < data->rows; row++)
        total += data->freq[row];
    return total;
}

void dataset_free(Dataset *data) {
    free(data->values);
    free(data->freq);
    free(data->label);
    *data = (Dataset){0};
}
