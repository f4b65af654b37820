/* A mixture of which only the values in a range could be seen. Each row's likelihood is divided by
 * the chance of that range, given its size and covariates. For the M-step, the rows that were not
 * seen are missing data (Dempster, Laird and Rubin, 1977, section 4.2): each row that was seen
 * stands for some that fell below the range and some above. */
#pragma once

#include "model/estep.h"

/* With `merge`, rows that differ only in their value are taken together. */
Truncation *truncation_new(const Model *model, const Dataset *data, bool merge);

/* Accepts NULL. */
void truncation_free(Truncation *truncation);

/* The range itself, as an interval in the place of each row. */
const Encoded *truncation_range(const Truncation *truncation);

/* The work that it adds to a pass, for each component. */
double truncation_cost(const Truncation *truncation);

/* For one block of those rows: returns the sum of their log chances, and leaves each in the
 * workspace's `loglik`. `estep` is that of the data. */
double truncation_log_chances(const Truncation *truncation, const Estep *estep, size_t index,
                              const Workspace *workspace);

/* Follows that. Adds the unseen rows to rows[k] and to the statistics. */
void truncation_add_unseen(const Truncation *truncation, const Estep *estep, size_t index,
                           const Workspace *workspace, double *rows, double *stats);
