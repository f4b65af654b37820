#include "fit/atlas.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "kernel/kernel.h"
#include "model/family.h"

static double *first_coordinate(const Atlas *atlas, size_t row) {
    return atlas->points + row / BLOCK_ROWS * BLOCK_ROWS * atlas->dimensions + row % BLOCK_ROWS;
}

Atlas atlas_new(const Binding *binding) {
    Atlas atlas = {binding, binding->data->rows, binding->n_coordinates, NULL};
    size_t size = binding->n_blocks * BLOCK_ROWS * atlas.dimensions;
    atlas.points = memset(memory_aligned(size, sizeof(double)), 0, size * sizeof(double));
    double *point = NEW(double, atlas.dimensions);
    for (size_t row = 0; row < atlas.rows; row++) {
        binding->model->family->locate(binding, dataset_row(binding->data, row), point);
        for (size_t j = 0; j < atlas.dimensions; j++)
            first_coordinate(&atlas, row)[j * BLOCK_ROWS] = point[j];
    }
    free(point);
    return atlas;
}

void atlas_free(Atlas *atlas) {
    free(atlas->points);
}

double *atlas_vector_new(const Atlas *atlas) {
    return memory_aligned(atlas->binding->n_blocks * BLOCK_ROWS, sizeof(double));
}

void atlas_point(const Atlas *atlas, size_t row, double *point) {
    for (size_t j = 0; j < atlas->dimensions; j++)
        point[j] = first_coordinate(atlas, row)[j * BLOCK_ROWS];
}

/* The loop for a normal log density gives plain squared distances when its shape is -1. */
void atlas_distances(const Atlas *atlas, const double *centre, double *distances, double *scratch) {
    size_t d = atlas->dimensions;
    scratch[NORMAL_OFFSET] = 0;
    for (size_t j = 0; j < d; j++) {
        scratch[NORMAL_MEAN + j] = centre[j];
        scratch[NORMAL_MEAN + d + j] = -1;
    }
    for (size_t index = 0; index < atlas->binding->n_blocks; index++) {
        Block block = {.rows = binding_block(atlas->binding, index).rows,
                       .n_features = d,
                       .features = first_coordinate(atlas, index * BLOCK_ROWS)};
        Tile tile = {.k = 1, .cells = distances + index * BLOCK_ROWS, .constants = scratch};
        kernel->diagonal_normal(&block, &tile);
    }
}

void atlas_means(const Atlas *atlas, const int32_t *owner, size_t k, double *centres,
                 double *masses) {
    size_t d = atlas->dimensions;
    memset(masses, 0, k * sizeof(double));
    for (size_t row = 0; row < atlas->rows; row++) {
        if (owner[row] == LABEL_UNKNOWN)
            continue;
        double freq = dataset_freq(atlas->binding->data, row);
        double *centre = centres + (size_t)owner[row] * d;
        if (masses[owner[row]] == 0)
            memset(centre, 0, d * sizeof(double));
        masses[owner[row]] += freq;
        const double *point = first_coordinate(atlas, row);
        for (size_t j = 0; j < d; j++)
            centre[j] += freq * point[j * BLOCK_ROWS];
    }
    for (size_t i = 0; i < k * d; i++)
        centres[i] /= masses[i / d] > 0 ? masses[i / d] : 1;
}
