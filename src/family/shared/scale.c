#include "family/shared/scale.h"

#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

#include "base/memory.h"

enum { GAP_SAMPLE = 128 };

/* Takes `count` values at even steps among the `present` that a column has. */
static void sample_column(const Dataset *data, size_t column, size_t present, size_t count,
                          double *sample) {
    for (size_t i = 0; present == data->rows && i < count; i++)
        sample[i] = dataset_row(data, i * present / count)[column];
    for (size_t row = 0, seen = 0, i = 0; present < data->rows && i < count; row++)
        if (!isnan(dataset_row(data, row)[column]) && seen++ == i * present / count)
            sample[i++] = dataset_row(data, row)[column];
}

/* Writes the gaps between the distinct values in a sample of a column, and returns their count. */
static size_t sample_gaps(const Dataset *data, size_t column, size_t present,
                          double sample[GAP_SAMPLE]) {
    size_t count = present < GAP_SAMPLE ? present : GAP_SAMPLE;
    sample_column(data, column, present, count, sample);
    gsl_sort(sample, 1, count);
    size_t gaps = 0;
    for (size_t i = 1; i < count; i++)
        if (sample[i] > sample[i - 1])
            sample[gaps++] = sample[i] - sample[i - 1];
    return gaps;
}

/* Moments about the first row, which is exact for a constant column. */
static void find_moments(const Dataset *data, double total, Scale *scales) {
    const double *origin = dataset_row(data, 0);
    for (size_t row = 0; row < data->rows; row++)
        for (size_t j = 0; j < data->width; j++)
            scales[j].mean += dataset_freq(data, row) * (dataset_row(data, row)[j] - origin[j]);
    for (size_t j = 0; j < data->width; j++)
        scales[j].mean = origin[j] + scales[j].mean / total;
    for (size_t row = 0; row < data->rows; row++)
        for (size_t j = 0; j < data->width; j++) {
            double deviation = dataset_row(data, row)[j] - scales[j].mean;
            scales[j].variance += dataset_freq(data, row) * deviation * deviation;
        }
    for (size_t j = 0; j < data->width; j++)
        scales[j].variance /= total;
}

/* West's updates, since no one row need have every column. */
static void find_moments_around_gaps(const Dataset *data, size_t column, Scale *scale) {
    double total = 0;
    *scale = (Scale){0};
    for (size_t row = 0; row < data->rows; row++) {
        double freq = dataset_freq(data, row);
        double deviation = dataset_row(data, row)[column] - scale->mean;
        if (isnan(dataset_row(data, row)[column]))
            continue;
        scale->rows++;
        double share = freq > 0 ? freq / (total += freq) : 0;
        scale->mean += share * deviation;
        scale->variance = (1 - share) * (scale->variance + share * deviation * deviation);
    }
}

/* The packed width is the one that a column would have if all its gaps were the median gap. For a
 * normal column this is a few standard deviations, and distance between clusters adds nothing. */
static void find_steps(const Dataset *data, size_t column, Scale *scale) {
    double gaps[GAP_SAMPLE];
    size_t count = sample_gaps(data, column, scale->rows, gaps);
    double deviation = sqrt(scale->variance);
    double packed = count ? (double)(count + 1) * gsl_stats_median(gaps, 1, count) : INFINITY;
    double unit = deviation > 0 ? fmin(deviation, packed) : packed; /* a variance can underflow */
    scale->unit = isfinite(unit) ? unit : 1;
    scale->resolution = fmin(count ? gsl_stats_min(gaps, 1, count) : INFINITY, 2 * scale->unit);
    scale->range = scale->resolution;
    for (size_t i = 0; i < count; i++)
        scale->range += gaps[i];
    scale->range = fmax(scale->range, 2 * deviation);
}

Scale *scales_new(const Dataset *data, double total) {
    Scale *scales = NEW(Scale, data->width);
    find_moments(data, total, scales);
    for (size_t j = 0; j < data->width; j++) {
        scales[j].rows = data->rows;
        if (isnan(scales[j].mean))
            find_moments_around_gaps(data, j, &scales[j]);
        find_steps(data, j, &scales[j]);
    }
    return scales;
}
