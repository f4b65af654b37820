#include "read/rows/row_buffer.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

RowBuffer row_buffer_new(size_t width, bool labelled, bool grouped) {
    return (RowBuffer){.data = {.width = width,
                                .values = NEW(double, 0),
                                .label = labelled ? NEW(int32_t, 0) : NULL},
                       .group = grouped ? NEW(int32_t, 0) : NULL};
}

void row_buffer_free(RowBuffer *buffer) {
    dataset_free(&buffer->data);
    free(buffer->group);
    *buffer = (RowBuffer){0};
}

static void set_capacity(RowBuffer *buffer, size_t capacity) {
    Dataset *data = &buffer->data;
    buffer->capacity = capacity;
    data->values = memory_resize(data->values, capacity * data->width, sizeof(double));
    if (data->freq)
        data->freq = memory_resize(data->freq, capacity, sizeof(double));
    if (data->label)
        data->label = memory_resize(data->label, capacity, sizeof(int32_t));
    if (buffer->group)
        buffer->group = memory_resize(buffer->group, capacity, sizeof(int32_t));
}

void row_buffer_reserve(RowBuffer *buffer, size_t more) {
    size_t needed = buffer->data.rows + more;
    size_t grown = buffer->capacity + buffer->capacity / 2;
    if (needed > buffer->capacity)
        set_capacity(buffer, needed > grown ? needed : grown);
}

static void fill_with_ones(double *freq, size_t count) {
    for (size_t row = 0; row < count; row++)
        freq[row] = 1;
}

void row_buffer_ensure_freq(RowBuffer *buffer) {
    if (buffer->data.freq)
        return;
    buffer->data.freq = memory_resize(NULL, buffer->capacity, sizeof(double));
    fill_with_ones(buffer->data.freq, buffer->data.rows);
}

void row_buffer_append(RowBuffer *buffer, const RowBuffer *from, size_t first, size_t count) {
    Dataset *data = &buffer->data;
    if (count == 0)
        return;
    row_buffer_reserve(buffer, count);
    memcpy(data->values + data->rows * data->width, dataset_row(&from->data, first),
           count * data->width * sizeof(double));
    if (from->data.freq) {
        row_buffer_ensure_freq(buffer);
        memcpy(data->freq + data->rows, from->data.freq + first, count * sizeof(double));
    } else if (data->freq) {
        fill_with_ones(data->freq + data->rows, count);
    }
    if (data->label)
        memcpy(data->label + data->rows, from->data.label + first, count * sizeof(int32_t));
    if (buffer->group)
        memcpy(buffer->group + data->rows, from->group + first, count * sizeof(int32_t));
    data->rows += count;
}

void row_buffer_shrink(RowBuffer *buffer) {
    Dataset *data = &buffer->data;
    size_t ones = 0;
    while (data->freq && ones < data->rows && data->freq[ones] == 1)
        ones++;
    if (ones == data->rows) {
        free(data->freq);
        data->freq = NULL;
    }
    set_capacity(buffer, data->rows);
}
