#include "fit/search/init.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/matrix.h"
#include "base/memory.h"
#include "fit/ascent/iterate.h"
#include "fit/search/kmeans.h"

static const size_t KMEANS_STEPS = 10;
static const size_t GROWING_STEPS = 12;
static const size_t SETTLING_STEPS = 4;
static const double STARVED = 0.15; /* of an even share */
static const double HELD_OUT = 0.5;
static const double LEAST_STRENGTH = 0.3;
static const double FINAL_SOFTNESS = 0.01;
static const double HELD_OUT_SOFTNESS = 0.5;

Init init_new(Pass *pass, const Embedding *embedding, const Embedding *principal) {
    const Dataset *data = pass->encoded->data;
    Init init = {.pass = pass,
                 .embedding = embedding->points ? embedding : NULL,
                 .principal = principal->points ? principal : embedding,
                 .random = random_new(),
                 .rows = data->rows,
                 .k = pass->k,
                 .freq = NEW(double, data->rows),
                 .shares = NEW(double, pass->k * pass->encoded->n_blocks * BLOCK_ROWS),
                 .cluster = NEW(int32_t, data->rows)};
    for (size_t row = 0; row < data->rows; row++)
        init.freq[row] = dataset_freq(data, row);
    return init;
}

void init_free(Init *init) {
    random_free(init->random);
    assignment_free(&init->assignment);
    free(init->freq);
    free(init->shares);
    free(init->cluster);
}

double init_mass(const Init *init, size_t k) {
    const double *shares = init_shares(init, k);
    double mass = 0;
#pragma omp simd reduction(+ : mass)
    for (size_t row = 0; row < init->rows; row++)
        mass += shares[row];
    return mass;
}

double init_between(Init *init, double low, double high) {
    return low * pow(high / low, random_uniform(init->random));
}

void init_expect(Init *init, const Mixture *fit) {
    assignment_free(&init->assignment);
    init->assignment = assignment_new(init->pass, fit, init->shares);
    init->pass->count++;
}

static void give_row(Init *init, size_t row, int32_t component) {
    for (size_t k = 0; k < init->k; k++)
        init_shares(init, k)[row] = (int32_t)k == component ? init->freq[row] : 0;
}

void init_maximise(Init *init, size_t smoothed, double softness, Mixture *start) {
    const Encoded *encoded = init->pass->encoded;
    for (size_t row = 0; encoded->data->label && row < init->rows; row++)
        if (encoded->data->label[row] != LABEL_UNKNOWN)
            give_row(init, row, encoded->data->label[row]);
    double *spill = NEW(double, init->k);
    for (size_t k = 0; k < init->k; k++)
        if (smoothed == k || smoothed == EVERY_COMPONENT) {
            double share = init_mass(init, k) / encoded->total;
            spill[k] = softness * (share > 0 ? share : 1 / (double)init->rows);
        }
    mixture_estimate(start, init->pass, init->shares, spill);
    free(spill);
}

static void cross_validate_once(Init *init, double strength, Mixture *start) {
    for (size_t row = 0; row < init->rows; row++)
        if (random_uniform(init->random) < strength * HELD_OUT)
            give_row(init, row, LABEL_UNKNOWN);
    init_maximise(init, EVERY_COMPONENT, pow(strength, 3) * HELD_OUT_SOFTNESS, start);
    init_expect(init, start);
}

void init_cross_validate(Init *init, size_t steps, Mixture *start) {
    double strength = init->embedding ? init_between(init, LEAST_STRENGTH, 1) : 1;
    for (size_t step = 0; step < steps; step++)
        cross_validate_once(init, strength, start);
    init_maximise(init, EVERY_COMPONENT, FINAL_SOFTNESS, start);
}

void init_hand_over(Init *init, size_t host, size_t heir) {
    for (size_t row = 0; row < init->rows; row++)
        if (init->cluster[row] == 1) {
            init_shares(init, heir)[row] += init_shares(init, host)[row];
            init_shares(init, host)[row] = 0;
        }
}

void init_partition(Init *init, size_t k, double chance) {
    for (size_t row = 0; row < init->rows; row++) {
        double draw = random_uniform(init->random) / fmin(chance, 1);
        init->cluster[row] = draw < 1 ? (int32_t)(draw * (double)k) : LABEL_UNKNOWN;
    }
}

/* Of two components on one cluster, cross-validation starves the smaller. Each that has starved
 * takes half of the largest, which is the likeliest to cover two. */
static void revive_starved(Init *init) {
    double *masses = NEW(double, init->k);
    for (size_t k = 0; k < init->k; k++)
        masses[k] = init_mass(init, k);
    for (size_t k = 0; k < init->k; k++)
        if (masses[k] < STARVED * init->pass->encoded->total / (double)init->k) {
            size_t host = gsl_stats_max_index(masses, 1, init->k);
            init_partition(init, 2, 1);
            init_hand_over(init, host, k);
            masses[k] = masses[host] /= 2;
        }
    free(masses);
}

static void grow_from_partition(Init *init, Mixture *start) {
    for (size_t step = 0; step < GROWING_STEPS; step++) {
        cross_validate_once(init, 1, start);
        revive_starved(init);
    }
    init_cross_validate(init, SETTLING_STEPS, start);
}

static void pick_rows(Init *init) {
    for (size_t row = 0; row < init->rows; row++)
        init->cluster[row] = LABEL_UNKNOWN;
    for (size_t k = 0; k < init->k; k++)
        init->cluster[gsl_rng_uniform_int(init->random, init->rows)] = (int32_t)k;
}

static const Metric METRICS[] = {
    [INIT_KMEANS] = METRIC_STANDARD,        [INIT_KMEANS_NATURAL] = METRIC_NATURAL,
    [INIT_KMEANS_BIMODAL] = METRIC_BIMODAL, [INIT_KMEANS_PRINCIPAL] = METRIC_BIMODAL,
    [INIT_KMEANS_SEEDS] = METRIC_STANDARD,
};

/* A partition of many rows gives nearly equal components, so the number of rows is random too. */
static void find_clusters(Init *init, InitMethod method, const Mixture *start) {
    if (!init->embedding) {
        init_partition(init, init->k, 1);
    } else if (method == INIT_PARTITION) {
        double each = 2 + sqrt((double)mixture_free_params(start) / (double)init->k + 1);
        init_partition(init, init->k,
                       (double)init->k * init_between(init, each, 8 * each) / (double)init->rows);
    } else if (method == INIT_RANDOM_ROWS) {
        pick_rows(init);
    } else {
        Clustering clustering = {
            method == INIT_KMEANS_PRINCIPAL ? init->principal : init->embedding, init->freq,
            init->k, METRICS[method], method == INIT_KMEANS_SEEDS ? 0 : KMEANS_STEPS};
        kmeans(&clustering, init->random, init->cluster);
    }
}

/* Zeros and noise lie nowhere in particular. Where there are clusters to tell apart, in half of the
 * starts they get a little of every row and no cluster. Returns how many components do, and lists
 * those first in order[init->k]. */
static size_t place_clusters(Init *init, const Model *model, int32_t *order) {
    size_t families = formula_fewest_components(&model->formula);
    bool backdrop =
        init->embedding && families > 1 && init->k > families && random_uniform(init->random) < 0.5;
    size_t count = 0;
    for (size_t k = 0, last = init->k; k < init->k; k++)
        order[!backdrop || family_has_centre(model_family_of(model, k)) ? count++ : --last] =
            (int32_t)k;
    return count;
}

void init_start(Init *init, InitMethod method, Mixture *start) {
    int32_t order[MAX_COMPONENTS];
    Init placed = *init;
    placed.k = place_clusters(init, start->model, order);
    find_clusters(&placed, method, start);
    for (size_t row = 0; row < init->rows; row++)
        give_row(init, row,
                 init->cluster[row] == LABEL_UNKNOWN ? LABEL_UNKNOWN : order[init->cluster[row]]);
    for (size_t i = placed.k; i < init->k; i++)
        vector_add(init_shares(init, (size_t)order[i]),
                   init_between(init, 0.01, 0.3) * init_mass(init, (size_t)order[0]) /
                       init->pass->encoded->total,
                   init->freq, init->rows);
    if (!init->embedding) {
        grow_from_partition(init, start);
    } else if (method == INIT_RANDOM_ROWS) {
        Mixture even = mixture_clone(start);
        init_maximise(init, EVERY_COMPONENT, init_between(init, 0.02, 0.5), start);
        mixture_copy_weights(start, &even);
        mixture_free(&even);
    } else {
        init_maximise(init, EVERY_COMPONENT, init_between(init, 3e-4, 0.1), start);
    }
}
