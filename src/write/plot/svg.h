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
enum { SVG_DATA = INT_MAX - 2, SVG_PROGRESS, SVG_MIXTURE };

/* In place of a marker's opacity. */
#define SVG_HOLLOW 0.0

/* `body` holds the elements. */
void svg_document(FILE *out, double width, double height, const char *body);

/* `style` lists classes: title, letter, note, chosen, middle, end, upright. The text may be any
 * bytes, and is cut to about `room` pixels. */
PRINTF_LIKE(5)
void svg_text(FILE *out, Point at, const char *style, double room, const char *format, ...);

/* Roughly, in pixels. */
double svg_text_width(const char *text);

/* `style` is bar or imputed. */
void svg_bar(FILE *out, Box box, const char *style);

/* `style` is grid, divider, leader or axis. */
void svg_rule(FILE *out, Point from, Point to, const char *style);

/* Each series has its own colour, and its own marker and dashes for those who cannot tell them. */
void svg_line(FILE *out, size_t series, const Point *points, size_t count);
void svg_marker(FILE *out, size_t series, Point at, double radius, double opacity);

/* It is edged with white, to stand out from dots of its own colour. */
void svg_line_over_dots(FILE *out, size_t series, const Point *points, size_t count);

/* A faint line, of which there may be many. */
void svg_thread(FILE *out, size_t series, const Point *points, size_t count);

void svg_ring(FILE *out, Point at, double radius);

/* What is drawn between these two shows only inside the box, give or take a marker's size. */
void svg_clip(FILE *out, Box box);
void svg_unclip(FILE *out);
