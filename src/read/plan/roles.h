/* Finds the columns of successes, failures and trials. */
#pragma once

#include "read/plan/plan.h"

/* Completes the roles that options have put in the plan. */
MUST_USE bool roles_complete(ColumnPlan *plan, Error *error);
