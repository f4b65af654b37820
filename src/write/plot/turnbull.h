/* The distribution that censored rows imply, with no model: Turnbull's (1976) self-consistent
 * estimate. Where rows are only censored above, it is Kaplan and Meier's. */
#pragma once

#include "write/plot/margin.h"

/* Writes the share of values above each of the cuts, which ascend. */
void turnbull_above(const Margin *margin, const double *cuts, size_t count, double *above);
