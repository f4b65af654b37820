/* The marks that panels are made of. Places are in pixels, with y running down. */
#pragma once

#include <limits.h>
#include <stdio.h>

#include "base/error.h"

typedef struct {
    double x, y;
} Point;

typedef struct {
    double left, top, width, height;
} Box;

/* A series is a component's number from 0, or one of these. */
enum { SVG_PROGRESS = INT_MAX - 1, SVG_MIXTURE };

/* `body` holds the elements. */
void svg_document(FILE *out, double width, double height, const char *body);

/* `style` lists classes: title, note, middle, end, upright. The text may be any bytes, and is cut
 * to about `room` pixels. */
PRINTF_LIKE(5)
void svg_text(FILE *out, Point at, const char *style, double room, const char *format, ...);

/* Roughly, in pixels. */
double svg_text_width(const char *text);

void svg_bar(FILE *out, Box box);

/* `style` is grid, divider or axis. */
void svg_rule(FILE *out, Point from, Point to, const char *style);

/* Each series has its own colour, and its own marker and dashes for those who cannot tell them. */
void svg_line(FILE *out, size_t series, const Point *points, size_t count);
void svg_marker(FILE *out, size_t series, Point at, double radius, double opacity);
void svg_ring(FILE *out, Point at);

/* What is drawn between these two shows only inside the box. */
void svg_clip(FILE *out, Box box);
void svg_unclip(FILE *out);
