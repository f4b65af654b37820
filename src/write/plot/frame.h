/* A panel's axes, and the way from data to pixels. */
#pragma once

#include "write/plot/subset.h"
#include "write/plot/svg.h"

typedef struct {
    const char *name;
    Range range;
    bool whole; /* ticks stand only at whole numbers */
} Axis;

typedef struct {
    Box box; /* inside the axes */
    Axis x, y;
} Frame;

enum { FRAME_FOOT = 44 }; /* pixels under the horizontal axis */

/* Draws both axes and their labels within `box`. */
Frame frame_draw(FILE *out, Box box, Axis x, Axis y);

/* Draws only the horizontal axis, under frame->box. */
void frame_draw_x(FILE *out, const Frame *frame);

/* A remark over the panel's top right corner. */
PRINTF_LIKE(3) void frame_note(FILE *out, const Frame *frame, const char *format, ...);

Point frame_place(const Frame *frame, double x, double y);
