#include "fit/search/init.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "fit/ascent/iterate.h"

enum { KMEANS_STEPS = 3 };

Seeder seeder_new(const Embedding *embedding, const Mixture *blank, Pass *pass) {
    size_t k = blank->k;
    double *numbers = NEW(double, (k + 3) * embedding->dimensions + 2 * k + 1);
    return (Seeder){.embedding = embedding,
                    .blank = blank,
                    .pass = pass,
                    .random = random_new(),
                    .owner = NEW(int32_t, embedding->rows),
                    .nearest = embedding_vector_new(embedding),
                    .distances = embedding_vector_new(embedding),
                    .odds = embedding_vector_new(embedding),
                    .masses = numbers,
                    .spill = numbers + k,
                    .centres = numbers + 2 * k,
                    .scratch = numbers + 2 * k + k * embedding->dimensions};
}

void seeder_free(Seeder *seeder) {
    random_free(seeder->random);
    free(seeder->owner);
    free(seeder->nearest);
    free(seeder->distances);
    free(seeder->odds);
    free(seeder->masses);
}

double seeder_between(Seeder *seeder, double low, double high) {
    return low * pow(high / low, random_uniform(seeder->random));
}

void seeder_measure_from(Seeder *seeder, size_t row) {
    const Embedding *embedding = seeder->embedding;
    embedding_point(embedding, row, seeder->scratch);
    embedding_distances(embedding, seeder->scratch, seeder->distances,
                        seeder->scratch + embedding->dimensions);
}

/* Gives centre k the rows that are nearer to it than to the earlier centres. */
static void claim_rows(Seeder *seeder, size_t k) {
    const Embedding *embedding = seeder->embedding;
    embedding_distances(embedding, seeder->centres + k * embedding->dimensions, seeder->distances,
                        seeder->scratch);
    for (size_t row = 0; row < embedding->rows; row++) {
        bool nearer = k == 0 || seeder->distances[row] < seeder->nearest[row];
        seeder->owner[row] = nearer ? (int32_t)k : seeder->owner[row];
        seeder->nearest[row] = nearer ? seeder->distances[row] : seeder->nearest[row];
    }
}

/* The sum of squared distances that would remain with one more centre at `row`. */
static double remaining_spread(Seeder *seeder, size_t row) {
    const Dataset *data = seeder->embedding->encoded->data;
    seeder_measure_from(seeder, row);
    double spread = 0;
    for (size_t i = 0; i < data->rows; i++) {
        double distance = seeder->distances[i];
        spread +=
            dataset_freq(data, i) * (distance < seeder->nearest[i] ? distance : seeder->nearest[i]);
    }
    return spread;
}

static size_t choose_centre(Seeder *seeder, bool first, size_t trials) {
    const Dataset *data = seeder->embedding->encoded->data;
    for (size_t row = 0; row < data->rows; row++)
        seeder->odds[row] = dataset_freq(data, row) * (first ? 1 : seeder->nearest[row]);
    size_t best = 0;
    double least = INFINITY;
    for (size_t trial = 0; trial < trials; trial++) {
        size_t row = random_choice(seeder->random, seeder->odds, data->rows, 1);
        if (first || trials == 1)
            return row;
        double spread = remaining_spread(seeder, row);
        best = spread < least ? row : best;
        least = fmin(least, spread);
    }
    return best;
}

static void deal_spread(Seeder *seeder, bool greedy) {
    const Embedding *embedding = seeder->embedding;
    size_t count = seeder->blank->k;
    size_t trials = greedy ? 1 + (size_t)(2 * log((double)count)) : 1;
    for (size_t k = 0; k < count; k++) {
        embedding_point(embedding, choose_centre(seeder, k == 0, trials),
                        seeder->centres + k * embedding->dimensions);
        claim_rows(seeder, k);
    }
    for (int step = 0; greedy && step < KMEANS_STEPS; step++) {
        embedding_means(embedding, seeder->owner, count, seeder->centres, seeder->masses);
        for (size_t k = 0; k < count; k++)
            claim_rows(seeder, k);
    }
}

/* A partition of many rows gives nearly equal components, so the number of rows is random too. */
static void deal_partition(Seeder *seeder) {
    double rows = (double)seeder->embedding->rows;
    double count = (double)seeder->blank->k;
    double each = 2 + sqrt((double)seeder->blank->model->size);
    double chance = fmin(1, count * seeder_between(seeder, each, 8 * each) / rows);
    for (size_t row = 0; row < seeder->embedding->rows; row++) {
        double draw = random_uniform(seeder->random) / chance;
        seeder->owner[row] = draw < 1 ? (int32_t)(draw * count) : LABEL_UNKNOWN;
    }
}

static void deal_scatter(Seeder *seeder) {
    for (size_t row = 0; row < seeder->embedding->rows; row++)
        seeder->owner[row] = LABEL_UNKNOWN;
    for (size_t k = 0; k < seeder->blank->k; k++)
        seeder->owner[gsl_rng_uniform_int(seeder->random, seeder->embedding->rows)] = (int32_t)k;
}

/* A little of all the data spills into each component. That keeps starts off the boundaries, and
 * gives a component of few rows a width. */
void seeder_estimate(Seeder *seeder, double softness, Mixture *start) {
    const Encoded *encoded = seeder->embedding->encoded;
    const Dataset *data = encoded->data;
    memset(seeder->masses, 0, start->k * sizeof(double));
    for (size_t row = 0; row < data->rows; row++) {
        if (data->label && data->label[row] != LABEL_UNKNOWN)
            seeder->owner[row] = data->label[row];
        if (seeder->owner[row] != LABEL_UNKNOWN)
            seeder->masses[seeder->owner[row]] += dataset_freq(data, row);
    }
    for (size_t k = 0; k < start->k; k++) {
        double share = seeder->masses[k] / encoded->total;
        seeder->spill[k] = softness * (share > 0 ? share : 1 / (double)data->rows);
    }
    mixture_assign(start, seeder->blank);
    pass_assign(seeder->pass, start, seeder->owner, seeder->spill);
    mixture_maximise(start, seeder->pass);
}

void seeder_start(Seeder *seeder, Deal deal, Mixture *start) {
    if (deal == DEAL_SCATTER) {
        deal_scatter(seeder);
        seeder_estimate(seeder, seeder_between(seeder, 0.02, 0.5), start);
        mixture_copy_weights(start, seeder->blank);
        return;
    }
    if (deal == DEAL_PARTITION)
        deal_partition(seeder);
    else
        deal_spread(seeder, deal == DEAL_KMEANS);
    seeder_estimate(seeder, seeder_between(seeder, 3e-4, 0.1), start);
}
