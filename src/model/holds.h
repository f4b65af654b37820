/* Brings a mixture's values into line with its model's constraints. */
#pragma once

#include "model/mixture.h"

/* Sets and marks the held values, then moves the others as far as those and the ties demand. Fails
 * if the constraints contradict one another, or name a component that is not there. */
MUST_USE bool holds_apply(Mixture *mixture, Error *error);
