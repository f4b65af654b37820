/* The evidence for components with a free spread, on a scale where they are roughly normal. */
#pragma once

#include <stdbool.h>

#include "family/shared/scale.h"

/* The least variance of a component, in squared units of its column. */
#define SPREAD_FLOOR 1e-10

typedef struct {
    size_t k, columns;
    bool correlated;         /* a component has a matrix, and not one variance a column */
    double locations;        /* fitted for each column: 1 for a mean, more in a regression */
    const Scale *scales;     /* [columns], on the scale of the variances */
    const double *rows;      /* [k], expected */
    const double *variances; /* [k][columns] or [k][columns][columns], as fitted */
    double log_slope_volume; /* of the flat prior on a regression's standardised slopes */
} Spreads;

/* The log Occam factor: what the log-likelihood changes by when the locations and spreads are
 * integrated out and not maximised, with the rows' posteriors as they are. */
double spreads_occam(const Spreads *spreads);
