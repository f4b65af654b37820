/* Plans a response that is known only roughly, or was seen only within a range. */
#pragma once

#include "read/plan/plan.h"

/* Makes the column of --lower the response. Follows the roles, and precedes the choice of data. */
MUST_USE bool rough_take_response(ColumnPlan *plan, Error *error);

/* Follows the layout of the parts. */
MUST_USE bool rough_lay_out(ColumnPlan *plan, Error *error);
