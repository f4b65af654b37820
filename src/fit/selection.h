/* The choice between fits of different sizes. */
#pragma once

#include "fit/search/multistart.h"

/* Whether a larger model, with this summary, is to be chosen over the best so far. */
bool selection_prefers(const Summary *larger, const Summary *best, const FitOptions *options,
                       double n);

/* What a larger model of `n_params` must at least reach for that. */
Bar selection_bar(const Summary *best, size_t n_params, const FitOptions *options, double n);

/* The same, for a later one of different models. */
bool selection_prefers_model(const Summary *later, const Summary *best, const FitOptions *options,
                             double n);

/* Whether it is the better of two maxima of one model, by more than rounding. */
bool selection_prefers_maximum(const Summary *one, const Summary *other, const FitOptions *options);

/* Whether its objective is the higher, by more than rounding. */
bool selection_is_above(const Summary *one, const Summary *other);
