/* How much any mixture, of any size, could gain over a fit of a one-parameter family.
 *
 * Let S(t) be the sum over rows of freq * f(x; t) / f(x; fit). By Jensen's inequality no mixture
 * gains more than n log(max S / n), and the peak of S is the best place for one more component. */
#pragma once

#include "fit/ascent/pass.h"

typedef struct {
    double gain;
    double parameter;    /* where S peaks */
    double loglik_range; /* of the rows under the fit, which was found on the way */
} Peak;

/* Whether the bound holds: the family has one parameter, and there are no labels and no prior. */
bool gain_applies(const Encoded *encoded);

Peak gain_peak(Pass *pass, const Mixture *fit);
