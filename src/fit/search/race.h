/* Runs that give up once they cannot catch a rival. */
#pragma once

#include "fit/search/candidates.h"

/* Takes over the run, and advances it toward `goal` for as long as it may yet beat `rival`, which
 * may be NULL. */
Candidate race(const Judge *judge, Run run, Goal goal, const Candidate *rival);
