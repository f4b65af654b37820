/* A table may hold the counts of several samples, as t_depth and n_depth, or heads1 and heads2, do.
 * Roles pair only within one prefix or suffix. */
#pragma once

#include "read/plan/plan.h"

/* Fills roles[width] with the role that each column's name gives it in the sample at hand, or with
 * N_ROLES. That is the sample of the roles in the plan, or else the only one that has two roles. */
MUST_USE bool pairing_find_roles(const ColumnPlan *plan, Role *roles, Error *error);

/* The only free column of counts that has this role in the sample of `given`, or NO_COLUMN. */
size_t pairing_partner(const Columns *columns, size_t given, Role role);

/* Whether the names of two columns show that they are counts of different samples. */
bool pairing_is_mismatch(const Columns *columns, size_t first, size_t second);
