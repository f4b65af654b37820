/* The engine's one entry: from a data set to a result. */
#pragma once

#include "fit/options.h"
#include "model/dataset.h"

/* The result refers to `model`. It is the same, to the bit, for any number of threads. Whatever
 * depends on the data is checked here, and gives a failed result. Safe to call from many threads.
 */
Result fit_dataset(const Model *model, const Dataset *data, const FitOptions *options);
