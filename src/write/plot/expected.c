#include "write/plot/expected.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "model/logit.h"

enum { MOST_SORTED = 100000, MOST_GROUPS = 2000 /* times components */, FEWEST_GROUPS = 20 };

typedef struct {
    const Margin *margin;
    const double *cuts;
    size_t count;
    double *below;   /* [k][count] */
    double *weights; /* [k], of the row at hand */
} Expectation;

/* A truncated mixture shares the rows out over the part of it that can be seen. */
static void add_rows(const Expectation *expectation, const double *row, double freq) {
    const Margin *margin = expectation->margin;
    const Mixture *mixture = margin->mixture;
    double visible = 0, unit = margin_is_rate(margin) ? measure_of(margin->size, row) : 1;
    logit_weights_at(mixture, row, expectation->weights);
    for (size_t k = 0; k < mixture->k; k++)
        visible += expectation->weights[k] * margin_below(margin, k, row, INFINITY);
    for (size_t k = 0; visible > 0 && k < mixture->k; k++) {
        double rows = freq * expectation->weights[k] / visible, chance = 0;
        for (size_t i = 0; i < expectation->count; i++) {
            const double *cut = expectation->cuts + i;
            if (i == 0 || !margin_is_count(margin) || floor(*cut * unit) != floor(cut[-1] * unit))
                chance = fmax(chance, margin_below(margin, k, row, *cut));
            expectation->below[k * expectation->count + i] += rows * chance;
        }
    }
}

/* The rows that have the variable, with frequencies that sum to theirs. Returns that sum. */
static double take_present(const Margin *margin, Subset *subset) {
    const Dataset *data = margin->data;
    double total = 0, taken = 0;
    size_t count = 0;
    for (size_t row = 0; row < data->rows; row++)
        if (!isnan(margin_bounds(margin, dataset_row(data, row)).low))
            total += dataset_freq(data, row);
    *subset = subset_new(data, MOST_SORTED);
    for (size_t i = 0; i < subset->count; i++) {
        if (isnan(margin_bounds(margin, dataset_row(data, subset->rows[i])).low))
            continue;
        subset->rows[count] = subset->rows[i];
        taken += subset->freq[count++] = subset->freq[i];
    }
    subset->count = count;
    for (size_t i = 0; i < count; i++)
        subset->freq[i] *= total / taken;
    return total;
}

static bool alike(const Margin *margin, const double *a, const double *b) {
    const Model *model = margin->mixture->model;
    size_t first = model_design_place(model, DESIGN_CENTRE);
    for (size_t j = first; j < first + schema_covariate_count(model->schema); j++)
        if (a[j] != b[j])
            return false;
    return !margin_is_rate(margin) || measure_of(margin->size, a) == measure_of(margin->size, b);
}

/* Rows are grouped in order of size. Under covariates they are in order of value, which spreads
 * the groups over the predictors that matter. */
double *expected_below(const Margin *margin, const double *cuts, size_t count) {
    const Dataset *data = margin->data;
    size_t k = margin->mixture->k, most = MOST_GROUPS / k + FEWEST_GROUPS;
    Expectation expectation = {margin, cuts, count, memory_zeroed(k * count, sizeof(double)),
                               NEW(double, k)};
    Subset subset;
    double total = take_present(margin, &subset), freq = 0;
    double least = subset.count > most ? total / (double)most : 0;
    size_t *order =
        subset_order(&subset, data, margin_is_rate(margin) ? margin->size : margin->measure);
    for (size_t i = 0, first = 0; i < subset.count; i++) {
        freq += subset.freq[order[i]];
        if (i + 1 < subset.count &&
            (freq < least || alike(margin, dataset_row(data, subset.rows[order[i]]),
                                   dataset_row(data, subset.rows[order[i + 1]]))))
            continue;
        add_rows(&expectation, dataset_row(data, subset.rows[order[(first + i) / 2]]), freq);
        first = i + 1;
        freq = 0;
    }
    free(order);
    free(expectation.weights);
    subset_free(&subset);
    return expectation.below;
}
