/* The rows as points in the family's scale-free coordinates, for placing starts. */
#pragma once

#include "model/encoded.h"

typedef struct {
    const Encoded *encoded;
    size_t rows, dimensions;
    double *points; /* [n_blocks][dimensions][BLOCK_ROWS] */
} Embedding;

Embedding embedding_new(const Encoded *encoded);
void embedding_free(Embedding *embedding);

/* A vector for embedding_distances(): aligned, and padded to whole blocks. */
double *embedding_vector_new(const Embedding *embedding);

void embedding_point(const Embedding *embedding, size_t row, double *point);

/* The squared distance of every row from `centre`. `scratch` holds 2 * dimensions + 1. */
void embedding_distances(const Embedding *embedding, const double *centre, double *distances,
                         double *scratch);

/* Sets centres[k][dimensions] to the mean of the rows that each owns, if it owns any. */
void embedding_means(const Embedding *embedding, const int32_t *owner, size_t k, double *centres,
                     double *masses);
