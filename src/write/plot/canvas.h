/* What the panels of one fit have in common. */
#pragma once

#include <stdio.h>

#include "write/plot/settings.h"
#include "write/report.h"

/* What panels have drawn that the legend must explain, besides the components. */
typedef struct {
    bool bars, imputed, mixture, steps, shares;
} Keys;

typedef struct {
    FILE *out;
    const PlotSettings *settings;
    const Report *report;
    const Mixture *mixture;
    Dataset data;        /* the report's rows, with any sampling weights in their frequencies */
    const char *columns; /* the list of the responses to draw, or NULL for any */
    Keys keys;
} Canvas;

/* `out` is NULL for a picture in characters. */
Canvas canvas_new(FILE *out, const PlotSettings *settings, const Report *report);
void canvas_free(Canvas *canvas);
