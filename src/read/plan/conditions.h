/* A file that has a saved model's covariates but none of its responses: rows to predict or draw a
 * response for. */
#pragma once

#include "read/plan/plan.h"

/* Whether the file is such a one. */
bool conditions_suffice(const ColumnPlan *plan);

/* Lays out a row as the model has it, in place of parts_lay_out(). */
void conditions_lay_out(ColumnPlan *plan);

/* Whether nothing says how many trials such a file's rows have. */
bool conditions_lack_trials(const ColumnPlan *plan);
