/* The choice among models, and among their K. */
#pragma once

#include "fit/fit.h"

/* As fit_dataset(). The models read the same rows. Those of one formula stand together, each after
 * any whose structure is nested in its own. The options give no start. */
Result fit_choose(const Model *models, size_t count, const Dataset *data,
                  const FitOptions *options);
