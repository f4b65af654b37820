/* Reads a saved model's covariates and coefficients. */
#pragma once

#include <cJSON.h>

#include "model/param.h"
#include "read/groups.h"

/* Fills the schema's designs. The object has at least one component. */
MUST_USE bool saved_designs_read(const cJSON *object, Schema *schema, Error *error);

/* Notes the levels that the last of the groups lacked. */
MUST_USE bool saved_absent_read(const cJSON *object, Groups *groups, Error *error);

/* Reads a parameter of EXTENT_DESIGN. Returns what is wrong with it, or NULL. */
const char *saved_coefficients_read(const cJSON *object, const Param *param, double *values);
