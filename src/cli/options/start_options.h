/* The part of options_settle() that decides K and the start. */
#pragma once

#include "cli/options/options.h"

enum { DEFAULT_K = 2 };

MUST_USE bool start_options_settle(Options *options, Error *error);

/* The fewest components that give one to each family, and to each that --fix names. */
size_t start_options_fewest_k(const Options *options);
