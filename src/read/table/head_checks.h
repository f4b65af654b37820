/* Stops at the head of a text table that can be read in two ways, unless an option settles it. */
#pragma once

#include "read/table/header.h"

/* `named` tells whether the columns have names, and the data starts at row `first`. */
MUST_USE bool head_checks_pass(const Preview *preview, size_t first, bool named, char delimiter,
                               const ReadOptions *options, Fault *fault);
