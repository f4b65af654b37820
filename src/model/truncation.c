#include "model/truncation.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

enum { MAX_INTERVALS = 3 };

struct Truncation {
    /* The data's own, but with an upper bound in each row, and nothing truncated. */
    Schema schema;
    Model model;
    size_t count; /* the range, and then what lies on either side of it */
    Dataset data[MAX_INTERVALS];
    Encoded encoded[MAX_INTERVALS];
};

/* The rows, with room for an upper bound and no response. */
static Dataset conditions_of(const Truncation *truncation, const Model *model, const Dataset *data,
                             bool merge) {
    size_t width = truncation->model.width;
    size_t bound = truncation->model.terms->extra_place;
    size_t after = bound + model->schema->censored;
    Dataset rows = {.width = width,
                    .values = NEW(double, (data->rows + 1) * width),
                    .freq = NEW(double, data->rows)};
    Names seen = {0};
    for (size_t row = 0; row < data->rows; row++) {
        double *values = rows.values + rows.rows * width;
        memcpy(values + 1, dataset_row(data, row) + 1, (bound - 1) * sizeof(double));
        memcpy(values + bound + 1, dataset_row(data, row) + after,
               (width - bound - 1) * sizeof(double));
        size_t place = merge ? names_add(&seen, (const char *)values, width * sizeof(double)) : row;
        rows.freq[place] += dataset_freq(data, row);
        rows.rows += place == rows.rows;
    }
    names_free(&seen);
    return rows;
}

static void add_interval(Truncation *truncation, const Dataset *conditions, double low,
                         double high) {
    Dataset *data = &truncation->data[truncation->count];
    *data = (Dataset){.rows = conditions->rows,
                      .width = conditions->width,
                      .values = memory_copy(conditions->values,
                                            conditions->rows * conditions->width, sizeof(double)),
                      .freq = memory_copy(conditions->freq, conditions->rows, sizeof(double))};
    for (double *row = data->values; row < data->values + data->rows * data->width;
         row += data->width) {
        row[0] = low;
        row[truncation->model.terms->extra_place] = high;
    }
    truncation->encoded[truncation->count++] = encoded_for_scoring(&truncation->model, data);
}

/* Counts get bounds halfway between, so that no range is taken for an exact value. */
Truncation *truncation_new(const Model *model, const Dataset *data, bool merge) {
    Truncation *truncation = NEW(Truncation, 1);
    Bounds seen = model->schema->seen;
    if (model->terms->family->input.whole)
        seen = (Bounds){ceil(seen.low) - 0.5, floor(seen.high) + 0.5};
    truncation->schema = *model->schema;
    truncation->schema.censored = true;
    truncation->schema.truncated = false;
    truncation->schema.roles[ROLE_SAMPLING_WEIGHTS] = NULL; /* the frequencies include them */
    truncation->schema.roles[ROLE_CLUSTER] = NULL;
    truncation->model = *model;
    truncation->model.schema = &truncation->schema;
    model_init(&truncation->model);
    Dataset conditions = conditions_of(truncation, model, data, merge);
    add_interval(truncation, &conditions, seen.low, seen.high);
    if (merge && isfinite(seen.low))
        add_interval(truncation, &conditions, -INFINITY, seen.low);
    if (merge && isfinite(seen.high))
        add_interval(truncation, &conditions, seen.high, INFINITY);
    dataset_free(&conditions);
    return truncation;
}

void truncation_free(Truncation *truncation) {
    if (!truncation)
        return;
    for (size_t i = 0; i < truncation->count; i++) {
        encoded_free(&truncation->encoded[i]);
        dataset_free(&truncation->data[i]);
    }
    model_free(&truncation->model);
    free(truncation);
}

const Encoded *truncation_range(const Truncation *truncation) {
    return truncation->encoded;
}

double truncation_cost(const Truncation *truncation) {
    const Encoded *range = truncation->encoded;
    return (double)(truncation->count * range->data->rows) * range->row_cost;
}

/* Row-wise terms prepare alike for any rows, so the data's constants serve. */
static Estep estep_on(const Estep *estep, const Encoded *encoded) {
    Estep other = *estep;
    other.encoded = encoded;
    return other;
}

double truncation_log_chances(const Truncation *truncation, const Estep *estep, size_t index,
                              const Workspace *workspace) {
    double unused[MAX_COMPONENTS];
    Estep inside = estep_on(estep, truncation->encoded);
    memset(unused, 0, estep->mixture->k * sizeof(double));
    return estep_posteriors(&inside, index, workspace, unused);
}

void truncation_add_unseen(const Truncation *truncation, const Estep *estep, size_t index,
                           const Workspace *workspace, double *rows, double *stats) {
    for (size_t side = 1; side < truncation->count; side++) {
        Estep outside = estep_on(estep, &truncation->encoded[side]);
        Block block = encoded_block(outside.encoded, index);
        estep_log_densities(&outside, index, workspace);
        for (size_t k = 0; k < estep->mixture->k; k++)
            for (size_t i = 0; i < block.rows; i++) {
                double *cell = &workspace->cells[k * BLOCK_ROWS + i];
                double odds = *cell + estep->log_weights[k] - workspace->loglik[i];
                rows[k] += *cell = block.freq[i] > 0 ? block.freq[i] * exp(fmin(odds, 300)) : 0;
            }
        estep_accumulate(&outside, index, workspace, stats);
    }
}
