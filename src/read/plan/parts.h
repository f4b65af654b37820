/* Gives each part of a model its columns, and lays them out as the fields of a row. */
#pragma once

#include "read/plan/plan.h"

/* Whether the data takes more than one list of columns: there are several parts, or several pairs
 * of counts. Nothing is then inferred. */
bool parts_are_listed(const ColumnPlan *plan);

/* Takes the columns that the options list, or else those of the saved model. */
MUST_USE bool parts_take_columns(ColumnPlan *plan, Error *error);

/* Sets the fields, places and width, once the data columns are known. */
void parts_lay_out(ColumnPlan *plan);
