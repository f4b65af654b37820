#include "model/dataset.h"

#include <math.h>
#include <stdlib.h>

#include "base/buffer.h"
#include "base/memory.h"
#include "base/names.h"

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

Dataset dataset_like(const Dataset *data, size_t rows) {
    return (Dataset){.width = data->width,
                     .values = memory_resize(NULL, rows * data->width, sizeof(double)),
                     .freq = memory_resize(NULL, rows, sizeof(double)),
                     .label = data->label ? memory_resize(NULL, rows, sizeof(int32_t)) : NULL};
}

double *dataset_append(Dataset *to, const Dataset *from, size_t row, double freq) {
    if (from->label)
        to->label[to->rows] = from->label[row];
    to->freq[to->rows] = freq;
    return memcpy(to->values + to->rows++ * to->width, dataset_row(from, row),
                  to->width * sizeof(double));
}

Dataset dataset_distinct(const Dataset *data) {
    Dataset rows = {.width = data->width,
                    .values = NEW(double, data->rows * data->width),
                    .freq = NEW(double, data->rows),
                    .label = data->label ? NEW(int32_t, data->rows) : NULL};
    Names seen = {0};
    Buffer key = {0};
    size_t bytes = data->width * sizeof(double);
    for (size_t row = 0; row < data->rows; row++) {
        key.length = 0;
        buffer_add(&key, (Span){(const char *)dataset_row(data, row), bytes});
        if (data->label)
            buffer_add(&key, (Span){(const char *)&data->label[row], sizeof *data->label});
        size_t place = names_add(&seen, key.bytes, key.length);
        memcpy(rows.values + place * rows.width, key.bytes, bytes);
        rows.freq[place] += dataset_freq(data, row);
        if (data->label)
            rows.label[place] = data->label[row];
    }
    rows.rows = seen.count;
    names_free(&seen);
    buffer_free(&key);
    return rows;
}

void dataset_free(Dataset *data) {
    free(data->values);
    free(data->freq);
    free(data->label);
    *data = (Dataset){0};
}
