/* The choice between fits of different sizes. */
#pragma once

#include "fit/search/multistart.h"

/* Whether a larger model, with this summary, is to be chosen over the best so far. */
bool selection_prefers(const Summary *larger, const Summary *best, const FitOptions *options,
                       double n);

/* What a larger model of `n_params` must at least reach for that. */
Bar selection_bar(const Summary *best, size_t n_params, const FitOptions *options, double n);
