/* The part of options_settle() that decides what is written, and in which format. */
#pragma once

#include "cli/options/options.h"

MUST_USE bool output_options_settle(Options *options, Error *error);
