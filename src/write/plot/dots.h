/* The rows of a fit as dots, each with the look of its likeliest component. */
#pragma once

#include "write/plot/panel.h"

/* Where a row lies, in the data's units. A missing coordinate is NAN. */
typedef struct {
    Point at;
    bool censored; /* it is drawn hollow, at its bound */
} Dot;

typedef Dot DotOf(const void *context, const double *row);

/* Of many rows it draws a sample, and those that lie beyond all of the sample. A row outside the
 * axes is ringed at their edge, and one that lacks a coordinate is a tick on the other axis. Adds
 * remarks that say so. */
void dots_draw(const Canvas *canvas, const Frame *frame, DotOf *dot_of, const void *context,
               Buffer *remarks);

/* Under --unit, draws each unit's path from left to right, unless the rows are many. */
void dots_join_units(const Canvas *canvas, const Frame *frame, DotOf *dot_of, const void *context);

/* An axis for the rows of a margin, wide enough also for `reach` unless that is far beyond them. */
Axis dots_axis(const Margin *margin, Spacing spacing, Range reach);
