/* Parameters have different units, so each gets a small axis of its own. */
#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "write/plot/panel.h"
#include "write/text/quantity.h"

enum { MOST_STRIPS = 24, MOST_LANES = 12, STRIP_WIDTH = 230, LANE = 11, GAP = 14 };

static size_t lanes(const Report *report) {
    return report->result->mixture.k < MOST_LANES ? report->result->mixture.k : MOST_LANES;
}

/* An interval far longer than the estimates' own spread and size runs off the axis. */
static Range range_of(const Quantity *quantity, const Report *report) {
    Range values = RANGE_EMPTY, range = RANGE_EMPTY;
    double shortest = INFINITY;
    for (size_t k = 0; k < lanes(report); k++) {
        Estimate estimate = quantity_estimate(quantity, report, k);
        values = range_with(values, estimate.value);
        range = range_with(range_with(range_with(range, estimate.value), estimate.lower),
                           estimate.upper);
        if (estimate.upper > estimate.lower)
            shortest = fmin(shortest, estimate.upper - estimate.lower);
    }
    double reach = 5 * (values.high - values.low + shortest);
    return (Range){fmax(range.low, values.low - reach), fmin(range.high, values.high + reach)};
}

/* Shares are left to the profile, and what is preset is no estimate. */
static bool is_drawn(const Quantity *quantity, const Report *report) {
    const Mixture *mixture = &report->result->mixture;
    for (size_t k = 0; k < lanes(report); k++) {
        if (!isfinite(quantity_estimate(quantity, report, k).value))
            continue;
        size_t slot = entry_slot(quantity->entry, k);
        const Param *param = slot == NO_SLOT ? NULL : model_param_at(mixture->model, slot);
        if (param)
            return param->domain != DOMAIN_SIMPLEX && !param->preset &&
                   (param->domain != DOMAIN_WEIGHT || mixture->k > 1);
    }
    return false;
}

static void draw_strip(FILE *out, Box box, const Quantity *quantity, const Report *report) {
    char *name = memory_format("%s %s", quantity->group, quantity->member ? quantity->member : "");
    Range range = range_padded(range_divisible(range_of(quantity, report)), SPACING_EVEN);
    Frame frame = {box, {name, .range = range}, {.range = {(double)lanes(report), -1}}};
    if (range.low < 0 && range.high > 0)
        svg_rule(out, frame_place(&frame, 0, frame.y.range.low),
                 frame_place(&frame, 0, frame.y.range.high), "divider");
    frame_draw_x(out, &frame);
    for (size_t k = 0; k < lanes(report); k++) {
        Estimate estimate = quantity_estimate(quantity, report, k);
        Point ends[] = {frame_clamp(&frame, frame_place(&frame, estimate.lower, (double)k)),
                        frame_clamp(&frame, frame_place(&frame, estimate.upper, (double)k))};
        if (estimate.lower < estimate.upper)
            svg_line(out, k, ends, 2);
        if (isfinite(estimate.value))
            svg_marker(out, k, frame_place(&frame, estimate.value, (double)k), 3.3,
                       estimate.held ? SVG_HOLLOW : 1);
    }
    free(name);
}

double panel_estimates(Canvas *canvas, const Panel *panel, Box box) {
    (void)panel;
    const Report *report = canvas->report;
    Quantities quantities = quantities_new(report);
    size_t across = (size_t)(box.width / STRIP_WIDTH), count = 0;
    double width = box.width / (double)across, height = LANE * ((double)lanes(report) + 1);
    double bottom = box.top;
    for (size_t i = 0; i < quantities.count; i++) {
        if (!is_drawn(&quantities.list[i], report) || count++ >= MOST_STRIPS)
            continue;
        size_t row = (count - 1) / across, column = (count - 1) % across;
        Box strip = {box.left + (double)column * width + GAP,
                     box.top + (double)row * (height + FRAME_FOOT + GAP), width - GAP - FRAME_RIGHT,
                     height};
        draw_strip(canvas->out, strip, &quantities.list[i], report);
        bottom = strip.top + height + FRAME_FOOT;
    }
    Buffer remarks = {0};
    if (report->result->lower)
        frame_remark(&remarks, "95%% intervals");
    if (count > MOST_STRIPS)
        frame_remark(&remarks, "the first %d parameters", MOST_STRIPS);
    if (lanes(report) < canvas->mixture->k)
        frame_remark(&remarks, "the first %d components", MOST_LANES);
    box.width -= FRAME_RIGHT;
    frame_note(canvas->out, &(Frame){.box = box}, &remarks);
    quantities_free(&quantities);
    return bottom - box.top;
}
