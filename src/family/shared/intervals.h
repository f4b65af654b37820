/* The rows of a block whose values are known only to lie in an interval. A row's term is the log
 * probability of that, and its score comes from differences, so a family gives only its tails. */
#pragma once

#include "model/family.h"
#include "model/univariate.h"

/* Each overwrites those rows' numbers, and leaves the exact rows' alone. The block's one code marks
 * them. */
void intervals_log_densities(const EncodedTerm *encoded, const Block *block, const Cases *cases,
                             double *out);
void intervals_scores(const EncodedTerm *encoded, const Block *block, const Cases *cases,
                      Derivatives *out);
