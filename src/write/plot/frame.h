/* A panel's axes, and the way from data to pixels. */
#pragma once

#include "base/buffer.h"
#include "write/plot/axis.h"
#include "write/plot/svg.h"

typedef struct {
    Box box; /* inside the axes */
    Axis x, y;
} Frame;

enum {
    FRAME_FOOT = 44,  /* pixels under the horizontal axis */
    FRAME_RIGHT = 24, /* and right of it */
    FRAME_ZERO = 34,  /* for a 0 that stands apart */
};

/* Draws both axes and their labels within `box`. */
Frame frame_draw(FILE *out, Box box, Axis x, Axis y);

/* Draws only the horizontal axis, under frame->box. */
void frame_draw_x(FILE *out, const Frame *frame);

/* Adds a remark to those that frame_note() will write. */
PRINTF_LIKE(2) void frame_remark(Buffer *remarks, const char *format, ...);

/* Writes the remarks over the panel's top right corner, and frees them. */
void frame_note(FILE *out, const Frame *frame, Buffer *remarks);

/* A value that a log axis has no place for lies far before its start. */
Point frame_place(const Frame *frame, double x, double y);

/* The nearest point within the axes. */
Point frame_clamp(const Frame *frame, Point point);

/* The middle of the place of a 0 that stands apart. */
static inline double frame_zero(const Frame *frame) {
    return frame->box.left + FRAME_ZERO / 2.0 - 1;
}
