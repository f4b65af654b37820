#include "fit/search/subsample.h"

#include <gsl/gsl_statistics_float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

enum { WORST_SHARE = 8 }; /* one row in this many is there for its bad fit */

typedef struct {
    const Encoded *encoded;
    float *loglik; /* [rows]; only their order matters */
} Scores;

static double note_scores(void *context, size_t index, const Workspace *workspace) {
    const Scores *scores = context;
    for (size_t i = 0; i < encoded_block_rows(scores->encoded, index); i++)
        scores->loglik[index * BLOCK_ROWS + i] = (float)fmax(workspace->loglik[i], -1e30);
    return 0;
}

/* The count-th lowest score. */
static float lowest(const float *scores, size_t rows, size_t count) {
    float *copy = memory_copy(scores, rows, sizeof(float));
    float threshold = gsl_stats_float_select(copy, 1, rows, count);
    free(copy);
    return threshold;
}

static void keep_row(const Dataset *data, size_t row, double freq, Dataset *sample) {
    memcpy(sample->values + sample->rows * data->width, dataset_row(data, row),
           data->width * sizeof(double));
    if (data->label)
        sample->label[sample->rows] = data->label[row];
    sample->freq[sample->rows++] = freq;
}

/* The frequencies, laid end to end, are cut into equal strides, and each gives one random row. A
 * row heavier than a stride is kept as it is. */
Dataset subsample_new(Pass *pass, const Mixture *pilot, size_t rows, Random *random) {
    const Dataset *data = pass->encoded->data;
    Scores scores = {pass->encoded, pilot ? NEW(float, data->rows) : NULL};
    float threshold = 0;
    if (pilot) {
        pass_visit(pass, pilot, note_scores, &scores);
        threshold = lowest(scores.loglik, data->rows, rows / WORST_SHARE);
    }
    size_t room = rows + rows / WORST_SHARE + 2;
    Dataset sample = {0, data->width, NEW(double, room * data->width), NEW(double, room),
                      data->label ? NEW(int32_t, room) : NULL};
    double stride = pass->encoded->total / (double)rows;
    double strides = 0;
    double passed = 0;
    double next = random_uniform(random);
    for (size_t row = 0; row < data->rows && sample.rows < room; row++) {
        double freq = dataset_freq(data, row);
        if (freq >= stride || (pilot && scores.loglik[row] < threshold)) {
            keep_row(data, row, freq, &sample);
            continue;
        }
        passed += freq;
        if (passed >= next * stride) {
            keep_row(data, row, stride, &sample);
            next = ++strides + random_uniform(random);
        }
    }
    free(scores.loglik);
    return sample;
}
