/* The order in which components are reported. */
#pragma once

#include "fit/ascent/run.h"

/* Sorts the components that the user did not place by their parameters, in the trace too. */
void order_components(Run *run, const FitOptions *options);
