/* Asks about a column that is likely to be something other than what the plan takes it for. */
#pragma once

#include "read/plan/plan.h"

/* May leave a warning in the plan instead. */
MUST_USE bool column_checks_freq(ColumnPlan *plan, Error *error);

/* Of several inferred columns of numbers, one may number the rows or give a histogram's bins. */
MUST_USE bool column_checks_measurements(const ColumnPlan *plan, Error *error);

/* Adds the likely cause to the error of a plan, if some cells hold several numbers. */
void column_checks_explain_packing(const ColumnPlan *plan, Error *error);
