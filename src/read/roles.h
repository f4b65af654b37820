/* Finds the columns of successes, failures and trials. */
#pragma once

#include "read/plan.h"

/* The role that such a name usually has, or N_ROLES. */
Role roles_by_name(Span name);

/* Completes the roles that options have put in the plan. */
MUST_USE bool roles_complete(Plan *plan, Error *error);
