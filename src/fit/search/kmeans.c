#include "fit/search/kmeans.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

static const double LEAST_PROGRESS = 1e-3; /* in the sum of squares, for another step */

typedef struct {
    const Clustering *clustering;
    int32_t *cluster;
    double *nearest, *distances, *odds; /* [rows] */
    double *metric;                     /* [dimensions] */
    double *centres;                    /* [k][dimensions] */
} Kmeans;

static double *row_vector_new(const Embedding *embedding) {
    return memory_aligned(embedding->encoded->n_blocks * BLOCK_ROWS, sizeof(double));
}

static double inverse_or_zero(double variance) {
    return variance > 1e-305 ? 1 / variance : 0;
}

double *kmeans_distances(const Embedding *embedding, const double *weights, size_t row) {
    size_t d = embedding->dimensions;
    double *metric = NEW(double, 2 * d);
    double *distances = row_vector_new(embedding);
    embedding_variances(embedding, weights, metric);
    for (size_t j = 0; j < d; j++)
        metric[j] = inverse_or_zero(metric[j]);
    embedding_point(embedding, row, metric + d);
    embedding_distances(embedding, metric + d, metric, distances);
    free(metric);
    return distances;
}

static void measure_from(const Kmeans *state, size_t k) {
    const Embedding *embedding = state->clustering->embedding;
    embedding_distances(embedding, state->centres + k * embedding->dimensions, state->metric,
                        state->distances);
}

/* Gives centre k the rows that are nearer to it than to the earlier centres. */
static void claim_rows(const Kmeans *state, size_t k) {
    size_t rows = state->clustering->embedding->rows;
    measure_from(state, k);
    for (size_t row = 0; row < rows; row++) {
        double nearest = k ? state->nearest[row] : INFINITY;
        double distance = state->distances[row];
        state->cluster[row] += (distance < nearest) * ((int32_t)k - state->cluster[row]);
        state->nearest[row] = distance < nearest ? distance : nearest;
    }
}

/* The sum of squares, if the centre that was last measured from is added. */
static double sum_of_squares(const Kmeans *state) {
    const double *weights = state->clustering->weights;
    size_t rows = state->clustering->embedding->rows;
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t i = 0; i < rows; i++)
        sum += weights[i] *
               (state->distances[i] < state->nearest[i] ? state->distances[i] : state->nearest[i]);
    return sum;
}

static void seed_centre(const Kmeans *state, size_t k, size_t trials, Random *random) {
    const Embedding *embedding = state->clustering->embedding;
    double *centre = state->centres + k * embedding->dimensions;
    for (size_t row = 0; row < embedding->rows; row++)
        state->odds[row] = state->clustering->weights[row] * (k ? state->nearest[row] : 1);
    size_t best = random_choice(random, state->odds, embedding->rows, 1);
    double least = INFINITY;
    for (size_t trial = 0; k > 0 && trials > 1 && trial < trials; trial++) {
        size_t row = trial ? random_choice(random, state->odds, embedding->rows, 1) : best;
        embedding_point(embedding, row, centre);
        measure_from(state, k);
        double remaining = sum_of_squares(state);
        best = remaining < least ? row : best;
        least = fmin(least, remaining);
    }
    embedding_point(embedding, best, centre);
    claim_rows(state, k);
}

/* A centre with no rows stays where it is. */
static void move_centres(const Kmeans *state, double *masses) {
    const Clustering *clustering = state->clustering;
    size_t d = clustering->embedding->dimensions;
    for (size_t row = 0; row < clustering->embedding->rows; row++) {
        double weight = clustering->weights[row];
        double *centre = state->centres + (size_t)state->cluster[row] * d;
        const double *point = embedding_row(clustering->embedding, row);
        if (weight > 0 && masses[state->cluster[row]] == 0)
            memset(centre, 0, d * sizeof(double));
        masses[state->cluster[row]] += weight;
        for (size_t j = 0; weight > 0 && j < d; j++)
            centre[j] += weight * point[j * BLOCK_ROWS];
    }
    for (size_t i = 0; i < clustering->k * d; i++)
        state->centres[i] /= masses[i / d] > 0 ? masses[i / d] : 1;
}

static void lloyd(const Kmeans *state) {
    const Clustering *clustering = state->clustering;
    size_t rows = clustering->embedding->rows;
    for (size_t step = 0, moved = rows;
         step < clustering->steps && (double)moved > LEAST_PROGRESS * (double)rows; step++) {
        double *masses = NEW(double, clustering->k);
        int32_t *before = memory_copy(state->cluster, rows, sizeof(int32_t));
        move_centres(state, masses);

        for (size_t k = 0; k < clustering->k; k++)
            claim_rows(state, k);
        moved = 0;
        for (size_t row = 0; row < rows; row++)
            moved += before[row] != state->cluster[row];
        free(before);
        free(masses);
    }
}

void kmeans(const Clustering *clustering, Random *random, int32_t *cluster) {
    const Embedding *embedding = clustering->embedding;
    size_t d = embedding->dimensions;
    double *numbers = NEW(double, (clustering->k + 1) * d);
    Kmeans state = {clustering,
                    memset(cluster, 0, embedding->rows * sizeof *cluster),
                    row_vector_new(embedding),
                    row_vector_new(embedding),
                    row_vector_new(embedding),
                    .metric = numbers,
                    .centres = numbers + d};
    embedding_variances(embedding, clustering->weights, state.metric);
    for (size_t j = 0; j < d; j++)
        state.metric[j] =
            clustering->metric == METRIC_NATURAL ? 1 : inverse_or_zero(state.metric[j]);
    if (clustering->metric == METRIC_BIMODAL) {
        double *bimodality = embedding_bimodality(embedding, clustering->weights, NULL, 1);
        for (size_t j = 0; j < d; j++)
            state.metric[j] *= bimodality[j] * bimodality[j];
        free(bimodality);
    }
    size_t trials = clustering->steps ? 2 + (size_t)(2 * log((double)clustering->k)) : 1;
    for (size_t k = 0; k < clustering->k; k++)
        seed_centre(&state, k, trials, random);
    lloyd(&state);
    free(state.nearest);
    free(state.distances);
    free(state.odds);
    free(numbers);
}
