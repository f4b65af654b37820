/* How many rows each component expects in each bin, given the data's own trials or exposures. */
#pragma once

#include "write/plot/histogram.h"

/* Where a row holds its trials or exposure, or NO_SIZE. */
size_t expected_size_column(const Model *model);

/* Exact for normal components, and for counts with few enough possible rows. Otherwise it is
 * estimated from seeded draws, which no peak is too narrow for. */
void expected_fill(Histogram *histogram, const Mixture *mixture, const Dataset *data);
