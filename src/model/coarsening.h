/* How a data set's values came to be known only roughly, so that new ones can be made so too. */
#pragma once

#include "base/random.h"
#include "model/dataset.h"
#include "model/model.h"

typedef struct Coarsening Coarsening;

/* NULL unless the rows' intervals are bins that all rows share, or each is open at one end. */
Coarsening *coarsening_new(const Model *model, const Dataset *data);

/* Accepts NULL. */
void coarsening_free(Coarsening *coarsening);

/* `row` has an exact value, drawn in place of that of `like`. Gives it the bounds that it would
 * have been recorded with. */
void coarsening_apply(const Coarsening *coarsening, const double *like, Random *random,
                      double *row);
