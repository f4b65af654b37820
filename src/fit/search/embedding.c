#include "fit/search/embedding.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "kernel/kernel.h"
#include "model/family.h"

static double *first_coordinate(const Embedding *embedding, size_t row) {
    return embedding->points + row / BLOCK_ROWS * BLOCK_ROWS * embedding->dimensions +
           row % BLOCK_ROWS;
}

Embedding embedding_new(const Encoded *encoded) {
    Embedding embedding = {encoded, encoded->data->rows, encoded->n_coordinates, NULL};
    size_t size = encoded->n_blocks * BLOCK_ROWS * embedding.dimensions;
    embedding.points = memset(memory_aligned(size, sizeof(double)), 0, size * sizeof(double));
    double *point = NEW(double, embedding.dimensions);
    for (size_t row = 0; row < embedding.rows; row++) {
        encoded->model->family->locate(encoded, dataset_row(encoded->data, row), point);
        for (size_t j = 0; j < embedding.dimensions; j++)
            first_coordinate(&embedding, row)[j * BLOCK_ROWS] = point[j];
    }
    free(point);
    return embedding;
}

void embedding_free(Embedding *embedding) {
    free(embedding->points);
}

double *embedding_vector_new(const Embedding *embedding) {
    return memory_aligned(embedding->encoded->n_blocks * BLOCK_ROWS, sizeof(double));
}

void embedding_point(const Embedding *embedding, size_t row, double *point) {
    for (size_t j = 0; j < embedding->dimensions; j++)
        point[j] = first_coordinate(embedding, row)[j * BLOCK_ROWS];
}

/* The loop for a normal log density gives plain squared distances when its shape is -1. */
void embedding_distances(const Embedding *embedding, const double *centre, double *distances,
                         double *scratch) {
    size_t d = embedding->dimensions;
    scratch[NORMAL_OFFSET] = 0;
    for (size_t j = 0; j < d; j++) {
        scratch[NORMAL_MEAN + j] = centre[j];
        scratch[NORMAL_MEAN + d + j] = -1;
    }
    for (size_t index = 0; index < embedding->encoded->n_blocks; index++) {
        Block block = {.rows = encoded_block(embedding->encoded, index).rows,
                       .n_features = d,
                       .features = first_coordinate(embedding, index * BLOCK_ROWS)};
        Tile tile = {.k = 1, .cells = distances + index * BLOCK_ROWS, .constants = scratch};
        kernel->diagonal_normal(&block, &tile);
    }
}

void embedding_means(const Embedding *embedding, const int32_t *owner, size_t k, double *centres,
                     double *masses) {
    size_t d = embedding->dimensions;
    memset(masses, 0, k * sizeof(double));
    for (size_t row = 0; row < embedding->rows; row++) {
        if (owner[row] == LABEL_UNKNOWN)
            continue;
        double freq = dataset_freq(embedding->encoded->data, row);
        double *centre = centres + (size_t)owner[row] * d;
        if (masses[owner[row]] == 0)
            memset(centre, 0, d * sizeof(double));
        masses[owner[row]] += freq;
        const double *point = first_coordinate(embedding, row);
        for (size_t j = 0; j < d; j++)
            centre[j] += freq * point[j * BLOCK_ROWS];
    }
    for (size_t i = 0; i < k * d; i++)
        centres[i] /= masses[i / d] > 0 ? masses[i / d] : 1;
}
