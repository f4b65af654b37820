/* Carries a mixture over to the columns, levels and covariance structure of another model. */
#pragma once

#include "model/mixture.h"

/* Makes `adopted`, a mixture of `model` with nothing held. Both have the same formula. Columns are
 * matched by name if all the names of a part match, else by position. Levels are matched by name,
 * as are coefficients, and one that `saved` lacks starts at 0. Under --label, components are
 * matched by label if `saved` has those labels. */
MUST_USE bool mixture_adopt(const Model *model, const Mixture *saved, Mixture *adopted,
                            Error *error);

/* The same, where the columns are known to be as many and the model not too large. */
Mixture mixture_convert(const Model *model, const Mixture *saved);
