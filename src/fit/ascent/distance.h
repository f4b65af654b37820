/* How far apart parameters are, each relative to its own scale. */
#pragma once

#include "model/mixture.h"

/* The size against which a value in a closed domain counts as small. That is its largest value in
 * any component, but at least 1 unless it is a centre, since only a centre has units. */
double param_magnitude(const Mixture *mixture, const Param *param);

/* The largest relative difference between component `i` of `a` and `j` of `b`, weights aside. It is
 * infinite between different families. */
double component_distance(const Mixture *a, size_t i, const Mixture *b, size_t j);

/* The same over all components, and their weights. */
double mixture_distance(const Mixture *a, const Mixture *b);

/* Components further apart than this cannot be one and the same. */
#define TWIN_DISTANCE 0.05
