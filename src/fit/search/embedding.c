#include "fit/search/embedding.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/matrix.h"
#include "base/memory.h"
#include "kernel/kernel.h"

enum { VERY_MANY = 200 };

static const double MOST_ROTATING = 1e7; /* multiplications */

bool embedding_pays(const Encoded *encoded) {
    return encoded->n_coordinates < VERY_MANY ||
           encoded->row_cost > 4 * (double)encoded->n_coordinates;
}

static Embedding embedding_of_zeros(const Encoded *encoded) {
    Embedding embedding = {encoded, encoded->data->rows, encoded->n_coordinates, NULL};
    size_t size = encoded->n_blocks * BLOCK_ROWS * embedding.dimensions;
    embedding.points = memset(memory_aligned(size, sizeof(double)), 0, size * sizeof(double));
    return embedding;
}

Embedding embedding_new(const Encoded *encoded) {
    Embedding embedding = embedding_of_zeros(encoded);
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

/* The weighted mean of a power of (coordinate j - origin) / unit. */
static inline double moment(const Embedding *embedding, const double *weights, size_t j,
                            double origin, double unit, int power) {
    double sum = 0;
    double total = 0;
    for (size_t index = 0; index < embedding->encoded->n_blocks; index++, weights += BLOCK_ROWS) {
        const double *column = embedding_row(embedding, index * BLOCK_ROWS) + j * BLOCK_ROWS;
        size_t rows = encoded_block_rows(embedding->encoded, index);
        double inverse = 1 / unit;
#pragma omp simd reduction(+ : sum, total)
        for (size_t i = 0; i < rows; i++) {
            double z = (column[i] - origin) * inverse;
            sum += weights[i] * z * (power > 1 ? z : 1) * (power > 2 ? z : 1) * (power > 3 ? z : 1);
            total += weights[i];
        }
    }
    return sum / total;
}

void embedding_variances(const Embedding *embedding, const double *weights, double *variances) {
    for (size_t j = 0; j < embedding->dimensions; j++)
        variances[j] = moment(embedding, weights, j, moment(embedding, weights, j, 0, 1, 1), 1, 2);
}

double embedding_bimodality(const Embedding *embedding, const double *weights, size_t j) {
    double mean = moment(embedding, weights, j, 0, 1, 1);
    double deviation = sqrt(moment(embedding, weights, j, mean, 1, 2));
    double skewness = moment(embedding, weights, j, mean, deviation, 3);
    return 2 / (moment(embedding, weights, j, mean, deviation, 4) - skewness * skewness - 1);
}

/* Centres and scales each coordinate, in place. Rows count once each, and padding stays 0. */
static void standardise(const Embedding *embedding) {
    double *ones = NEW(double, embedding->rows);
    for (size_t row = 0; row < embedding->rows; row++)
        ones[row] = 1;
    for (size_t j = 0; j < embedding->dimensions; j++) {
        double mean = moment(embedding, ones, j, 0, 1, 1);
        double deviation = sqrt(moment(embedding, ones, j, mean, 1, 2));
        for (size_t row = 0; row < embedding->rows; row++) {
            double *value = embedding_row(embedding, row) + j * BLOCK_ROWS;
            *value = deviation > 0 && isfinite(deviation) ? (*value - mean) / deviation : 0;
        }
    }
    free(ones);
}

/* An axis along which the rows do not vary is left at 0. */
Embedding embedding_principal(const Embedding *embedding) {
    size_t d = embedding->dimensions;
    if (d < 2 || (double)(d * d) * (double)(embedding->rows + 20 * d) > MOST_ROTATING)
        return (Embedding){0};
    size_t size = embedding->encoded->n_blocks * BLOCK_ROWS * d;
    Embedding standard = *embedding;
    standard.points = memory_copy(embedding->points, size, sizeof(double));
    standardise(&standard);
    double *axes = NEW(double, d *(d + 1));
    double *lengths = axes + d * d;
    for (const double *block = standard.points; block < standard.points + size;
         block += d * BLOCK_ROWS)
        for (size_t i = 0; i < d * d; i++)
            axes[i] +=
                vector_dot(block + i / d * BLOCK_ROWS, block + i % d * BLOCK_ROWS, BLOCK_ROWS);
    matrix_eigen(axes, d, lengths);
    Embedding principal = embedding_of_zeros(embedding->encoded);
    for (size_t block = 0; block < size; block += d * BLOCK_ROWS)
        for (size_t i = 0; i < d * d; i++)
            if (lengths[i / d] > 1e-12 * lengths[d - 1])
                vector_add(principal.points + block + i / d * BLOCK_ROWS, axes[i],
                           standard.points + block + i % d * BLOCK_ROWS, BLOCK_ROWS);
    free(axes);
    embedding_free(&standard);
    return principal;
}
