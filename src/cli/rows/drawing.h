/* sample MODEL FILE: draws a response for each row of covariates. */
#pragma once

#include "cli/options/options.h"
#include "cli/process/status.h"

/* Prints its own errors. */
ExitStatus drawing_print_table(const Options *options);
