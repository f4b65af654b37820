#include "model/dataset.h"

#include <stdlib.h>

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
