/* What people call the columns of successes, failures and trials. */
#pragma once

#include "base/span.h"
#include "model/schema.h"

enum { N_COUNT_ROLES = ROLE_TRIALS + 1 };

/* The role that a column of this name usually has, or N_ROLES. */
Role role_names_find(Span name);
