/* What a result says of values that were known only roughly, or that look as if they were. */
#pragma once

#include "fit/ascent/pass.h"
#include "model/result.h"

/* Sets rows_censored and in_range, and warns of a heap at the smallest or the largest value. */
void censoring_describe(Result *result, Pass *pass);
