#include "write/plot/frame.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

enum { TICK = 4, GAP = 7, NAME_ROOM = 24, LEAST_ROW = 36, LEAST_COLUMN = 44, NOTE_LINE = 12 };

static const double NOTE_SHRINK = 0.82; /* its letters against ordinary ones */

static double widest_numeral(const Ticks *ticks) {
    double widest = 0;
    for (size_t i = 0; i < ticks->count; i++)
        widest = fmax(widest, svg_text_width(ticks->numerals[i].text));
    return widest;
}

static double fraction(const Axis *axis, double value) {
    return fmax(range_fraction(axis->range, axis->spacing, value), -100);
}

Point frame_place(const Frame *frame, double x, double y) {
    Box box = frame->box;
    double inset = frame->x.zero_apart ? FRAME_ZERO : 0;
    return (Point){box.left + inset + (box.width - inset) * fraction(&frame->x, x),
                   box.top + box.height * (1 - fraction(&frame->y, y))};
}

Point frame_clamp(const Frame *frame, Point point) {
    Box box = frame->box;
    return (Point){fmin(fmax(point.x, box.left), box.left + box.width),
                   fmin(fmax(point.y, box.top), box.top + box.height)};
}

static void draw_x_tick(FILE *out, const Frame *frame, double x, const char *text, double room) {
    double foot = frame->box.top + frame->box.height;
    svg_rule(out, (Point){x, foot}, (Point){x, foot + TICK}, "axis");
    svg_text(out, (Point){x, foot + 18}, "middle", room, "%s", text);
}

static void draw_x_numerals(FILE *out, const Frame *frame) {
    double width = frame->box.width;
    Ticks ticks = axis_ticks(&frame->x, LEAST_COLUMN / width);
    ticks = axis_ticks(&frame->x, fmax(LEAST_COLUMN, 1.2 * widest_numeral(&ticks) + GAP) / width);
    for (size_t i = 0; i < ticks.count; i++)
        draw_x_tick(out, frame, frame_place(frame, ticks.values[i], 0).x, ticks.numerals[i].text,
                    INFINITY);
    if (frame->x.zero_apart)
        draw_x_tick(out, frame, frame_zero(frame), "0", INFINITY);
}

/* Where they are too many to read, only some are named. */
static void draw_x_levels(FILE *out, const Frame *frame) {
    const Names *levels = frame->x.levels;
    double room = frame->box.width / (double)levels->count, stride = ceil(4 * GAP / room);
    for (size_t i = 0; i < levels->count; i += (size_t)stride)
        draw_x_tick(out, frame, frame_place(frame, (double)i, 0).x, levels->text[i], room * stride);
}

void frame_draw_x(FILE *out, const Frame *frame) {
    Box box = frame->box;
    double foot = box.top + box.height, start = frame_place(frame, frame->x.range.low, 0).x;
    (frame->x.levels ? draw_x_levels : draw_x_numerals)(out, frame);
    if (frame->x.zero_apart)
        svg_rule(out, (Point){box.left, foot}, (Point){start - TICK, foot}, "axis");
    svg_rule(out, (Point){start, foot}, (Point){box.left + box.width, foot}, "axis");
    svg_text(out, (Point){box.left + box.width / 2, foot + 36}, "middle", box.width, "%s",
             frame->x.name);
}

static void draw_y(FILE *out, const Frame *frame, const Ticks *ticks) {
    Box box = frame->box;
    for (size_t i = 0; i < ticks->count; i++) {
        double y = frame_place(frame, 0, ticks->values[i]).y;
        svg_rule(out, (Point){box.left, y}, (Point){box.left + box.width, y}, "grid");
        svg_rule(out, (Point){box.left - TICK, y}, (Point){box.left, y}, "axis");
        svg_text(out, (Point){box.left - GAP, y + 4}, "end", INFINITY, "%s",
                 ticks->numerals[i].text);
    }
    svg_rule(out, (Point){box.left, box.top}, (Point){box.left, box.top + box.height}, "axis");
}

Frame frame_draw(FILE *out, Box box, Axis x, Axis y) {
    x.range = range_divisible(x.range);
    y.range = range_divisible(y.range);
    double height = box.height - FRAME_FOOT;
    Ticks ticks = axis_ticks(&y, LEAST_ROW / height);
    double margin = NAME_ROOM + 1.1 * widest_numeral(&ticks) + GAP;
    Frame frame = {{box.left + margin, box.top, box.width - margin - FRAME_RIGHT, height}, x, y};
    draw_y(out, &frame, &ticks);
    svg_text(out, (Point){box.left + 12, box.top + height / 2}, "upright", height, "%s", y.name);
    frame_draw_x(out, &frame);
    return frame;
}

void frame_remark(Buffer *remarks, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *remark = memory_vformat(format, arguments);
    va_end(arguments);
    buffer_add_item(remarks, "; ", remark);
    free(remark);
}

/* A note too long for one line is broken between the remarks nearest its middle. */
void frame_note(FILE *out, const Frame *frame, Buffer *remarks) {
    char *text = buffer_string(remarks), *middle = text + remarks->length / 2, *cut = NULL;
    double room = (frame->box.width + NAME_ROOM) / NOTE_SHRINK;
    Point at = {frame->box.left + frame->box.width, frame->box.top - 6};
    for (char *end = text; svg_text_width(text) > room && (end = strstr(end, "; ")); end++)
        cut = !cut || labs(end - middle) < labs(cut - middle) ? end : cut;
    if (cut) {
        svg_text(out, (Point){at.x, at.y - NOTE_LINE}, "note end", room, "%.*s",
                 (int)(cut - text + 1), text);
        text = cut + 2;
    }
    if (*text)
        svg_text(out, at, "note end", room, "%s", text);
    buffer_free(remarks);
}
