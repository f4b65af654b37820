/* Pictures of a fit: the data beside what the mixture expects of it. `data` is what was fitted. */
#pragma once

#include <stdio.h>

#include "base/buffer.h"
#include "model/dataset.h"
#include "model/result.h"

/* `--show plot`: at most 80 columns wide, with no blank line. A failed fit writes nothing.
 * Safe to call from many threads. */
void plot_text(Buffer *out, const Result *result, const Dataset *data);

/* `--plot`: one SVG sheet, with a row of panels for each fit in the order of adding. Past
 * PLOT_MAX_FITS, fits are only counted, and a line at the sheet's foot says how many. */
typedef struct PlotSheet PlotSheet;

enum { PLOT_MAX_FITS = 24 };

/* `criterion` is the one to draw by K, for results that have a selection. Other results show their
 * trace, so fit them with FitOptions.trace. */
PlotSheet *plot_sheet_new(Criterion criterion);
void plot_sheet_free(PlotSheet *sheet);

/* Draws at once, and keeps none of its arguments. `title` names the file and the group, in any
 * bytes. A failed fit is left out, and its `data` may be NULL. One thread at a time. */
void plot_sheet_add(PlotSheet *sheet, const char *title, const Result *result, const Dataset *data);

/* Write errors are left on the stream, for the caller to check. */
void plot_sheet_write(PlotSheet *sheet, FILE *out);
