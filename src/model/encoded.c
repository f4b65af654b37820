#include "model/encoded.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "model/family.h"

enum { BLOCKS_PER_TASK = 256 };

static _Alignas(64) const double NO_BASE[BLOCK_ROWS];

size_t encoded_block_rows(const Encoded *encoded, size_t index) {
    size_t remaining = encoded->data->rows - index * BLOCK_ROWS;
    return remaining < BLOCK_ROWS ? remaining : BLOCK_ROWS;
}

static double *freq_of(const Encoded *encoded, size_t index) {
    if (encoded->data->freq)
        return encoded->freq + index * BLOCK_ROWS;
    return encoded->freq + (index + 1 == encoded->n_blocks ? BLOCK_ROWS : 0);
}

Block encoded_block(const Encoded *encoded, size_t index) {
    size_t first = index * BLOCK_ROWS;
    return (Block){
        .rows = (encoded_block_rows(encoded, index) + BLOCK_STEP - 1) / BLOCK_STEP * BLOCK_STEP,
        .freq = freq_of(encoded, index),
        .base = encoded->base ? encoded->base + first : NO_BASE,
        .n_features = encoded->n_features,
        .features = encoded->features + first * encoded->n_features,
        .n_codes = encoded->n_codes,
        .next = index + 3 < encoded->n_blocks
                    ? encoded->features + (first + BLOCK_ROWS) * encoded->n_features
                    : NULL,
        .codes = encoded->codes + first * encoded->n_codes,
    };
}

size_t encoded_row(const Encoded *encoded, size_t index, size_t place) {
    size_t row = index * BLOCK_ROWS + place;
    return row < encoded->data->rows ? row : encoded->data->rows - 1;
}

static void repeat_last(void *column, size_t size, size_t real, size_t rows) {
    for (size_t i = real; i < rows; i++)
        memcpy((char *)column + i * size, (char *)column + (real - 1) * size, size);
}

static void encode_block(const Encoded *encoded, size_t index) {
    size_t first = index * BLOCK_ROWS;
    size_t real = encoded_block_rows(encoded, index);
    double *features = encoded->features + first * encoded->n_features;
    uint32_t *codes = encoded->codes + first * encoded->n_codes;
    for (size_t i = 0; i < real; i++) {
        const double *row = dataset_row(encoded->data, first + i);
        double base =
            encoded->model->family->encode(encoded, row, (EncodedRow){features + i, codes + i});
        if (encoded->base)
            encoded->base[first + i] = base;
    }
    size_t rows = encoded_block(encoded, index).rows;
    for (size_t j = 0; j < encoded->n_features; j++)
        repeat_last(features + j * BLOCK_ROWS, sizeof *features, real, rows);
    for (size_t j = 0; j < encoded->n_codes; j++)
        repeat_last(codes + j * BLOCK_ROWS, sizeof *codes, real, rows);
    if (encoded->base)
        repeat_last(encoded->base + first, sizeof(double), real, rows);
}

static void encode_task(void *context, size_t task, size_t worker) {
    (void)worker;
    const Encoded *encoded = context;
    size_t end = (task + 1) * BLOCKS_PER_TASK;
    for (size_t i = task * BLOCKS_PER_TASK; i < end && i < encoded->n_blocks; i++)
        encode_block(encoded, i);
}

/* Without frequencies, one block of ones serves all blocks but the last. */
static void lay_out_freq(Encoded *encoded) {
    const Dataset *data = encoded->data;
    size_t length = (data->freq ? encoded->n_blocks : 2) * BLOCK_ROWS;
    size_t real = length - BLOCK_ROWS + encoded_block_rows(encoded, encoded->n_blocks - 1);
    encoded->freq = memory_aligned(length, sizeof(double));
    for (size_t i = 0; i < length; i++)
        encoded->freq[i] = i < real ? dataset_freq(data, i) : 0;
}

static void mark_huge_rows(Encoded *encoded) {
    size_t last = encoded->n_blocks - 1;
    size_t rows = last * BLOCK_ROWS + encoded_block(encoded, last).rows;
    for (size_t row = 0; row < rows; row++) {
        if (encoded->base[row] == HUGE_ROW) {
            if (!encoded->huge)
                encoded->huge = NEW(bool, rows);
            encoded->huge[row] = true;
            encoded->base[row] = 0;
        } else if (row < encoded->data->rows) {
            encoded->base_magnitude += dataset_freq(encoded->data, row) * fabs(encoded->base[row]);
        }
    }
}

Encoded encoded_new(const Model *model, const Dataset *data, int threads) {
    Encoded encoded = {.model = model,
                       .data = data,
                       .total = dataset_total(data),
                       .n_blocks = (data->rows + BLOCK_ROWS - 1) / BLOCK_ROWS};
    encoded.observations = fmax(encoded.total, (double)data->rows);
    model->family->bind(&encoded);
    size_t rows = encoded.n_blocks * BLOCK_ROWS;
    encoded.features = memory_aligned(rows * encoded.n_features, sizeof(double));
    encoded.codes = memory_aligned(rows * encoded.n_codes, sizeof(uint32_t));
    if (encoded.has_base)
        encoded.base = memory_aligned(rows, sizeof(double));
    lay_out_freq(&encoded);
    parallel_for((encoded.n_blocks + BLOCKS_PER_TASK - 1) / BLOCKS_PER_TASK, threads, encode_task,
                 &encoded);
    if (encoded.base && model->family->exact_log_density)
        mark_huge_rows(&encoded);
    return encoded;
}

void encoded_free(Encoded *encoded) {
    free(encoded->own);
    free(encoded->features);
    free(encoded->codes);
    free(encoded->freq);
    free(encoded->base);
    free(encoded->huge);
    *encoded = (Encoded){0};
}
