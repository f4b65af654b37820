/* One model's fit as the start of another's. */
#pragma once

#include "fit/stages.h"

/* Climbs from `donor`, a fit to the same rows, with no search. If the model can imitate the donor,
 * it ends no lower. Unless it is to be `precise`, only the likelihood need settle. */
Result relay(const Encoded *encoded, const Mixture *donor, const FitOptions *options, bool precise);
