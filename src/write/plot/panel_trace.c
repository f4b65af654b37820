#include <math.h>

#include "write/plot/panel.h"

enum { MOST_POINTS = 2000, MOST_MARKED_POINTS = 50 };

static const double NOT_WORTH_SEEING = 1e-3;

double panel_trace(Canvas *canvas, const Panel *panel, Box box) {
    (void)panel;
    const Trace *trace = &canvas->report->result->trace;
    bool prior = model_has_prior(canvas->mixture->model);
    Point points[MOST_POINTS + 1];
    size_t count = 0, stride = trace->length / MOST_POINTS + 1;
    Range x = {-0.5, 0.5}, y = RANGE_EMPTY;
    for (size_t i = 0; i < trace->length; i++) {
        double value = prior ? trace->rows[i].objective : trace->rows[i].loglik;
        if (isfinite(value) && (i % stride == 0 || i + 1 == trace->length)) {
            points[count++] = (Point){(double)i, value};
            x = range_with(x, (double)i);
            y = range_with(y, value);
        }
    }
    if (count == 0)
        y = (Range){-1, 0};
    if (y.high - y.low < NOT_WORTH_SEEING)
        y = (Range){y.low - 0.5, y.high + 0.5};
    Frame frame = frame_draw(canvas->out, box,
                             (Axis){"iteration", range_padded(x, SPACING_EVEN), .whole = true},
                             (Axis){prior ? "log-likelihood + log prior" : "log-likelihood",
                                    .range = range_padded(y, SPACING_EVEN)});
    for (size_t i = 0; i < count; i++) {
        points[i] = frame_place(&frame, points[i].x, points[i].y);
        if (count <= MOST_MARKED_POINTS)
            svg_marker(canvas->out, SVG_PROGRESS, points[i], 2.6, 1);
    }
    svg_line(canvas->out, SVG_PROGRESS, points, count);
    return box.height;
}
