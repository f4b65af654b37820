#include "fit/search/embedding.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/matrix.h"
#include "base/memory.h"
#include "kernel/kernel.h"

enum { VERY_MANY = 200 };

static const double MOST_BIMODAL = 10;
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

/* The weighted mean of coordinate j, or of its squared distance from `origin` if that is given. */
static double moment(const Embedding *embedding, const double *weights, size_t j,
                     const double *origin) {
    double sum = 0;
    double total = 0;
    for (size_t index = 0; index < embedding->encoded->n_blocks; index++, weights += BLOCK_ROWS) {
        const double *column = embedding_row(embedding, index * BLOCK_ROWS) + j * BLOCK_ROWS;
        size_t rows = encoded_block_rows(embedding->encoded, index);
        double centre = origin ? *origin : 0;
        double squared = origin != NULL;
#pragma omp simd reduction(+ : sum, total)
        for (size_t i = 0; i < rows; i++) {
            sum += weights[i] * (column[i] - centre) *
                   (squared * (column[i] - centre) + (1 - squared));
            total += weights[i];
        }
    }
    return sum / total;
}

void embedding_variances(const Embedding *embedding, const double *weights, double *variances) {
    for (size_t j = 0; j < embedding->dimensions; j++)
        variances[j] =
            moment(embedding, weights, j, &(double){moment(embedding, weights, j, NULL)});
}

/* Weighted sums of the powers 0 to 4 of a cluster's distances from its first row, in some unit. */
typedef struct {
    double origin, sums[5];
} Powers;

static double bimodality_of(const Powers *powers) {
    const double *s = powers->sums;
    double m = s[1] / s[0];
    double second = s[2] / s[0] - m * m;
    double third = s[3] / s[0] - m * (3 * second + m * m);
    double fourth = s[4] / s[0] - m * (4 * third + m * (6 * second + m * m));
    double excess = (fourth - third * third / second) / (second * second) - 1;
    return second > 0 && !isnan(excess) ? 2 / fmax(excess, 2 / MOST_BIMODAL) : 0;
}

double *embedding_bimodality(const Embedding *embedding, const double *weights,
                             const int32_t *cluster, size_t k) {
    size_t d = embedding->dimensions;
    double *bimodality = NEW(double, k *d);
    embedding_variances(embedding, weights, bimodality);
    for (size_t j = 0; j < d; j++) {
        Powers *all = NEW(Powers, k);
        double inverse_unit = 1 / sqrt(bimodality[j]);
        for (size_t row = 0; row < embedding->rows; row++) {
            Powers *powers = &all[cluster ? cluster[row] : 0];
            double value = embedding_row(embedding, row)[j * BLOCK_ROWS];
            powers->origin = powers->sums[0] > 0 ? powers->origin : value;
            double z = (value - powers->origin) * inverse_unit;
            double term = weights[row];
            for (size_t power = 0; power < LENGTH(powers->sums); power++) {
                powers->sums[power] += term;
                term *= z;
            }
        }
        for (size_t i = 0; i < k; i++)
            bimodality[i * d + j] = bimodality_of(&all[i]);
        free(all);
    }
    return bimodality;
}

/* Centres and scales each coordinate, in place. Rows count once each, and padding stays 0. */
static void standardise(const Embedding *embedding) {
    double *ones = NEW(double, embedding->rows);
    for (size_t row = 0; row < embedding->rows; row++)
        ones[row] = 1;
    for (size_t j = 0; j < embedding->dimensions; j++) {
        double mean = moment(embedding, ones, j, NULL);
        double deviation = sqrt(moment(embedding, ones, j, &mean));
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
