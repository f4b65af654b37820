/* The parametric bootstrap test of K components against K - 1 (McLachlan, 1987). */
#pragma once

#include "fit/options.h"
#include "model/encoded.h"

/* Sets `lrt` and `p_value` in the larger fit's summary, unless either fit failed or collapsed. The
 * rows must pass replicates_check(). */
void k_test(Result *larger, const Result *smaller, const Encoded *encoded,
            const FitOptions *options);
