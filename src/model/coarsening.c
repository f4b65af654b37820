/* Where the intervals are open, each row has a limit of its own on either side. A censored row
 * shows its limit. Another row's is drawn from the Kaplan-Meier estimate of the limits, given that
 * it lay beyond the row's value (the conditional bootstrap of Davison and Hinkley, 1997,
 * section 3.5). */
#include "model/coarsening.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"

/* A row's bounds, as seen from below (`sign` 1) or mirrored (-1). */
typedef struct {
    double low, high, freq;
} Interval;

/* The limits on one side, ascending, with the share of all limits that lie beyond each. */
typedef struct {
    size_t count;
    double *at, *beyond;
} Limits;

struct Coarsening {
    size_t upper_place;
    Bounds ends; /* an interval that reaches one is open there */
    bool whole, has_exact;
    size_t n_bins; /* 0 if there are limits */
    Interval *bins;
    Limits right, left; /* the left ones are mirrored */
};

static Interval interval_of(const Coarsening *coarsening, const double *row, double sign) {
    double low = row[0];
    double high = row[coarsening->upper_place];
    if (low < high) {
        low = low > coarsening->ends.low ? low : -INFINITY;
        high = high < coarsening->ends.high ? high : INFINITY;
    }
    return sign > 0 ? (Interval){low, high, 1} : (Interval){-high, -low, 1};
}

/* Of two that begin together, the wider comes first. */
static int by_bounds(const void *left, const void *right) {
    const Interval *a = left;
    const Interval *b = right;
    return a->low != b->low ? (a->low > b->low) - (a->low < b->low)
                            : (a->high < b->high) - (a->high > b->high);
}

static Interval *sorted_intervals(const Coarsening *coarsening, const Dataset *data, double sign) {
    Interval *intervals = NEW(Interval, data->rows);
    for (size_t row = 0; row < data->rows; row++) {
        intervals[row] = interval_of(coarsening, dataset_row(data, row), sign);
        intervals[row].freq = dataset_freq(data, row);
    }
    qsort(intervals, data->rows, sizeof *intervals, by_bounds);
    return intervals;
}

/* Finds none if a row's bounds or value reach into another's interval. */
static void find_bins(Coarsening *coarsening, const Dataset *data) {
    Interval *bins = coarsening->bins = sorted_intervals(coarsening, data, 1);
    size_t count = 0;
    for (size_t row = 0; row < data->rows; row++) {
        Interval next = bins[row];
        coarsening->has_exact |= next.low == next.high;
        if (count > 0 &&
            (by_bounds(&next, &bins[count - 1]) == 0 || next.high == bins[count - 1].low))
            continue;
        if (count > 0 && next.low < bins[count - 1].high)
            return;
        if (next.low < next.high)
            bins[count++] = next;
    }
    coarsening->n_bins = count;
}

static Limits limits_new(const Coarsening *coarsening, const Dataset *data, double sign) {
    Interval *rows = sorted_intervals(coarsening, data, sign);
    Limits limits = {0, NEW(double, data->rows), NEW(double, data->rows)};
    double at_risk = dataset_total(data);
    double beyond = 1;
    for (const Interval *row = rows; row < rows + data->rows; row++) {
        at_risk -= row->freq;
        if (row->high < INFINITY)
            continue;
        beyond *= at_risk / (at_risk + row->freq);
        limits.at[limits.count] = row->low;
        limits.beyond[limits.count++] = beyond;
    }
    free(rows);
    return limits;
}

Coarsening *coarsening_new(const Model *model, const Dataset *data) {
    Coarsening *coarsening = NEW(Coarsening, 1);
    coarsening->upper_place = model->terms->extra_place;
    coarsening->whole = model->terms->input.whole;
    coarsening->ends =
        model->schema->truncated ? model->schema->seen : (Bounds){-INFINITY, INFINITY};
    if (model->terms->input.support != SUPPORT_REAL)
        coarsening->ends.low = fmax(coarsening->ends.low, 0);
    find_bins(coarsening, data);
    if (coarsening->n_bins > 0)
        return coarsening;
    for (size_t row = 0; row < data->rows; row++) {
        Interval bounds = interval_of(coarsening, dataset_row(data, row), 1);
        if (bounds.low < bounds.high && isfinite(bounds.high - bounds.low)) {
            coarsening_free(coarsening);
            return NULL;
        }
    }
    coarsening->right = limits_new(coarsening, data, 1);
    coarsening->left = limits_new(coarsening, data, -1);
    return coarsening;
}

void coarsening_free(Coarsening *coarsening) {
    if (!coarsening)
        return;
    free(coarsening->bins);
    free(coarsening->right.at);
    free(coarsening->right.beyond);
    free(coarsening->left.at);
    free(coarsening->left.beyond);
    free(coarsening);
}

/* How many of some ascending numbers, times `sign` and `stride` apart, are at most x. */
static size_t count_up_to(const double *numbers, size_t count, size_t stride, double sign,
                          double x) {
    size_t low = 0;
    for (size_t high = count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (sign * numbers[middle * stride] <= x)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Between two bins, a value is exact if the data has any such, and else in a bin that was empty. */
static Interval bin_of(const Coarsening *coarsening, double x) {
    const Interval *bins = coarsening->bins;
    size_t before =
        count_up_to(&bins->low, coarsening->n_bins, sizeof *bins / sizeof(double), 1, x);
    if (before > 0 && x <= bins[before - 1].high)
        return bins[before - 1];
    if (coarsening->has_exact)
        return (Interval){x, x, 1};
    return (Interval){before > 0 ? bins[before - 1].high + coarsening->whole : -INFINITY,
                      before < coarsening->n_bins ? bins[before].low - coarsening->whole : INFINITY,
                      1};
}

static double limit_for(const Limits *limits, Interval seen, Random *random) {
    if (seen.high == INFINITY)
        return seen.low;
    size_t passed = count_up_to(limits->at, limits->count, 1, 1, seen.low);
    double share = random_uniform(random) * (passed > 0 ? limits->beyond[passed - 1] : 1);
    size_t chosen = count_up_to(limits->beyond, limits->count, 1, -1, -share);
    return chosen < limits->count ? limits->at[chosen] : INFINITY;
}

static Interval censor(const Coarsening *coarsening, const double *like, double x, Random *random) {
    double high = limit_for(&coarsening->right, interval_of(coarsening, like, 1), random);
    double low = -limit_for(&coarsening->left, interval_of(coarsening, like, -1), random);
    return x >= high  ? (Interval){high, INFINITY, 1}
           : x <= low ? (Interval){-INFINITY, low, 1}
                      : (Interval){x, x, 1};
}

void coarsening_apply(const Coarsening *coarsening, const double *like, Random *random,
                      double *row) {
    Interval bounds = coarsening->n_bins > 0 ? bin_of(coarsening, row[0])
                                             : censor(coarsening, like, row[0], random);
    row[0] = fmax(bounds.low, coarsening->ends.low);
    row[coarsening->upper_place] = fmin(bounds.high, coarsening->ends.high);
}
