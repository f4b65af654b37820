/* The columns that give covariates, and which of them are factors. */
#pragma once

#include "read/plan/plan.h"

/* Those that the options name, or else a saved model's. Call it once the other columns that options
 * name are taken, and before any is inferred. */
MUST_USE bool regressors_take(ColumnPlan *plan, const ReadOptions *options, Error *error);

bool regressors_include(const ColumnPlan *plan, size_t column);

/* Adds them to the schema's designs, with no levels yet. */
void regressors_describe(const ColumnPlan *plan, Schema *schema);

/* Whether the numbers among them are whole in the head of the file, and so are likely to repeat. */
bool regressors_are_discrete(const ColumnPlan *plan);
