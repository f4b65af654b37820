#include "write/plot/bins.h"

#include <float.h>
#include <gsl/gsl_sort.h>
#include <math.h>
#include <stdlib.h>

#include "base/memory.h"

enum { FEWEST_BINS = 12, MOST_GIVEN_EDGES = 200 };

static const double AIR = 0.05, CENSORED_AIR = 0.15; /* of the range, at each end */
static const double HAIR = 1e-9;                     /* of a bin */

static double bin_width(const Bins *bins, size_t bin) {
    return spacing_apply(bins->spacing, bins->edges[bin + 1]) -
           spacing_apply(bins->spacing, bins->edges[bin]);
}

double bins_stretch(const Bins *bins, size_t bin) {
    double stretch = bins->width / bin_width(bins, bin);
    return (bins->zero_apart && bin == 0) || fabs(stretch - 1) < 1e-2 ? 1 : stretch;
}

double bins_cut(const Bins *bins, size_t bin) {
    const double *edge = bins->edges + bin;
    if (bins->zero_apart && bin < 2)
        return bin ? fmax(*edge, 0) * (1 - HAIR) : -1;
    double cut =
        bin < bins->count ? *edge - HAIR * (edge[1] - *edge) : *edge + HAIR * (*edge - edge[-1]);
    return cut == *edge && bin == 0 ? nextafter(cut, -INFINITY) : cut;
}

size_t bins_find(const Bins *bins, double value) {
    size_t low = 0, high = bins->count;
    if (!(value > bins_cut(bins, low) && value <= bins_cut(bins, high)))
        return bins->count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(value > bins_cut(bins, middle) ? &low : &high) = middle;
    }
    return bins->zero_apart && low == 0 && value > 0 ? bins->count : low;
}

/* ---- The data's own bins */

/* Returns false if there are too many. */
static bool note_edge(const Bins *bins, double *edges, size_t *count, double edge) {
    for (size_t i = 0; i < *count; i++)
        if (edges[i] == edge)
            return true;
    if (isfinite(spacing_apply(bins->spacing, edge)))
        edges[(*count)++] = edge;
    return *count < MOST_GIVEN_EDGES;
}

/* Data is in bins if every row is an interval, and they have few ends among them. */
static bool take_given_edges(Bins *bins, const Margin *margin) {
    double edges[MOST_GIVEN_EDGES], half = margin_is_count(margin) / 2.0;
    size_t count = 0;
    if (!margin->variable.term->censored || margin_is_rate(margin))
        return false;
    for (size_t row = 0; row < margin->data->rows; row++) {
        Range bounds = margin_bounds(margin, dataset_row(margin->data, row));
        if ((bounds.low == bounds.high && half == 0) ||
            !note_edge(bins, edges, &count, bounds.low - half) ||
            !note_edge(bins, edges, &count, bounds.high + half))
            return false;
    }
    if (count < 3)
        return false;
    gsl_sort(edges, 1, count);
    bins->edges = memory_copy(edges, count, sizeof(double));
    bins->count = count - 1;
    bins->whole = half > 0;
    bins->width = INFINITY;
    for (size_t bin = 0; bin < bins->count; bin++)
        bins->width = fmin(bins->width, bin_width(bins, bin));
    return true;
}

/* ---- Bins of one width */

/* Whether whole values have no others between them, as far as bins go. */
static bool is_discrete(const Margin *margin) {
    return margin_is_count(margin) || margin_is_angle(margin);
}

/* Few trials show all that could have happened, and a smooth curve gets room for its tails. */
static Range range_in_view(const Margin *margin, Spacing spacing, double most) {
    Range limits = margin->limits, range = margin_range(margin, spacing);
    if (spacing == SPACING_EVEN && margin->variable.term->input.kind == INPUT_TRIALS &&
        !margin_is_rate(margin) && limits.high < most)
        return limits;
    double air = margin->variable.term->censored ? CENSORED_AIR : AIR;
    if (!is_discrete(margin)) {
        range = range_divisible(range);
        range = (Range){range_at(range, spacing, -air), range_at(range, spacing, 1 + air)};
    }
    return (Range){fmax(range.low, limits.low), fmin(range.high, limits.high)};
}

/* Small whole numbers get a bin each. Rates get none narrower than the step between counts. */
static double choose_width(const Bins *bins, const Margin *margin, Range places, double most) {
    double wanted = fmin(most, FEWEST_BINS + 1.5 * sqrt(dataset_total(margin->data)));
    double length = places.high - places.low;
    if (bins->spacing == SPACING_LOG)
        return axis_step(fmax(length, 1e-9) / wanted);
    if (bins->whole && length < (is_discrete(margin) ? most : wanted))
        return 1;
    if (margin_is_angle(margin)) /* they must go into a turn */
        return margin->variable.term->period / (wanted < 24 ? 12 : wanted < 36 ? 24 : 36);
    places = range_divisible(places);
    double least = (places.high - places.low) / wanted;
    if (margin_is_rate(margin))
        least = fmax(least, fmin(0.7 / measure_of(margin->size, margin_usual_row(margin)),
                                 length / FEWEST_BINS));
    return axis_step(least);
}

static void add_edge(Bins *bins, double edge, Range limits) {
    edge = fmin(fmax(edge, limits.low), limits.high);
    if (edge > bins->edges[bins->count])
        bins->edges[++bins->count] = edge;
}

/* Counts that follow a bin of 0 run from 1 to the width, and so on. */
static void lay_edges(Bins *bins, const Margin *margin, Range places) {
    Range limits = margin->limits;
    double half = bins->whole / 2.0, first = floor(places.low / bins->width + HAIR);
    bool from_one = bins->whole && bins->spacing == SPACING_EVEN && bins->width > 1 && first == 0 &&
                    (margin_is_count(margin) || places.low >= 1);
    double span = (places.high - from_one) / bins->width - first;
    size_t count = (size_t)fmax(1, bins->whole ? floor(span + HAIR) + 1 : ceil(span - HAIR));
    if (is_discrete(margin))
        limits = (Range){limits.low - half, limits.high + half};
    bins->edges = NEW(double, count + 2);
    for (size_t i = 0; i <= count; i++) {
        double edge = spacing_invert(bins->spacing, (first + (double)i) * bins->width);
        edge = bins->whole ? ceil(edge - HAIR) + from_one - half : edge;
        if (i == 0)
            bins->edges[0] = fmax(edge, limits.low);
        else
            add_edge(bins, edge, limits);
    }
    if (bins->count == 0) /* all at one limit, or past the numbers that have halves */
        bins->edges[++bins->count] =
            bins->edges[0] + fmax(bins->width, 2 * DBL_EPSILON * places.high);
}

/* Whether the bins leave out a count of 0, or would put it in with others. */
static bool needs_zero_bin(const Bins *bins, const Margin *margin) {
    if (!margin_is_count(margin) || margin->limits.low != 0)
        return false;
    if (bins->whole && bins->spacing == SPACING_EVEN)
        return bins->width > 1 && bins->edges[0] == 0.5;
    return (bins->edges[0] == 0 || bins->spacing == SPACING_LOG) &&
           subset_range(margin->data, margin->measure, SPACING_EVEN).low == 0;
}

static void add_zero_bin(Bins *bins) {
    for (size_t i = ++bins->count; i > 0; i--)
        bins->edges[i] = bins->edges[i - 1];
    bins->edges[0] = -0.5;
    bins->zero_apart = true;
}

/* Real numbers that were rounded do too, unless wide bins would have to start half a unit before
 * their support does. */
static bool takes_whole_bins(const Margin *margin, Range range) {
    if (margin_is_rate(margin) || !measure_is_whole(margin->data, margin->measure))
        return false;
    if (margin_is_angle(margin))
        return margin->cycle.low == floor(margin->cycle.low) + 0.5;
    return margin_is_count(margin) || range.low > margin->limits.low ||
           range_has((Range){2, FEWEST_BINS}, range.high - range.low);
}

Bins bins_new(const Margin *margin, Spacing spacing, size_t most) {
    Bins bins = {.spacing = spacing};
    if (take_given_edges(&bins, margin))
        return bins;
    Range range = range_in_view(margin, spacing, (double)most);
    bins.whole = takes_whole_bins(margin, range);
    if (bins.whole && !margin_is_count(margin))
        range = (Range){ceil(range.low), floor(range.high)};
    Range places = {spacing_apply(spacing, range.low), spacing_apply(spacing, range.high)};
    bins.width = choose_width(&bins, margin, places, (double)most);
    lay_edges(&bins, margin, places);
    if (needs_zero_bin(&bins, margin))
        add_zero_bin(&bins);
    return bins;
}
