#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "write/plot/frame.h"
#include "write/plot/histogram.h"
#include "write/plot/panel.h"

enum { MOST_BINS = 70, MOST_MARKED_BINS = 36 };

/* A whole number's bar is centred on it. */
static double position(const Histogram *histogram, double bins) {
    return histogram->low + bins * histogram->width - histogram->whole / 2.0;
}

static void draw_bars(FILE *out, const Frame *frame, const Histogram *histogram) {
    for (size_t bin = 0; bin < histogram->bins; bin++) {
        if (histogram->observed[bin] == 0)
            continue;
        Point top = frame_place(frame, position(histogram, (double)bin), histogram->observed[bin]);
        Point foot = frame_place(frame, position(histogram, (double)bin + 1), 0);
        double height = fmax(foot.y - top.y, 2); /* a rare row still shows */
        svg_bar(out,
                (Box){top.x + 0.5, foot.y - height - 0.5, fmax(foot.x - top.x - 1, 1), height});
    }
}

static void draw_curve(FILE *out, const Frame *frame, const Histogram *histogram, size_t series) {
    size_t count = histogram->bins * histogram->steps;
    Point *points = NEW(Point, count);
    for (size_t i = 0; i < count; i++) {
        double rows = series == SVG_MIXTURE ? histogram_total(histogram, i)
                                            : histogram_curve(histogram, series)[i];
        double bins = ((double)i + 0.5) / (double)histogram->steps;
        points[i] = frame_place(frame, position(histogram, bins), rows);
        if (histogram->steps == 1 && count <= MOST_MARKED_BINS)
            svg_marker(out, series, points[i], series == SVG_MIXTURE ? 3.8 : 2.4, 1);
    }
    svg_line(out, series, points, count);
    free(points);
}

void panel_histogram(FILE *out, Box box, const Mixture *mixture, const Dataset *data) {
    Histogram histogram = histogram_new(mixture, data, 0, MOST_BINS);
    Range across = {position(&histogram, 0), position(&histogram, (double)histogram.bins)};
    Frame frame = frame_draw(out, box, (Axis){histogram.name, across, histogram.whole},
                             (Axis){"rows", {0, 1.05 * histogram_peak(&histogram)}, false});
    draw_bars(out, &frame, &histogram);
    if (mixture->k > 1)
        draw_curve(out, &frame, &histogram, SVG_MIXTURE);
    for (size_t k = 0; k < mixture->k; k++)
        draw_curve(out, &frame, &histogram, k);
    if (histogram.outside > 0)
        frame_note(out, &frame, "outlying rows not shown: %.10g", histogram.outside);
    histogram_free(&histogram);
}
