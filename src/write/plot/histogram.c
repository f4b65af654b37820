#include "write/plot/histogram.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "write/plot/expected.h"
#include "write/plot/scale.h"
#include "write/plot/subject.h"

enum { FEWEST_BINS = 12, SMOOTH_STEPS = 7 };

static const double ON_EDGE = 1e-9; /* of a bin: 0.3 / 0.1 must not fall short of 3 */

static bool sizes_vary(const Dataset *data, size_t size_column) {
    for (size_t row = 1; row < data->rows && size_column != NO_SIZE; row++)
        if (dataset_row(data, row)[size_column] != data->values[size_column])
            return true;
    return false;
}

static bool all_whole(const Dataset *data, size_t column) {
    for (size_t row = 0; row < data->rows; row++) {
        double value = dataset_row(data, row)[column];
        if (value != floor(value) || fabs(value) > 0x1p53)
            return false;
    }
    return true;
}

static char *measure_name(const Model *model, Measure measure) {
    const Schema *schema = model->schema;
    bool trials = model_main_term(model)->family->input.kind == INPUT_TRIALS;
    const char *count = trials ? schema->roles[ROLE_SUCCESSES] : schema->columns[measure.column];
    const char *size = schema->roles[trials ? ROLE_TRIALS : ROLE_EXPOSURE];
    count = count ? count : ROLE_NAMES[ROLE_SUCCESSES];
    if (measure.size_column == NO_SIZE)
        return memory_string(count);
    return memory_format("%s/%s", count, size ? size : ROLE_NAMES[ROLE_TRIALS]);
}

/* Few trials show all that could have happened, and a smooth curve gets room for its tails. */
static Range range_in_view(const Model *model, const Dataset *data, Measure measure, size_t bins) {
    if (model_main_term(model)->family->input.kind == INPUT_TRIALS) {
        double trials = gsl_stats_max(data->values + 1, data->width, data->rows);
        if (trials < (double)bins)
            return (Range){0, measure_of(measure, (double[]){trials, trials})};
    }
    Range range = subset_range(data, measure);
    return subject_is_normal(model) ? range_padded(range) : range;
}

/* Few rows get few bins, but small counts always get one each. */
static void lay_bins(Histogram *histogram, Range range, double n, size_t most_bins) {
    double most = (double)most_bins, wanted = fmin(most, FEWEST_BINS + 1.5 * sqrt(n));
    if (histogram->whole && range.high - range.low < most) {
        histogram->width = 1;
    } else {
        range = scale_divisible(range);
        histogram->width = scale_step((range.high - range.low) / wanted);
    }
    histogram->low = floor(range.low / histogram->width + ON_EDGE) * histogram->width;
    double bins = (range.high - histogram->low) / histogram->width;
    histogram->bins = (size_t)fmax(1, histogram->whole ? floor(bins) + 1 : ceil(bins - ON_EDGE));
}

size_t histogram_bin(const Histogram *histogram, double value) {
    double place = (value - histogram->low) / histogram->width, bins = (double)histogram->bins;
    if (histogram->whole)
        return place >= 0 && place < bins ? (size_t)place : histogram->bins;
    if (!(place >= -ON_EDGE && place <= bins + ON_EDGE))
        return histogram->bins;
    return (size_t)fmin(place + ON_EDGE, bins - 1);
}

static void count_rows(Histogram *histogram, const Dataset *data) {
    histogram->observed = NEW(double, histogram->bins + 1);
    for (size_t row = 0; row < data->rows; row++) {
        double value = measure_of(histogram->measure, dataset_row(data, row));
        histogram->observed[histogram_bin(histogram, value)] += dataset_freq(data, row);
    }
    histogram->outside = histogram->observed[histogram->bins];
}

Histogram histogram_new(const Mixture *mixture, const Dataset *data, size_t column,
                        size_t most_bins) {
    const Model *model = mixture->model;
    size_t size_column = expected_size_column(model);
    bool rates = sizes_vary(data, size_column);
    Histogram histogram = {.measure = {column, rates ? size_column : NO_SIZE},
                           .whole = !rates && all_whole(data, column),
                           .k = mixture->k,
                           .steps = subject_is_normal(model) ? SMOOTH_STEPS : 1};
    Range range = range_in_view(model, data, histogram.measure, most_bins);
    histogram.name = measure_name(model, histogram.measure);
    lay_bins(&histogram, range, dataset_total(data), most_bins);
    count_rows(&histogram, data);
    size_t points = histogram.bins * histogram.steps;
    histogram.expected = memory_zeroed(histogram.k * points, sizeof(double));
    expected_fill(&histogram, mixture, data);
    return histogram;
}

void histogram_free(Histogram *histogram) {
    free(histogram->name);
    free(histogram->observed);
    free(histogram->expected);
}

double histogram_total(const Histogram *histogram, size_t point) {
    double total = 0;
    for (size_t k = 0; k < histogram->k; k++)
        total += histogram_curve(histogram, k)[point];
    return total;
}

double histogram_peak(const Histogram *histogram) {
    double peak = gsl_stats_max(histogram->observed, 1, histogram->bins);
    for (size_t point = 0; point < histogram->bins * histogram->steps; point++)
        peak = fmax(peak, histogram_total(histogram, point));
    return peak;
}
