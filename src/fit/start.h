/* The start that the user's options describe. */
#pragma once

#include "fit/options.h"
#include "model/encoded.h"

/* Makes k components from --init-from, or else copies of the one-component fit with --init applied.
 * Then sets --init-weights, and the constraints. A search begins from this too. */
MUST_USE bool start_new(const Encoded *encoded, size_t k, const FitOptions *options, Mixture *start,
                        Error *error);

/* Refuses what start_new() would whatever the data. */
MUST_USE bool start_check(const Model *model, size_t k, const FitOptions *options, Error *error);

/* Whether the user placed component k, so that it may not trade places with another. */
bool start_pins(const Model *model, const FitOptions *options, size_t k);
