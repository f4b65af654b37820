/* Which columns show most of a fit, where not all can be drawn. */
#pragma once

#include "write/plot/margin.h"

/* Keeps at most `most` of the variables, in their order, and returns how many. Together they tell
 * as many pairs of components apart as they can, and show any row that no component explains. */
size_t telling_keep(const Mixture *mixture, const Dataset *data, Variable *variables, size_t count,
                    size_t most);
