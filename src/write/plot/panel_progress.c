#include <ctype.h>
#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "write/plot/frame.h"
#include "write/plot/panel.h"

enum { MOST_POINTS = 2000, MOST_MARKED_POINTS = 50 };

typedef struct {
    size_t count;
    Point *points; /* in the data's units, by ascending x */
} Series;

static void series_add(Series *series, size_t x, double y) {
    if (isfinite(y))
        series->points[series->count++] = (Point){(double)x, y};
}

/* Frees the series, which must not be empty. */
static Frame draw_series(FILE *out, Box box, Series series, const char *across, const char *up) {
    Range x = {series.points[0].x, series.points[series.count - 1].x}, y = {INFINITY, -INFINITY};
    for (size_t i = 0; i < series.count; i++)
        y = (Range){fmin(y.low, series.points[i].y), fmax(y.high, series.points[i].y)};
    if (series.count == 1)
        x = (Range){x.low - 0.5, x.high + 0.5};
    if (y.high - y.low < 1e-3) /* not a difference worth seeing */
        y = (Range){y.low - 0.5, y.high + 0.5};
    Frame frame = frame_draw(out, box, (Axis){across, range_padded(x), true},
                             (Axis){up, range_padded(y), false});
    for (size_t i = 0; i < series.count; i++) {
        series.points[i] = frame_place(&frame, series.points[i].x, series.points[i].y);
        if (series.count <= MOST_MARKED_POINTS)
            svg_marker(out, SVG_PROGRESS, series.points[i], 2.6, 1);
    }
    svg_line(out, SVG_PROGRESS, series.points, series.count);
    free(series.points);
    return frame;
}

static Series selection_series(const Result *result, Criterion criterion) {
    Series series = {.points = NEW(Point, result->n_selection)};
    for (size_t i = 0; i < result->n_selection; i++)
        if (result->selection[i].status != STATUS_FAILED &&
            result->selection[i].model == result->summary.model)
            series_add(&series, result->selection[i].k, result->selection[i].criteria[criterion]);
    return series;
}

static Series trace_series(const Trace *trace, bool prior) {
    Series series = {.points = NEW(Point, MOST_POINTS + 1)};
    size_t stride = trace->length / MOST_POINTS + 1;
    for (size_t i = 0; i < trace->length; i++)
        if (i % stride == 0 || i + 1 == trace->length)
            series_add(&series, i, prior ? trace->rows[i].objective : trace->rows[i].loglik);
    return series;
}

static void draw_selection(FILE *out, Box box, Series series, const Summary *chosen,
                           Criterion criterion) {
    char *name = memory_string(CRITERION_NAMES[criterion]);
    for (char *letter = name; *letter; letter++)
        *letter = (char)toupper(*letter);
    Frame frame = draw_series(out, box, series, "components", name);
    if (isfinite(chosen->criteria[criterion]))
        svg_ring(out, frame_place(&frame, (double)chosen->k, chosen->criteria[criterion]));
    frame_note(out, &frame, "lower is better; the chosen K is ringed");
    free(name);
}

void panel_progress(FILE *out, Box box, const Result *result, Criterion criterion) {
    bool prior = model_has_prior(result->mixture.model);
    Series series = result->n_selection > 0 ? selection_series(result, criterion)
                                            : trace_series(&result->trace, prior);
    if (series.count == 0)
        free(series.points);
    else if (result->n_selection > 0)
        draw_selection(out, box, series, &result->summary, criterion);
    else
        draw_series(out, box, series, "iteration",
                    prior ? "log-likelihood + log prior" : "log-likelihood");
}
