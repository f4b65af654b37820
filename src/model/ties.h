/* Keeps the values that follow others in step with them. */
#pragma once

#include "model/mixture.h"

/* Component k's value as a multiple of the leader's. */
static inline double tie_multiple(const Tie *tie, size_t k) {
    return tie->ratios ? tie->ratios[k] / tie->ratios[tie->leader] : 1;
}

/* Sets the followers among a parameter's values. The other shares of a simplex make room. */
void ties_follow(Mixture *mixture, const Param *param);

/* The chain rule for ties_follow(): adds the followers' slopes to their leaders'. */
void ties_gather(const Mixture *mixture, const Param *param, double *slopes);

/* For values that were made without regard to the ties: each leader becomes the weighted mean of
 * what the components imply, and the rest follow. Values that obey their ties stay exact.
 * A parameter with a manifold is moved onto it. */
void ties_pool(Mixture *mixture);
