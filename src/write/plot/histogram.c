#include "write/plot/histogram.h"

#include <gsl/gsl_interp.h>
#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "write/plot/expected.h"

enum { SMOOTH_CELLS = 240 };

static size_t cut_count(const Histogram *histogram) {
    return histogram->bins.count * histogram->steps + 2;
}

static double below(const Histogram *histogram, size_t k, size_t cut) {
    return histogram->below[k * cut_count(histogram) + cut];
}

double histogram_cell(const Histogram *histogram, size_t k, size_t cell) {
    return below(histogram, k, cell + 1) - below(histogram, k, cell);
}

double histogram_expected(const Histogram *histogram, size_t k, size_t bin) {
    return below(histogram, k, (bin + 1) * histogram->steps) -
           below(histogram, k, bin * histogram->steps);
}

double histogram_fitted(const Histogram *histogram, size_t bin) {
    double total = 0;
    for (size_t k = 0; k < histogram->k; k++)
        total += histogram_expected(histogram, k, bin);
    return total;
}

/* A bin of 0 ends at 0, though a log axis may start further on. */
static void lay_cuts(Histogram *histogram) {
    const Bins *bins = &histogram->bins;
    double *cut = histogram->cuts = NEW(double, cut_count(histogram));
    for (size_t bin = 0; bin < bins->count; bin++) {
        Range range = {bins_cut(bins, bin), bins_cut(bins, bin + 1)};
        *cut++ = range.low;
        for (size_t step = 1; step < histogram->steps; step++)
            *cut++ = bins->zero_apart && bin == 0
                         ? 0
                         : range_at(range, bins->spacing, (double)step / (double)histogram->steps);
    }
    cut[0] = bins_cut(bins, bins->count);
    cut[1] = INFINITY;
}

/* The rows that the mixture expects up to x, taking them as even within a cell. */
static double fitted_below(const Histogram *histogram, const double *totals, double x) {
    const double *cuts = histogram->cuts;
    size_t last = cut_count(histogram) - 2;
    if (x < cuts[0] || x > cuts[last])
        return x < cuts[0] ? 0 : totals[last + 1];
    size_t low = gsl_interp_bsearch(cuts, x, 0, last), high = low + 1;
    double part = cuts[high] > cuts[low] ? (x - cuts[low]) / (cuts[high] - cuts[low]) : 1;
    return totals[low] + part * (totals[high] - totals[low]);
}

static void impute(Histogram *histogram, const double *totals, Range bounds, double freq) {
    Range ranks = {fitted_below(histogram, totals, bounds.low),
                   fitted_below(histogram, totals, bounds.high)};
    double left = freq;
    for (size_t bin = 0; ranks.high > ranks.low && bin < histogram->bins.count; bin++) {
        double overlap = fmin(ranks.high, totals[(bin + 1) * histogram->steps]) -
                         fmax(ranks.low, totals[bin * histogram->steps]);
        double rows = freq * fmax(overlap, 0) / (ranks.high - ranks.low);
        histogram->imputed[bin] += rows > 1e-6 * freq ? rows : 0;
        left -= rows;
    }
    histogram->beyond += left;
}

/* An interval that ends on a bin's edge does not reach into the next. */
static void count_row(Histogram *histogram, const double *totals, Range bounds, double freq) {
    const Bins *bins = &histogram->bins;
    double hair = bounds.high > bounds.low ? 1e-6 * (bounds.high - bounds.low) : 0;
    size_t bin = bins_find(bins, bounds.low);
    if (bin < bins->count && bin == bins_find(bins, bounds.high - hair))
        histogram->observed[bin] += freq;
    else if (hair == 0)
        histogram->outside += freq;
    else
        impute(histogram, totals, bounds, freq);
}

static void count_rows(Histogram *histogram, const Margin *margin) {
    size_t cuts = cut_count(histogram);
    double *totals = NEW(double, cuts);
    double half = margin_is_count(margin) && !margin_is_rate(margin) ? 0.5 : 0;
    for (size_t i = 0; i < histogram->k * cuts; i++)
        totals[i % cuts] += histogram->below[i];
    for (size_t row = 0; row < margin->data->rows; row++) {
        Range bounds = margin_bounds(margin, dataset_row(margin->data, row));
        if (bounds.low < bounds.high)
            bounds = (Range){fmax(bounds.low, margin->limits.low) - half,
                             fmin(bounds.high, margin->limits.high) + half};
        if (!isnan(bounds.low))
            count_row(histogram, totals, bounds, dataset_freq(margin->data, row));
    }
    free(totals);
}

Histogram histogram_new(const Margin *margin, Spacing spacing, size_t most_bins) {
    Histogram histogram = {bins_new(margin, spacing, most_bins), .k = margin->mixture->k};
    size_t bins = histogram.bins.count;
    histogram.steps =
        margin_is_count(margin) && !margin_is_rate(margin) ? 1 : SMOOTH_CELLS / bins + 2;
    histogram.observed = NEW(double, bins);
    histogram.imputed = NEW(double, bins);
    lay_cuts(&histogram);
    histogram.below = expected_below(margin, histogram.cuts, cut_count(&histogram));
    count_rows(&histogram, margin);
    return histogram;
}

void histogram_free(Histogram *histogram) {
    free(histogram->bins.edges);
    free(histogram->observed);
    free(histogram->imputed);
    free(histogram->cuts);
    free(histogram->below);
}
