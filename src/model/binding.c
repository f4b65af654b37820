#include "model/binding.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "model/family.h"

enum { BLOCKS_PER_TASK = 256 };

static _Alignas(64) const double NO_BASE[BLOCK_ROWS];

size_t binding_block_rows(const Binding *binding, size_t index) {
    size_t remaining = binding->data->rows - index * BLOCK_ROWS;
    return remaining < BLOCK_ROWS ? remaining : BLOCK_ROWS;
}

static double *freq_of(const Binding *binding, size_t index) {
    if (binding->data->freq)
        return binding->freq + index * BLOCK_ROWS;
    return binding->freq + (index + 1 == binding->n_blocks ? BLOCK_ROWS : 0);
}

Block binding_block(const Binding *binding, size_t index) {
    size_t first = index * BLOCK_ROWS;
    return (Block){
        .rows = (binding_block_rows(binding, index) + BLOCK_STEP - 1) / BLOCK_STEP * BLOCK_STEP,
        .freq = freq_of(binding, index),
        .base = binding->base ? binding->base + first : NO_BASE,
        .n_features = binding->n_features,
        .features = binding->features + first * binding->n_features,
        .n_codes = binding->n_codes,
        .next = index + 3 < binding->n_blocks
                    ? binding->features + (first + BLOCK_ROWS) * binding->n_features
                    : NULL,
        .codes = binding->codes + first * binding->n_codes,
    };
}

size_t binding_row(const Binding *binding, size_t index, size_t place) {
    size_t row = index * BLOCK_ROWS + place;
    return row < binding->data->rows ? row : binding->data->rows - 1;
}

static void repeat_last(void *column, size_t size, size_t real, size_t rows) {
    for (size_t i = real; i < rows; i++)
        memcpy((char *)column + i * size, (char *)column + (real - 1) * size, size);
}

static void encode_block(const Binding *binding, size_t index) {
    size_t first = index * BLOCK_ROWS;
    size_t real = binding_block_rows(binding, index);
    double *features = binding->features + first * binding->n_features;
    uint32_t *codes = binding->codes + first * binding->n_codes;
    for (size_t i = 0; i < real; i++) {
        const double *row = dataset_row(binding->data, first + i);
        double base =
            binding->model->family->encode(binding, row, (EncodedRow){features + i, codes + i});
        if (binding->base)
            binding->base[first + i] = base;
    }
    size_t rows = binding_block(binding, index).rows;
    for (size_t j = 0; j < binding->n_features; j++)
        repeat_last(features + j * BLOCK_ROWS, sizeof *features, real, rows);
    for (size_t j = 0; j < binding->n_codes; j++)
        repeat_last(codes + j * BLOCK_ROWS, sizeof *codes, real, rows);
    if (binding->base)
        repeat_last(binding->base + first, sizeof(double), real, rows);
}

static void encode_task(void *context, size_t task, size_t worker) {
    (void)worker;
    const Binding *binding = context;
    size_t end = (task + 1) * BLOCKS_PER_TASK;
    for (size_t i = task * BLOCKS_PER_TASK; i < end && i < binding->n_blocks; i++)
        encode_block(binding, i);
}

/* Without frequencies, one block of ones serves all blocks but the last. */
static void lay_out_freq(Binding *binding) {
    const Dataset *data = binding->data;
    size_t length = (data->freq ? binding->n_blocks : 2) * BLOCK_ROWS;
    size_t real = length - BLOCK_ROWS + binding_block_rows(binding, binding->n_blocks - 1);
    binding->freq = memory_aligned(length, sizeof(double));
    for (size_t i = 0; i < length; i++)
        binding->freq[i] = i < real ? dataset_freq(data, i) : 0;
}

static void mark_huge_rows(Binding *binding) {
    size_t last = binding->n_blocks - 1;
    size_t rows = last * BLOCK_ROWS + binding_block(binding, last).rows;
    for (size_t row = 0; row < rows; row++) {
        if (binding->base[row] == HUGE_ROW) {
            if (!binding->huge)
                binding->huge = NEW(bool, rows);
            binding->huge[row] = true;
            binding->base[row] = 0;
        } else if (row < binding->data->rows) {
            binding->base_magnitude += dataset_freq(binding->data, row) * fabs(binding->base[row]);
        }
    }
}

Binding binding_new(const Model *model, const Dataset *data, int threads) {
    Binding binding = {.model = model,
                       .data = data,
                       .total = dataset_total(data),
                       .n_blocks = (data->rows + BLOCK_ROWS - 1) / BLOCK_ROWS};
    binding.observations = fmax(binding.total, (double)data->rows);
    model->family->bind(&binding);
    size_t rows = binding.n_blocks * BLOCK_ROWS;
    binding.features = memory_aligned(rows * binding.n_features, sizeof(double));
    binding.codes = memory_aligned(rows * binding.n_codes, sizeof(uint32_t));
    if (binding.has_base)
        binding.base = memory_aligned(rows, sizeof(double));
    lay_out_freq(&binding);
    parallel_for((binding.n_blocks + BLOCKS_PER_TASK - 1) / BLOCKS_PER_TASK, threads, encode_task,
                 &binding);
    if (binding.base && model->family->exact_log_density)
        mark_huge_rows(&binding);
    return binding;
}

void binding_free(Binding *binding) {
    free(binding->own);
    free(binding->features);
    free(binding->codes);
    free(binding->freq);
    free(binding->base);
    free(binding->huge);
    *binding = (Binding){0};
}
