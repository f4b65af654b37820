/* Asks about answers and labels that, once all are known, seem to be something else. */
#pragma once

#include "model/dataset.h"
#include "read/plan/plan.h"

MUST_USE bool level_checks_pass(const ColumnPlan *plan, const Schema *schema, const Dataset *data,
                                Error *error);
