#include "write/plot/frame.h"

#include <math.h>
#include <stdarg.h>

#include "write/plot/scale.h"

enum { TICK = 4, GAP = 7, NAME_ROOM = 24, LEAST_ROW = 40, LEAST_COLUMN = 48, RIGHT_MARGIN = 24 };

typedef struct {
    double first, step; /* tick i is at (first + i) * step */
    size_t count;
} Ticks;

static Ticks ticks_apart(const Axis *axis, double pixels, double apart) {
    double step = scale_step((axis->range.high - axis->range.low) * fmin(apart / pixels, 0.4));
    step = axis->whole ? fmax(step, 1) : step;
    double first = ceil(axis->range.low / step - 1e-9);
    return (Ticks){first, step, (size_t)(floor(axis->range.high / step + 1e-9) - first + 1)};
}

static double tick_value(Ticks ticks, size_t i) {
    return (ticks.first + (double)i) * ticks.step;
}

static double widest_label(Ticks ticks) {
    double widest = 0;
    for (size_t i = 0; i < ticks.count; i++)
        widest = fmax(widest, svg_text_width(scale_label(tick_value(ticks, i), ticks.step).text));
    return widest;
}

static double fraction(const Axis *axis, double value) {
    return (value - axis->range.low) / (axis->range.high - axis->range.low);
}

Point frame_place(const Frame *frame, double x, double y) {
    return (Point){frame->box.left + frame->box.width * fraction(&frame->x, x),
                   frame->box.top + frame->box.height * (1 - fraction(&frame->y, y))};
}

void frame_draw_x(FILE *out, const Frame *frame) {
    Box box = frame->box;
    double foot = box.top + box.height;
    double label = widest_label(ticks_apart(&frame->x, box.width, LEAST_COLUMN));
    Ticks ticks = ticks_apart(&frame->x, box.width, fmax(LEAST_COLUMN, 1.2 * label + 2 * GAP));
    for (size_t i = 0; i < ticks.count; i++) {
        double value = tick_value(ticks, i), x = frame_place(frame, value, frame->y.range.low).x;
        svg_rule(out, (Point){x, foot}, (Point){x, foot + TICK}, "axis");
        svg_text(out, (Point){x, foot + 18}, "middle", INFINITY, "%s",
                 scale_label(value, ticks.step).text);
    }
    svg_rule(out, (Point){box.left, foot}, (Point){box.left + box.width, foot}, "axis");
    svg_text(out, (Point){box.left + box.width / 2, foot + 37}, "middle", box.width, "%s",
             frame->x.name);
}

static void draw_y(FILE *out, const Frame *frame, Ticks ticks) {
    Box box = frame->box;
    for (size_t i = 0; i < ticks.count; i++) {
        double value = tick_value(ticks, i), y = frame_place(frame, frame->x.range.low, value).y;
        svg_rule(out, (Point){box.left, y}, (Point){box.left + box.width, y}, "grid");
        svg_rule(out, (Point){box.left - TICK, y}, (Point){box.left, y}, "axis");
        svg_text(out, (Point){box.left - GAP, y + 4}, "end", INFINITY, "%s",
                 scale_label(value, ticks.step).text);
    }
    svg_rule(out, (Point){box.left, box.top}, (Point){box.left, box.top + box.height}, "axis");
}

Frame frame_draw(FILE *out, Box box, Axis x, Axis y) {
    x.range = scale_divisible(x.range);
    y.range = scale_divisible(y.range);
    double height = box.height - FRAME_FOOT;
    Ticks ticks = ticks_apart(&y, height, LEAST_ROW);
    double margin = NAME_ROOM + 1.1 * widest_label(ticks) + GAP;
    Frame frame = {{box.left + margin, box.top, box.width - margin - RIGHT_MARGIN, height}, x, y};
    draw_y(out, &frame, ticks);
    svg_text(out, (Point){box.left + 12, box.top + height / 2}, "upright", height, "%s", y.name);
    frame_draw_x(out, &frame);
    return frame;
}

void frame_note(FILE *out, const Frame *frame, const char *format, ...) {
    char note[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(note, sizeof note, format, arguments);
    va_end(arguments);
    svg_text(out, (Point){frame->box.left + frame->box.width, frame->box.top - 5}, "note end",
             INFINITY, "%s", note);
}
