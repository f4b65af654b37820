#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "model/family.h"
#include "write/plot/dots.h"

enum { CONTOUR_POINTS = 97 };

static const double HELD = 0.95; /* of a component, within its outline */

/* Where a component lies, in the data's units: a contour, two crossed lines, or nothing. */
typedef struct {
    size_t count;
    Point points[CONTOUR_POINTS];
} Outline;

static Outline contour(const Margin margins[2], size_t k) {
    const Term *term = margin_term(margins, k);
    const double *params = mixture_params(margins->mixture, k, term);
    size_t columns[] = {margins[0].variable.column, margins[1].variable.column};
    Outline outline = {.count = CONTOUR_POINTS};
    for (size_t i = 0; i < CONTOUR_POINTS; i++) {
        double at[2];
        term->family->contour(term, params, columns, HELD, (double)i / (CONTOUR_POINTS - 1), at);
        outline.points[i] = (Point){at[0], at[1]};
    }
    return outline;
}

/* Independent columns cross at their medians, and each arm spans the middle of its column. */
static Outline cross(const Margin margins[2], size_t k) {
    double at[2][3];
    for (size_t j = 0; j < 2; j++) {
        const double *row = margin_usual_row(&margins[j]);
        Range rows = range_divisible(margin_range(&margins[j], SPACING_EVEN));
        Range within = {range_at(rows, SPACING_EVEN, -1), range_at(rows, SPACING_EVEN, 2)};
        for (size_t i = 0; i < 3; i++)
            at[j][i] =
                margin_quantile(&margins[j], k, row, 0.5 + ((double)i - 1) * HELD / 2, within);
    }
    return (Outline){
        4,
        {{at[0][0], at[1][1]}, {at[0][2], at[1][1]}, {at[0][1], at[1][0]}, {at[0][1], at[1][2]}}};
}

/* A component with no centre, such as noise, lies nowhere in particular. */
static Outline outline_of(const Margin margins[2], size_t k) {
    const Term *across = margin_term(&margins[0], k), *up = margin_term(&margins[1], k);
    if (across == up && across->family->contour)
        return contour(margins, k);
    return term_centre(across) && term_centre(up) ? cross(margins, k) : (Outline){0};
}

static void draw_outline(FILE *out, const Frame *frame, size_t k, Outline *outline) {
    Point *points = outline->points;
    for (size_t i = 0; i < outline->count; i++)
        points[i] = frame_place(frame, points[i].x, points[i].y);
    if (outline->count == CONTOUR_POINTS) {
        svg_line(out, k, points, outline->count);
    } else if (outline->count > 0) {
        svg_line(out, k, points, 2);
        svg_line(out, k, points + 2, 2);
        svg_ring(out, (Point){points[2].x, points[0].y}, 3.5);
    }
}

static Dot dot_of(const void *context, const double *row) {
    const Margin *margins = context;
    return (Dot){.at = {margin_bounds(&margins[0], row).low, margin_bounds(&margins[1], row).low}};
}

double panel_scatter(Canvas *canvas, const Panel *panel, Box box) {
    const Mixture *mixture = canvas->mixture;
    Margin margins[] = {margin_of(mixture, &canvas->data, panel->x),
                        margin_of(mixture, &canvas->data, panel->y)};
    Outline *outlines = NEW(Outline, mixture->k);
    bool ellipses = false;
    Range x = RANGE_EMPTY, y = RANGE_EMPTY;
    for (size_t k = 0; k < mixture->k; k++) {
        outlines[k] = outline_of(margins, k);
        ellipses |= outlines[k].count == CONTOUR_POINTS;
        for (size_t i = 0; i < outlines[k].count; i++) {
            x = range_with(x, outlines[k].points[i].x);
            y = range_with(y, outlines[k].points[i].y);
        }
    }
    Frame frame =
        frame_draw(canvas->out, box, dots_axis(&margins[0], spacing_if(canvas->settings->log_x), x),
                   dots_axis(&margins[1], spacing_if(canvas->settings->log_y), y));
    Buffer remarks = {0};
    frame_remark(&remarks, "%g%% %s", 100 * HELD, ellipses ? "ellipses" : "ranges");
    dots_draw(canvas, &frame, dot_of, margins, &remarks);
    svg_clip(canvas->out, frame.box);
    for (size_t k = 0; k < mixture->k; k++)
        draw_outline(canvas->out, &frame, k, &outlines[k]);
    svg_unclip(canvas->out);
    frame_note(canvas->out, &frame, &remarks);
    free(outlines);
    return box.height;
}
