#include "fit/inference/censoring.h"

#include <math.h>

#include "model/family.h"

enum { NEIGHBOURS = 3, FEWEST_IN_HEAP = 5 };

/* A heap has this many times the rows of each of the next values in. Rounding alone cannot make
 * one, unless it is so coarse that the column has few values. */
static const double HEAP_RATIO = 4;

/* The lowest distinct values of a column times `sign`, ascending, and their rows. */
typedef struct {
    double values[NEIGHBOURS + 1], rows[NEIGHBOURS + 1];
} Extremes;

static void note_value(Extremes *extremes, double value, double rows) {
    size_t at = 0;
    while (at <= NEIGHBOURS && !(value <= extremes->values[at]))
        at++;
    if (at > NEIGHBOURS)
        return;
    if (value < extremes->values[at]) {
        for (size_t i = NEIGHBOURS; i > at; i--) {
            extremes->values[i] = extremes->values[i - 1];
            extremes->rows[i] = extremes->rows[i - 1];
        }
        extremes->values[at] = value;
        extremes->rows[at] = 0;
    }
    extremes->rows[at] += rows;
}

static bool is_heap(const Extremes *extremes, double total) {
    double neighbours = 0;
    for (size_t i = 1; i <= NEIGHBOURS; i++)
        neighbours = fmax(neighbours, extremes->rows[i]);
    return extremes->rows[NEIGHBOURS] > 0 &&
           extremes->rows[0] >= fmax(FEWEST_IN_HEAP, 0.01 * total) &&
           extremes->rows[0] > HEAP_RATIO * (neighbours + sqrt(neighbours) / 2);
}

/* The smallest exact values, and the negatives of the largest. */
static void find_ends(const EncodedTerm *encoded, Extremes ends[2]) {
    const Dataset *data = encoded->data;
    for (size_t i = 0; i <= NEIGHBOURS; i++)
        ends[0].values[i] = ends[1].values[i] = INFINITY;
    for (size_t row = 0; row < data->rows; row++) {
        const double *values = dataset_row(data, row);
        for (size_t end = 0; end < 2 && !term_is_interval(encoded->term, values); end++)
            if ((end ? -*values : *values) <= ends[end].values[NEIGHBOURS])
                note_value(&ends[end], end ? -*values : *values, dataset_freq(data, row));
    }
}

static void warn_of_heap(Summary *summary, const EncodedTerm *encoded) {
    Extremes ends[2] = {0};
    find_ends(encoded, ends);
    for (size_t end = 0; end < 2; end++) {
        double value = (end ? -*ends[end].values : *ends[end].values) + 0.0;
        if (is_heap(&ends[end], encoded->total))
            summary_warn(
                summary, WARNING_HEAP,
                "%.0f rows equal %.15g, the %s value. If that stands for a detection "
                "limit, write such cells as bounds, like %c%.15g, or give --lower and --upper",
                *ends[end].rows, value, end ? "largest" : "smallest", end ? '>' : '<', value);
    }
}

static double count_intervals(const EncodedTerm *encoded) {
    double count = 0;
    for (size_t row = 0; encoded->term->censored && row < encoded->data->rows; row++)
        count += term_is_interval(encoded->term, dataset_row(encoded->data, row)) *
                 dataset_freq(encoded->data, row);
    return count;
}

/* The E-step counts the unseen rows with the rest. */
static double share_in_range(Pass *pass, const Mixture *fit) {
    double population = 0;
    pass_expect(pass, fit);
    for (size_t k = 0; k < fit->k; k++)
        population += pass->rows[k];
    return pass->encoded->total / population;
}

void censoring_describe(Result *result, Pass *pass) {
    const Encoded *encoded = pass->encoded;
    const Model *model = encoded->model;
    const EncodedTerm *main_term = &encoded->terms[model_main_term(model) - model->terms];
    result->rows_censored = count_intervals(main_term);
    result->in_range = encoded->truncation ? share_in_range(pass, &result->mixture) : NAN;
    if (model->schema->n_columns == 1 && main_term->term->family->univariate &&
        !main_term->term->family->input.whole)
        warn_of_heap(&result->summary, main_term);
}
