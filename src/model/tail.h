/* The chance that a row drawn from a mixture, with the same sizes, covariates and gaps, is no more
 * likely than a given row. It is exact for one number and for a few items, and otherwise is counted
 * among simulated rows. It depends on that row alone. */
#pragma once

#include "base/names.h"
#include "model/level_set.h"

typedef struct TailReference TailReference;

/* Keeps what it has worked out for rows of each kind. One thread uses it. {0} is a new one. */
typedef struct {
    bool grouped;              /* there are many mixtures, so each gets fewer draws if it can */
    Names kinds;               /* a mixture's address, and a row with its responses set to 0 */
    TailReference *references; /* [kinds.count] */
    size_t numbers;            /* that they hold in all */
} Tails;

/* `loglik` is the row's, without regard to any label, or NAN if that is not at hand. A value that
 * is known only roughly has no tail, and gets NAN. */
double tails_of_row(Tails *tails, const Mixture *mixture, const double *row, double loglik);
void tails_free(Tails *tails);
