#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "write/plot/histogram.h"
#include "write/plot/panel.h"

enum { PIXELS_A_BIN = 8, MOST_MARKED_BINS = 36, ZERO_BAR = 20 };

static const double BLUR = 0.5;         /* in bins: the deviation by which rates are smoothed */
static const double HIGHEST_PEAK = 1.6; /* times the highest bin. A narrower one is cut off */
static const double LOWEST_SHOWN = 0.3; /* on a log axis, times the lowest bar */

/* Heights over the middles of the cells, after any bin of 0: of each component, and then of all. */
typedef struct {
    size_t count;
    double *places, *heights; /* [count], [k + 1][count] */
} Curves;

/* Rates fall on the few fractions that their sizes allow, so a normal kernel evens them out. It is
 * reflected at the ends, which keeps the area. The last cell may hold every rate of exactly 1, and
 * is first spread over its bin, as the bar spreads those. */
static void blur(double *heights, size_t count, size_t steps) {
    double *rough = memory_copy(heights, count, sizeof(double)), deviation = BLUR * (double)steps;
    double heap = fmax(rough[count - 1] - rough[count - 2], 0);
    rough[count - 1] -= heap;
    for (size_t i = count - steps; i < count; i++)
        rough[i] += heap / (double)steps;
    long reach = lround(fmin(4 * deviation, (double)count)), end = (long)count;
    for (long i = 0; i < end; i++) {
        double sum = 0, total = 0;
        for (long j = i - reach; j <= i + reach; j++) {
            double weight = exp(-0.5 * pow((double)(j - i) / deviation, 2));
            sum += weight * rough[j < 0 ? -1 - j : j >= end ? 2 * end - 1 - j : j];
            total += weight;
        }
        heights[i] = sum / total;
    }
    free(rough);
}

static Curves curves_of(const Histogram *histogram, bool rates) {
    const Bins *bins = &histogram->bins;
    size_t steps = histogram->steps, first = bins->zero_apart * steps;
    size_t count = bins->count * steps - first;
    Curves curves = {count, NEW(double, count), NEW(double, (histogram->k + 1) * count)};
    for (size_t k = 0; k < histogram->k; k++) {
        double *heights = curves.heights + k * count;
        for (size_t i = 0; i < count; i++) {
            size_t bin = (first + i) / steps;
            curves.places[i] = range_at((Range){bins->edges[bin], bins->edges[bin + 1]},
                                        bins->spacing, ((double)(i % steps) + 0.5) / (double)steps);
            heights[i] =
                histogram_cell(histogram, k, first + i) * (double)steps * bins_stretch(bins, bin);
        }
        if (rates)
            blur(heights, count, steps);
        for (size_t i = 0; i < count; i++)
            curves.heights[histogram->k * count + i] += heights[i];
    }
    return curves;
}

static Range height_range(const Histogram *histogram, const Curves *curves, bool log) {
    Range bars = RANGE_EMPTY;
    double highest = 0;
    for (size_t bin = 0; bin < histogram->bins.count; bin++) {
        double stretch = bins_stretch(&histogram->bins, bin);
        if (histogram->observed[bin] > 0)
            bars = range_with(bars, histogram->observed[bin] * stretch);
        highest = fmax(highest, stretch * fmax(histogram_rows(histogram, bin),
                                               histogram_fitted(histogram, bin)));
    }
    double peak = highest = highest > 0 ? highest : 1;
    for (size_t i = 0; i < curves->count; i++)
        peak = fmax(peak, curves->heights[histogram->k * curves->count + i]);
    peak = fmin(peak, HIGHEST_PEAK * highest);
    return log ? (Range){LOWEST_SHOWN * fmin(bars.low, highest), 1.4 * peak}
               : (Range){0, 1.05 * peak};
}

static void draw_bar(FILE *out, const Frame *frame, Range across, double height,
                     const char *style) {
    double foot = frame->box.top + frame->box.height;
    double top = fmin(frame_clamp(frame, frame_place(frame, 0, height)).y, foot - 2);
    if (height > 0) /* and a rare row still shows */
        svg_bar(
            out,
            (Box){across.low + 0.5, top, fmax(across.high - across.low - 1, 1), foot - top - 0.5},
            style);
}

static void draw_bars(Canvas *canvas, const Frame *frame, const Histogram *histogram) {
    const Bins *bins = &histogram->bins;
    for (size_t bin = 0; bin < bins->count; bin++) {
        Range across = {frame_place(frame, bins->edges[bin], 0).x,
                        frame_place(frame, bins->edges[bin + 1], 0).x};
        if (bins->zero_apart && bin == 0)
            across =
                (Range){frame_zero(frame) - ZERO_BAR / 2.0, frame_zero(frame) + ZERO_BAR / 2.0};
        double stretch = bins_stretch(bins, bin);
        if (histogram->imputed[bin] > 0)
            draw_bar(canvas->out, frame, across, histogram_rows(histogram, bin) * stretch,
                     "imputed");
        draw_bar(canvas->out, frame, across, histogram->observed[bin] * stretch, "bar");
        canvas->keys.imputed |= histogram->imputed[bin] > 0;
    }
    canvas->keys.bars = true;
}

static double lowest_in_sight(const Frame *frame) {
    return frame->box.top + frame->box.height - 0.2;
}

/* Where a curve lies on the axis, it would only hide the others. */
static void draw_above_axis(FILE *out, const Frame *frame, size_t series, const Point *points,
                            size_t count) {
    double foot = lowest_in_sight(frame);
    size_t first = 0, end = count;
    while (first + 1 < end && points[first].y > foot && points[first + 1].y > foot)
        first++;
    while (first + 1 < end && points[end - 1].y > foot && points[end - 2].y > foot)
        end--;
    svg_line(out, series, points + first, end - first);
}

/* Series k is that component, or after the last of them the mixture. A point mass has no line. */
static void draw_curve(FILE *out, const Frame *frame, const Histogram *histogram,
                       const Curves *curves, size_t k) {
    size_t series = k < histogram->k ? k : SVG_MIXTURE, above = 0;
    const double *heights = curves->heights + k * curves->count;
    Point *points = NEW(Point, curves->count);
    for (size_t i = 0; i < curves->count; i++)
        above += heights[i] > 0;
    bool lone = above <= 1 && histogram->steps == 1;
    for (size_t i = 0; i < curves->count; i++) {
        points[i] = frame_place(frame, curves->places[i], heights[i]);
        bool shows = points[i].y < lowest_in_sight(frame);
        if (shows && (lone || (histogram->steps == 1 && curves->count <= MOST_MARKED_BINS)))
            svg_marker(out, series, points[i], lone ? 3.4 : series == k ? 2.6 : 2, 1);
    }
    if (!lone)
        draw_above_axis(out, frame, series, points, curves->count);
    free(points);
    double zeros =
        series == k ? histogram_expected(histogram, k, 0) : histogram_fitted(histogram, 0);
    if (histogram->bins.zero_apart)
        svg_marker(out, series, (Point){frame_zero(frame), frame_place(frame, 0, zeros).y},
                   series == k ? 3.4 : 2.4, 1);
}

static void write_note(FILE *out, const Frame *frame, const Histogram *histogram,
                       const Margin *margin) {
    Buffer remarks = {0};
    if (margin->mixture->model->schema->truncated)
        frame_remark(&remarks, "truncated");
    if (histogram->outside > 0)
        frame_remark(&remarks, "rows off the axis: %.10g", histogram->outside);
    if (histogram->beyond >= 0.5)
        frame_remark(&remarks, "censored rows off the axis: about %.0f", histogram->beyond);
    frame_note(out, frame, &remarks);
}

double panel_histogram(Canvas *canvas, const Panel *panel, Box box) {
    const PlotSettings *settings = canvas->settings;
    Margin margin = margin_of(canvas->mixture, &canvas->data, panel->x);
    Histogram histogram =
        histogram_new(&margin, spacing_if(settings->log_x), (size_t)(box.width / PIXELS_A_BIN));
    const Bins *bins = &histogram.bins;
    Curves curves = curves_of(&histogram, margin_is_rate(&margin));
    bool even = true;
    for (size_t bin = 0; bin < bins->count; bin++)
        even &= bins_stretch(bins, bin) == 1;
    Axis x = {margin.name,
              {bins->edges[bins->zero_apart], bins->edges[bins->count]},
              bins->whole,
              bins->spacing,
              .zero_apart = bins->zero_apart};
    Axis y = {even ? "rows" : "rows, scaled to equal bins",
              height_range(&histogram, &curves, settings->log_y),
              .spacing = spacing_if(settings->log_y)};
    Frame frame = frame_draw(canvas->out, box, x, y);
    draw_bars(canvas, &frame, &histogram);
    svg_clip(canvas->out, frame.box);
    for (size_t k = 0; k < histogram.k + (histogram.k > 1); k++)
        draw_curve(canvas->out, &frame, &histogram, &curves, k);
    svg_unclip(canvas->out);
    canvas->keys.mixture |= histogram.k > 1;
    write_note(canvas->out, &frame, &histogram, &margin);
    free(curves.places);
    free(curves.heights);
    histogram_free(&histogram);
    return box.height;
}
