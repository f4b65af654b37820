#include "read/rows/pile.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

Pile pile_new(size_t width, bool labelled, bool grouped) {
    return (Pile){.data = {.width = width,
                           .values = NEW(double, 0),
                           .label = labelled ? NEW(int32_t, 0) : NULL},
                  .group = grouped ? NEW(int32_t, 0) : NULL};
}

void pile_free(Pile *pile) {
    dataset_free(&pile->data);
    free(pile->group);
    *pile = (Pile){0};
}

static void set_capacity(Pile *pile, size_t capacity) {
    Dataset *data = &pile->data;
    pile->capacity = capacity;
    data->values = memory_resize(data->values, capacity * data->width, sizeof(double));
    if (data->freq)
        data->freq = memory_resize(data->freq, capacity, sizeof(double));
    if (data->label)
        data->label = memory_resize(data->label, capacity, sizeof(int32_t));
    if (pile->group)
        pile->group = memory_resize(pile->group, capacity, sizeof(int32_t));
}

void pile_reserve(Pile *pile, size_t more) {
    size_t needed = pile->data.rows + more;
    size_t grown = pile->capacity + pile->capacity / 2;
    if (needed > pile->capacity)
        set_capacity(pile, needed > grown ? needed : grown);
}

static void fill_with_ones(double *freq, size_t count) {
    for (size_t row = 0; row < count; row++)
        freq[row] = 1;
}

void pile_ensure_freq(Pile *pile) {
    if (pile->data.freq)
        return;
    pile->data.freq = memory_resize(NULL, pile->capacity, sizeof(double));
    fill_with_ones(pile->data.freq, pile->data.rows);
}

void pile_append(Pile *pile, const Pile *from, size_t first, size_t count) {
    Dataset *data = &pile->data;
    if (count == 0)
        return;
    pile_reserve(pile, count);
    memcpy(data->values + data->rows * data->width, dataset_row(&from->data, first),
           count * data->width * sizeof(double));
    if (from->data.freq) {
        pile_ensure_freq(pile);
        memcpy(data->freq + data->rows, from->data.freq + first, count * sizeof(double));
    } else if (data->freq) {
        fill_with_ones(data->freq + data->rows, count);
    }
    if (data->label)
        memcpy(data->label + data->rows, from->data.label + first, count * sizeof(int32_t));
    if (pile->group)
        memcpy(pile->group + data->rows, from->group + first, count * sizeof(int32_t));
    data->rows += count;
}

void pile_shrink(Pile *pile) {
    Dataset *data = &pile->data;
    size_t ones = 0;
    while (data->freq && ones < data->rows && data->freq[ones] == 1)
        ones++;
    if (ones == data->rows) {
        free(data->freq);
        data->freq = NULL;
    }
    set_capacity(pile, data->rows);
}
