/* Pictures of a fit: the data beside what the mixture expects of it. */
#pragma once

#include <stdio.h>

#include "write/plot/settings.h"
#include "write/report.h"

/* Refuses a column that the model lacks, or a panel that it has nothing to put in. */
MUST_USE bool plot_check(const PlotSettings *settings, const Model *model, Error *error);

/* `--show plot`, of a fit that has not failed: at most 80 columns wide, with no blank line. Safe to
 * call from many threads. */
void plot_text(Buffer *out, const PlotSettings *settings, const Report *report);

/* `--plot`: one SVG figure, with the panels of each fit in the order of adding. Past
 * FIGURE_MAX_FITS, fits are only counted, and a line at the foot says how many. */
typedef struct Figure Figure;

enum { FIGURE_MAX_FITS = 24 };

/* `settings` must outlive it. `batch` tells that there may be several fits. */
Figure *figure_new(const PlotSettings *settings, bool batch);
void figure_free(Figure *figure);

/* Draws at once, and keeps none of its arguments. `name` is that of the file and the group, in any
 * bytes. A failed fit is left out. Fit with FitOptions.trace. One thread at a time. */
void figure_add(Figure *figure, const char *name, const Report *report);

/* Write errors are left on the stream, for the caller to check. */
void figure_write(Figure *figure, FILE *out);
