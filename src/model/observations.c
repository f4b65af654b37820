#include "model/observations.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

typedef struct {
    double unit;
    size_t row;
} Membership;

static int by_unit(const void *left, const void *right) {
    const Membership *a = left;
    const Membership *b = right;
    return a->unit != b->unit ? (a->unit > b->unit) - (a->unit < b->unit)
                              : (a->row > b->row) - (a->row < b->row);
}

/* One labelled row labels its unit. */
static void join_unit(Observations *observations, const Model *model, const Dataset *data,
                      size_t row) {
    size_t unit = observations->data.rows - 1;
    const double *own = dataset_row(&observations->data, unit);
    const double *values = dataset_row(data, row);
    if (values[survey_place(data, SURVEY_WEIGHT)] != own[survey_place(data, SURVEY_WEIGHT)])
        observations->disagreement = "--sampling-weights";
    if (values[survey_place(data, SURVEY_CLUSTER)] != own[survey_place(data, SURVEY_CLUSTER)])
        observations->disagreement = "--se-cluster";
    for (size_t j = 0, at = model_design_place(model, DESIGN_WEIGHTS);
         j < model->schema->weight_covariates.count; j++, at++)
        if (values[at] != own[at])
            observations->disagreement = "--weight-covariates";
    if (!data->label || data->label[row] == LABEL_UNKNOWN)
        return;
    int32_t *label = &observations->data.label[unit];
    if (*label != LABEL_UNKNOWN && *label != data->label[row])
        observations->disagreement = "--label";
    *label = data->label[row];
}

static void gather_units(Observations *observations, const Model *model, const Dataset *data) {
    Membership *order = NEW(Membership, data->rows);
    for (size_t row = 0; row < data->rows; row++)
        order[row] = (Membership){dataset_row(data, row)[survey_place(data, SURVEY_UNIT)], row};
    qsort(order, data->rows, sizeof *order, by_unit);
    observations->members = dataset_like(data, data->rows);
    observations->first = NEW(size_t, data->rows + 1);
    observations->unit = NEW(size_t, data->rows);
    observations->source = NEW(size_t, data->rows);
    observations->repeats = NEW(double, data->rows);
    for (size_t i = 0; i < data->rows; i++) {
        size_t row = order[i].row;
        if (i == 0 || order[i].unit != order[i - 1].unit)
            dataset_append(&observations->data, data, row, 1);
        join_unit(observations, model, data, row);
        dataset_append(&observations->members, data, row,
                       observations->repeats[i] = dataset_freq(data, row));
        observations->source[i] = row;
        observations->unit[i] = observations->data.rows - 1;
        observations->first[observations->data.rows] = i + 1;
    }
    free(order);
}

static void weigh(Observations *observations, double total) {
    Dataset *data = &observations->data;
    total = total > 0 ? total : dataset_total(data);
    for (size_t row = 0; row < data->rows; row++)
        data->freq[row] *= dataset_row(data, row)[survey_place(data, SURVEY_WEIGHT)];
    observations->scale = total / dataset_total(data);
    for (size_t row = 0; row < data->rows; row++)
        data->freq[row] *= observations->scale;
    for (size_t i = 0; i < observations->members.rows; i++)
        observations->members.freq[i] *= data->freq[observations->unit[i]];
}

Observations *observations_new(const Model *model, const Dataset *data, double total) {
    if (!schema_has_survey(model->schema))
        return NULL;
    Observations *observations = NEW(Observations, 1);
    observations->data = dataset_like(data, data->rows);
    if (model->schema->roles[ROLE_UNIT])
        gather_units(observations, model, data);
    else
        for (size_t row = 0; row < data->rows; row++)
            dataset_append(&observations->data, data, row, dataset_freq(data, row));
    if (!isnan(total))
        weigh(observations, total);
    return observations;
}

void observations_free(Observations *observations) {
    if (!observations)
        return;
    dataset_free(&observations->data);
    dataset_free(&observations->members);
    free(observations->first);
    free(observations->unit);
    free(observations->source);
    free(observations->repeats);
    free(observations);
}

/* The units are in the order of their keys. */
static size_t find_unit(const Observations *observations, const double *values) {
    size_t place = survey_place(&observations->data, SURVEY_UNIT);
    size_t low = 0;
    for (size_t high = observations->data.rows; high - low > 1;) {
        size_t middle = low + (high - low) / 2;
        bool later = dataset_row(&observations->data, middle)[place] > values[place];
        *(later ? &high : &low) = middle;
    }
    return low;
}

/* A row's frequency has its weight in it already, and a unit's becomes its weight. */
void observations_expand(const Observations *observations, Dataset *chosen) {
    if (!observations->first) {
        for (size_t row = 0; row < chosen->rows; row++)
            chosen->values[row * chosen->width + survey_place(chosen, SURVEY_WEIGHT)] = 1;
        return;
    }
    size_t count = 0;
    for (size_t row = 0; row < chosen->rows; row++) {
        size_t unit = find_unit(observations, dataset_row(chosen, row));
        count += observations->first[unit + 1] - observations->first[unit];
    }
    Dataset rows = dataset_like(chosen, count);
    for (size_t row = 0; row < chosen->rows; row++) {
        size_t unit = find_unit(observations, dataset_row(chosen, row));
        for (size_t i = observations->first[unit]; i < observations->first[unit + 1]; i++)
            dataset_append(&rows, &observations->members, i,
                           observations->repeats[i])[survey_place(chosen, SURVEY_WEIGHT)] =
                dataset_freq(chosen, row);
    }
    dataset_free(chosen);
    *chosen = rows;
}
