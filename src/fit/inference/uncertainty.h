/* Standard errors from the observed information, and 95% intervals. */
#pragma once

#include "fit/ascent/state.h"
#include "model/result.h"

enum { MAX_SE_PARAMS = 1000 };

/* Sets result->se, lower and upper. They are NAN for values that are held, on a boundary or not
 * identified, and for all if the fit has been warned of as unidentifiable. */
void uncertainty_add(Result *result, State *state);
