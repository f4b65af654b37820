/* The options for values that are known only roughly. */
#pragma once

#include "cli/options/options.h"

/* Completes options->read. */
MUST_USE bool rough_options_settle(Options *options, Error *error);
