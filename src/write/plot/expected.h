/* How many rows each component expects, given the data's own sizes, covariates and gaps. */
#pragma once

#include "write/plot/margin.h"

/* [k][count]: the rows with a value of at most each of the cuts, which ascend. It is exact if the
 * rows have few distinct sizes and covariates. Otherwise one row stands for each group of like
 * ones. The caller frees it. */
double *expected_below(const Margin *margin, const double *cuts, size_t count);
