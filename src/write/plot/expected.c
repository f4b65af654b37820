#include "write/plot/expected.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_sort.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "model/sampler.h"
#include "model/score.h"
#include "write/plot/subject.h"

enum {
    MOST_SCORED = 2000000, /* possible rows times components */
    DRAWS = 500000,
};

size_t expected_size_column(const Model *model) {
    const InputShape *input = &model_main_term(model)->family->input;
    return input->kind == INPUT_TRIALS || input->exposure ? 1 : NO_SIZE;
}

static double size_of(const Model *model, const double *row) {
    size_t column = expected_size_column(model);
    return column == NO_SIZE ? 1 : row[column];
}

static void fill_normal(Histogram *histogram, const Mixture *mixture, double n) {
    size_t column = histogram->measure.column;
    for (size_t k = 0; k < mixture->k; k++) {
        double sd = sqrt(subject_cov(mixture, k, column, column)), half = histogram->width / 2;
        double start = histogram->low - subject_mean(mixture, k, column) - histogram->whole / 2.0;
        for (size_t point = 0; point < histogram->bins * histogram->steps; point++) {
            double at = start + ((double)point + 0.5) / (double)histogram->steps * histogram->width;
            double mass = gsl_cdf_gaussian_P(at + half, sd) - gsl_cdf_gaussian_P(at - half, sd);
            histogram_curve(histogram, k)[point] = n * mixture_weight(mixture, k) * mass;
        }
    }
}

/* A data set of the distinct sizes, with their frequencies. */
static Dataset distinct_sizes(const Model *model, const Dataset *data) {
    Dataset sizes = {
        .width = 1, .values = NEW(double, data->rows), .freq = NEW(double, data->rows)};
    for (size_t row = 0; row < data->rows; row++) {
        sizes.values[row] = size_of(model, dataset_row(data, row));
        sizes.freq[row] = dataset_freq(data, row);
    }
    gsl_sort2(sizes.values, 1, sizes.freq, 1, data->rows);
    for (size_t row = 0; row < data->rows; row++) {
        if (sizes.rows > 0 && sizes.values[row] == sizes.values[sizes.rows - 1]) {
            sizes.freq[sizes.rows - 1] += sizes.freq[row];
        } else {
            sizes.values[sizes.rows] = sizes.values[row];
            sizes.freq[sizes.rows++] = sizes.freq[row];
        }
    }
    return sizes;
}

/* The counts that a row of this size can have within the bins. */
static Range counts_in_view(const Histogram *histogram, const Model *model, double size) {
    double unit = histogram->measure.size_column == NO_SIZE ? 1 : size;
    double most = model_main_term(model)->family->input.kind == INPUT_TRIALS ? size : 0x1p53 - 1;
    return (Range){fmax(0, floor(histogram->low * unit)),
                   fmin(most, ceil(histogram_edge(histogram, histogram->bins) * unit))};
}

static double count_of(Range counts) {
    return fmax(0, counts.high - counts.low + 1);
}

/* Every row that could be in a bin, with the frequency of its size. No rows if there are too many.
 */
static Dataset possible_rows(const Histogram *histogram, const Model *model, const Dataset *sizes) {
    double total = 0;
    for (size_t i = 0; i < sizes->rows; i++)
        total += count_of(counts_in_view(histogram, model, sizes->values[i]));
    Dataset rows = {.width = expected_size_column(model) == NO_SIZE ? 1 : 2};
    if (total == 0 || total * (double)histogram->k > MOST_SCORED)
        return rows;
    rows.values = memory_zeroed((size_t)total * rows.width, sizeof(double));
    rows.freq = NEW(double, (size_t)total);
    for (size_t i = 0; i < sizes->rows; i++) {
        Range counts = counts_in_view(histogram, model, sizes->values[i]);
        for (size_t step = 0; step < (size_t)count_of(counts); step++, rows.rows++) {
            double row[] = {counts.low + (double)step, sizes->values[i]};
            memcpy(rows.values + rows.rows * rows.width, row, rows.width * sizeof *row);
            rows.freq[rows.rows] = sizes->freq[i];
        }
    }
    return rows;
}

static void add_row(Histogram *histogram, size_t k, const double *row, double freq) {
    size_t bin = histogram_bin(histogram, measure_of(histogram->measure, row));
    if (bin < histogram->bins)
        histogram_curve(histogram, k)[bin] += freq;
}

static void add_scored(Histogram *histogram, const Mixture *mixture, const Dataset *rows) {
    double *posterior = memory_zeroed(rows->rows * mixture->k, sizeof(double));
    double *loglik = NEW(double, rows->rows);
    score_rows(mixture, rows, posterior, loglik);
    for (size_t row = 0; row < rows->rows; row++) {
        double freq = rows->freq[row] * exp(loglik[row]);
        for (size_t k = 0; k < mixture->k; k++)
            add_row(histogram, k, dataset_row(rows, row), freq * posterior[row * mixture->k + k]);
    }
    free(posterior);
    free(loglik);
}

/* Returns false, having done nothing, if the possible rows are too many. */
static bool fill_exactly(Histogram *histogram, const Mixture *mixture, const Dataset *data) {
    const InputShape *input = &model_main_term(mixture->model)->family->input;
    if (input->kind != INPUT_TRIALS && !(input->kind == INPUT_NUMBER && input->whole))
        return false;
    Dataset sizes = distinct_sizes(mixture->model, data);
    Dataset rows = possible_rows(histogram, mixture->model, &sizes);
    bool few = rows.rows > 0;
    if (few)
        add_scored(histogram, mixture, &rows);
    dataset_free(&rows);
    dataset_free(&sizes);
    return few;
}

static void fill_by_drawing(Histogram *histogram, const Mixture *mixture, const Dataset *data) {
    size_t *rows = subset_rows(data, DRAWS);
    double *drawn = NEW(double, data->width), freq = dataset_total(data) / DRAWS;
    Sampler sampler = sampler_new(mixture);
    Random *random = random_new();
    random_seed(random, 0, 0);
    for (size_t i = 0; i < DRAWS; i++) {
        double size = size_of(mixture->model, dataset_row(data, rows[i]));
        size_t k = sampler_draw(&sampler, size, random, drawn);
        add_row(histogram, k, drawn, freq);
    }
    random_free(random);
    sampler_free(&sampler);
    free(drawn);
    free(rows);
}

void expected_fill(Histogram *histogram, const Mixture *mixture, const Dataset *data) {
    if (subject_is_normal(mixture->model))
        fill_normal(histogram, mixture, dataset_total(data));
    else if (!fill_exactly(histogram, mixture, data))
        fill_by_drawing(histogram, mixture, data);
}
