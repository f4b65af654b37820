/* The rows as points in the family's scale-free coordinates, for placing starts. */
#pragma once

#include "model/binding.h"

typedef struct {
    const Binding *binding;
    size_t rows, dimensions;
    double *points; /* [n_blocks][dimensions][BLOCK_ROWS] */
} Atlas;

Atlas atlas_new(const Binding *binding);
void atlas_free(Atlas *atlas);

/* A vector for atlas_distances(): aligned, and padded to whole blocks. */
double *atlas_vector_new(const Atlas *atlas);

void atlas_point(const Atlas *atlas, size_t row, double *point);

/* The squared distance of every row from `centre`. `scratch` holds 2 * dimensions + 1. */
void atlas_distances(const Atlas *atlas, const double *centre, double *distances, double *scratch);

/* Sets centres[k][dimensions] to the mean of the rows that each owns, if it owns any. */
void atlas_means(const Atlas *atlas, const int32_t *owner, size_t k, double *centres,
                 double *masses);
