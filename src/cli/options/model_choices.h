/* The models that -m and --covariance list, or that the groups of a saved file have. */
#pragma once

#include "cli/options/options.h"

/* Sets options->choices and options->input, and makes options->model the first of the choices.
 * That comes with the formula of --part, if there is one. */
MUST_USE bool model_choices_read(Options *options, Error *error);

/* Choice `index`, for those columns. It has yet to be laid out. */
Model model_choices_get(const Options *options, size_t index, const Schema *schema);
