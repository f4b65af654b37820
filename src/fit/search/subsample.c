#include "fit/search/subsample.h"

#include <gsl/gsl_statistics_float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/random.h"

enum {
    WORST_SHARE = 8,     /* one row in this many is there for its bad fit */
    ROWS_PER_LABEL = 50, /* at least, if it has them */
};

typedef struct {
    const Encoded *encoded;
    float *loglik; /* [rows]; only their order matters */
    float *lowest; /* [n_blocks] */
} Scores;

static double note_scores(void *context, size_t index, const Workspace *workspace) {
    const Scores *scores = context;
    size_t rows = encoded_block_rows(scores->encoded, index);
    float lowest = INFINITY;
    for (size_t i = 0; i < rows; i++) {
        float score = (float)(workspace->loglik[i] > -1e30 ? workspace->loglik[i] : -1e30);
        scores->loglik[index * BLOCK_ROWS + i] = score;
        lowest = score < lowest ? score : lowest;
    }
    scores->lowest[index] = lowest;
    return 0;
}

/* The count-th lowest score. It is no higher than the count-th lowest of the blocks' lowest, which
 * leaves few to select from. */
static float nth_lowest(const Scores *scores, size_t count) {
    size_t blocks = scores->encoded->n_blocks;
    float limit =
        count < blocks ? gsl_stats_float_select(scores->lowest, 1, blocks, count) : INFINITY;
    float *low = memory_resize(NULL, scores->encoded->data->rows, sizeof(float));
    size_t found = 0;
    for (size_t row = 0; row < scores->encoded->data->rows; row++)
        if (scores->loglik[row] <= limit)
            low[found++] = scores->loglik[row];
    float threshold = gsl_stats_float_select(low, 1, found, count);
    free(low);
    return threshold;
}

/* The rows of one label, or of none. Their frequencies, laid end to end, are cut into equal
 * strides, and each gives one random row. */
typedef struct {
    double stride;
    double passed, strides, next;
} Stratum;

static size_t stratum_of(const Dataset *data, size_t row) {
    return data->label ? (size_t)(data->label[row] - LABEL_UNKNOWN) : 0;
}

static Stratum *strata_new(const Pass *pass, size_t rows, Random *random) {
    const Dataset *data = pass->encoded->data;
    Stratum *strata = NEW(Stratum, pass->k + 1);
    for (size_t row = 0; data->label && row < data->rows; row++)
        strata[stratum_of(data, row)].stride += dataset_freq(data, row) / ROWS_PER_LABEL;
    double stride = pass->encoded->total / (double)rows;
    for (size_t i = 0; i <= pass->k; i++) {
        strata[i].stride = i ? fmin(strata[i].stride, stride) : stride;
        strata[i].next = random_uniform(random);
    }
    return strata;
}

/* The frequency that a row gets in the sample, or 0. A row heavier than a stride keeps its own. */
static double draw(Stratum *stratum, double freq, Random *random) {
    if (freq >= stratum->stride)
        return freq;
    stratum->passed += freq;
    if (stratum->passed < stratum->next * stratum->stride)
        return 0;
    stratum->next = ++stratum->strides + random_uniform(random);
    return stratum->stride;
}

static void keep_row(const Dataset *data, size_t row, double freq, Dataset *sample) {
    memcpy(sample->values + sample->rows * data->width, dataset_row(data, row),
           data->width * sizeof(double));
    if (data->label)
        sample->label[sample->rows] = data->label[row];
    sample->freq[sample->rows++] = freq;
}

static Dataset sample_rows(Pass *pass, const Mixture *pilot, size_t rows, Random *random) {
    const Dataset *data = pass->encoded->data;
    Scores scores = {pass->encoded, NULL, NULL};
    float threshold = 0;
    if (pilot) {
        scores.loglik = NEW(float, data->rows);
        scores.lowest = NEW(float, pass->encoded->n_blocks);
        pass_visit(pass, pilot, note_scores, &scores);
        threshold = nth_lowest(&scores, rows / WORST_SHARE);
    }
    size_t room =
        rows + rows / WORST_SHARE + 2 + (data->label ? pass->k * (ROWS_PER_LABEL + 1) : 0);
    Dataset sample = {0, data->width, NEW(double, room * data->width), NEW(double, room),
                      data->label ? NEW(int32_t, room) : NULL};
    Stratum *strata = strata_new(pass, rows, random);
    for (size_t row = 0; row < data->rows && sample.rows < room; row++) {
        double freq = dataset_freq(data, row);
        if (!pilot || scores.loglik[row] >= threshold)
            freq = draw(&strata[stratum_of(data, row)], freq, random);
        if (freq > 0)
            keep_row(data, row, freq, &sample);
    }
    free(strata);
    free(scores.loglik);
    free(scores.lowest);
    return sample;
}

Subsample *subsample_new(Pass *pass, const Mixture *pilot, size_t rows, uint64_t seed) {
    Random *random = random_new();
    random_seed(random, seed, ~(uint64_t)rows - (pilot != NULL));
    Subsample *sample = NEW(Subsample, 1);
    sample->data = sample_rows(pass, pilot, rows, random);
    sample->encoded = encoded_for_sample(pass->encoded, &sample->data);
    sample->encoded.observations = (double)sample->encoded.data->rows;
    random_free(random);
    return sample;
}

void subsample_free(Subsample *sample) {
    encoded_free(&sample->encoded);
    dataset_free(&sample->data);
    free(sample);
}
