/* --fix: which parameters are held, and at what. */
#pragma once

#include "cli/options/options.h"

/* The part of options_settle() that follows K and the start. */
MUST_USE bool holds_settle(Options *options, Error *error);

/* Whether the holds make sense in fit->k_min components. */
MUST_USE bool holds_check_k(const FitOptions *fit, Error *error);

/* Whether each parameter that is held at a value is one number in `model`. */
MUST_USE bool holds_check_model(const FitOptions *fit, const Model *model, Error *error);
