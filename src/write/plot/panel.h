/* The panels of a sheet. Each draws its axes and its marks within `box`. */
#pragma once

#include "model/dataset.h"
#include "model/result.h"
#include "write/plot/shares.h"
#include "write/plot/svg.h"

/* One number: bars for the data, and a line for each component and for the mixture. */
void panel_histogram(FILE *out, Box box, const Mixture *mixture, const Dataset *data);

/* Several numbers: the rows in two columns, and an ellipse for each normal component. */
void panel_scatter(FILE *out, Box box, const Mixture *mixture, const Dataset *data);

/* Shares: a bar for each outcome in the data, and its probability in each component. */
void panel_profile(FILE *out, Box box, const Mixture *mixture, const Shares *shares);

/* How the fit came about: the criterion by K if K was chosen, else the trace. */
void panel_progress(FILE *out, Box box, const Result *result, Criterion criterion);
