/* When a search has done enough. */
#pragma once

#include "fit/search/multistart.h"

/* What it has done. Work is in the units of pass_cost(). */
typedef struct {
    size_t made; /* new starts */
    double work;
    double work_at_lead; /* when the leader came */

} Effort;

/* How many starts the next round makes, or 0 to stop. */
size_t stopping_next_round(const Multistart *task, const Candidates *candidates,
                           const Effort *effort);
