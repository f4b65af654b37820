/* The rows as points in the family's coordinates, for placing starts. */
#pragma once

#include "model/encoded.h"

typedef struct {
    const Encoded *encoded;
    size_t rows, dimensions;
    double *points; /* [n_blocks][dimensions][BLOCK_ROWS] */
} Embedding;

/* Distances mean little among very many coordinates, and then cost as much as the model's own
 * densities, which mean more. */
bool embedding_pays(const Encoded *encoded);

Embedding embedding_new(const Encoded *encoded);
/* The same rows on the principal axes of their standardised coordinates. Where columns are highly
 * correlated, groups often differ along a short axis. It has no points if they would cost much. */
Embedding embedding_principal(const Embedding *embedding);

void embedding_free(Embedding *embedding);

/* Coordinate j of a row is at [j * BLOCK_ROWS]. */
static inline double *embedding_row(const Embedding *embedding, size_t row) {
    return embedding->points + row / BLOCK_ROWS * BLOCK_ROWS * embedding->dimensions +
           row % BLOCK_ROWS;
}

void embedding_point(const Embedding *embedding, size_t row, double *point);

/* For every row, the sum of metric[j] times its squared distance from centre[j]. `distances` is
 * aligned and padded to whole blocks. */
void embedding_distances(const Embedding *embedding, const double *centre, const double *metric,
                         double *distances);

/* The variance of each coordinate, over rows with these weights. */
void embedding_variances(const Embedding *embedding, const double *weights, double *variances);

/* 2 / (kurtosis - skewness^2 - 1) of each coordinate in each of k clusters, for free(). It is 1 for
 * normal values, and grows to a limit as they come to lie on two points (Pearson, 1916); 0 if they
 * do not vary. Without `cluster`, all rows are in one. */
double *embedding_bimodality(const Embedding *embedding, const double *weights,
                             const int32_t *cluster, size_t k);
