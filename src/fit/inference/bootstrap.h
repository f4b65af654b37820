/* Standard errors and percentile intervals from resamples of the rows (Efron, 1979). */
#pragma once

#include "fit/options.h"
#include "model/dataset.h"

/* Sets what uncertainty_add() does. The rows must pass replicates_check(). */
void bootstrap_add(Result *result, const Dataset *data, const FitOptions *options);
