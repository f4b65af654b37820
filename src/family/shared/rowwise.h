/* The steps of any one-number family where no few sums stand for the data: in a regression, with
 * values known only roughly, or in a family that has no sufficient statistics. A pass gathers the
 * score and the information, which give the general M-step a quadratic in place of Q. */
#pragma once

#include "model/family.h"
#include "model/univariate.h"

extern const Steps ROWWISE_STEPS;

/* The same pass with an M-step in closed form, for a mean and a variance. */
extern const Steps LEAST_SQUARES_STEPS;

/* The shape from which a log density that is linear in logarithms has cancelled away 3 digits. */
#define CANCELS_FROM 2000

/* Univariate.is_linear, for a family that turns to deviances there. */
static inline bool cases_are_moderate(const Cases *cases) {
    return cases->alike && cases->others[0] <= CANCELS_FROM;
}

/* The initialiser of a PriorShape, for a family with a free spread. `param` is the spread's index.
 */
#define PRIOR_ROWS_ON(name, param)                                                                 \
    { "A", "A rows of a tenth of the data's variance, on " name, 1, param, {0}, NULL }
