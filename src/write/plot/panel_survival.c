#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "write/plot/expected.h"
#include "write/plot/panel.h"
#include "write/plot/turnbull.h"

enum { CUTS = 400 };

static const double NONE = 1e-6; /* a share that is only the estimate's rounding */

static void draw_steps(FILE *out, const Frame *frame, const double *cuts, const double *above) {
    Point points[2 * CUTS];
    for (size_t i = 0; i < CUTS; i++) {
        points[2 * i] = frame_place(frame, cuts[i], above[i - (i > 0)]);
        points[2 * i + 1] = frame_place(frame, cuts[i], above[i]);
    }
    svg_line(out, SVG_DATA, points, LENGTH(points));
}

/* `below` ends with the whole. */
static void draw_curve(FILE *out, const Frame *frame, size_t series, const double *cuts,
                       const double *below) {
    Point points[CUTS];
    for (size_t i = 0; i < CUTS; i++)
        points[i] = frame_place(frame, cuts[i], 1 - below[i] / below[CUTS]);
    if (below[CUTS] > 0)
        svg_line(out, series, points, CUTS);
}

double panel_survival(Canvas *canvas, const Panel *panel, Box box) {
    const Mixture *mixture = canvas->mixture;
    Margin margin = margin_of(mixture, &canvas->data, panel->x);
    Spacing spacing = spacing_if(canvas->settings->log_x);
    Range range = range_divisible(margin_range(&margin, spacing));
    if (spacing == SPACING_EVEN && range_at(range, spacing, -0.25) < margin.limits.low)
        range.low = fmin(range.low, margin.limits.low);
    double cuts[CUTS + 1] = {[CUTS] = INFINITY}, above[CUTS], all[CUTS + 1] = {0}, least = 0.1;
    for (size_t i = 0; i < CUTS; i++)
        cuts[i] = range_at(range, spacing, (double)i / (CUTS - 1));
    turnbull_above(&margin, cuts, CUTS, above);
    for (size_t i = 0; i < CUTS; i++)
        least = above[i] > NONE ? fmin(least, above[i]) : least;
    bool log = canvas->settings->log_y;
    Frame frame =
        frame_draw(canvas->out, box, (Axis){margin.name, range, .spacing = spacing},
                   (Axis){"share above", {log ? least / 2 : 0, 1}, .spacing = spacing_if(log)});
    double *below = expected_below(&margin, cuts, CUTS + 1);
    svg_clip(canvas->out, frame.box);
    draw_steps(canvas->out, &frame, cuts, above);
    for (size_t k = 0; k < mixture->k; k++) {
        draw_curve(canvas->out, &frame, k, cuts, below + k * (CUTS + 1));
        for (size_t i = 0; i <= CUTS; i++)
            all[i] += below[k * (CUTS + 1) + i];
    }
    if (mixture->k > 1)
        draw_curve(canvas->out, &frame, SVG_MIXTURE, cuts, all);
    svg_unclip(canvas->out);
    canvas->keys.steps = true;
    canvas->keys.mixture |= mixture->k > 1;
    free(below);
    return box.height;
}
