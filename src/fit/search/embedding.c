#include "fit/search/embedding.h"

#include <stdlib.h>
#include <string.h>

#include "base/matrix.h"
#include "base/memory.h"
#include "kernel/kernel.h"

enum { VERY_MANY = 200 };

bool embedding_pays(const Encoded *encoded) {
    return encoded->n_coordinates < VERY_MANY ||
           encoded->row_cost > 4 * (double)encoded->n_coordinates;
}

Embedding embedding_new(const Encoded *encoded) {
    Embedding embedding = {encoded, encoded->data->rows, encoded->n_coordinates, NULL};
    size_t size = encoded->n_blocks * BLOCK_ROWS * embedding.dimensions;
    embedding.points = memset(memory_aligned(size, sizeof(double)), 0, size * sizeof(double));
    double *point = NEW(double, embedding.dimensions);
    for (size_t row = 0; row < embedding.rows; row++) {
        encoded_locate(encoded, row, point);
        for (size_t j = 0; j < embedding.dimensions; j++)
            embedding_row(&embedding, row)[j * BLOCK_ROWS] = point[j];
    }
    free(point);
    return embedding;
}

void embedding_free(Embedding *embedding) {
    free(embedding->points);
}

void embedding_point(const Embedding *embedding, size_t row, double *point) {
    for (size_t j = 0; j < embedding->dimensions; j++)
        point[j] = embedding_row(embedding, row)[j * BLOCK_ROWS];
}

/* The loop for a normal log density gives squared distances when its shape is negative. */
void embedding_distances(const Embedding *embedding, const double *centre, const double *metric,
                         double *distances) {
    size_t d = embedding->dimensions;
    double *constants = NEW(double, NORMAL_MEAN + 2 * d);
    for (size_t j = 0; j < d; j++) {
        constants[NORMAL_MEAN + j] = centre[j];
        constants[NORMAL_MEAN + d + j] = -metric[j];
    }
    for (size_t index = 0; index < embedding->encoded->n_blocks; index++) {
        Block block = {.rows = encoded_block(embedding->encoded, index).rows,
                       .n_features = d,
                       .features = embedding_row(embedding, index * BLOCK_ROWS)};
        Tile tile = {.k = 1, .cells = distances + index * BLOCK_ROWS, .constants = constants};
        kernel->diagonal_normal(&block, &tile);
    }
    free(constants);
}

/* The weighted sum of coordinate j less `origin`, or of its square. */
static double moment(const Embedding *embedding, const double *weights, size_t j, double origin,
                     bool squared) {
    double sum = 0;
    for (size_t index = 0; index < embedding->encoded->n_blocks; index++) {
        const double *column = embedding_row(embedding, index * BLOCK_ROWS) + j * BLOCK_ROWS;
        size_t rows = encoded_block_rows(embedding->encoded, index);
        double terms[BLOCK_ROWS];
        for (size_t i = 0; squared && i < BLOCK_ROWS; i++)
            terms[i] = (column[i] - origin) * (column[i] - origin);
        sum += vector_dot(squared ? terms : column, weights + index * BLOCK_ROWS, rows);
    }
    return sum;
}

void embedding_variances(const Embedding *embedding, const double *weights, double *variances) {
    double total = 0;
    for (size_t row = 0; row < embedding->rows; row++)
        total += weights[row];
    for (size_t j = 0; j < embedding->dimensions; j++) {
        double mean = moment(embedding, weights, j, 0, false) / total;
        variances[j] = moment(embedding, weights, j, mean, true) / total;
    }
}
