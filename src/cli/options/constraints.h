/* Reads --fix, --equal and --ratio. What their names mean is for the model to say. */
#pragma once

#include "cli/options/options.h"

/* Fills options->constraints. */
MUST_USE bool constraints_read(Options *options, Error *error);

/* Refuses what is wrong whatever the data holds, given the start and K. */
MUST_USE bool constraints_check(const Options *options, Error *error);
