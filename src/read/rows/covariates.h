/* While a file is read, a row has one value for each regressor: its number, or the code of
 * its level. Factors become indicators only when all their levels are known. */
#pragma once

#include "read/rows/converter.h"

/* Reads the numbers, and skips each row that lacks a number or a level. */
void covariates_read_numbers(Converter *converter, const Records *records);

/* Call it once all else that could rule a row out is read, as a new level is a new parameter. */
void covariates_read_levels(Converter *converter, const Records *records);

/* Follows the reading of groups. A level that a saved group lacked is unseen in that group. */
void covariates_check_groups(Converter *converter);

/* Reads plan->conditions. No such row holds any evidence. */
void covariates_read_conditions(Converter *converter, const Records *records);

/* The width of a row whose factors are indicators. */
size_t covariates_expanded_width(const ColumnPlan *plan, const Schema *schema);

/* Writes such rows to `values`. */
void covariates_expand(const ColumnPlan *plan, const Schema *schema, const Dataset *data,
                       double *values);

/* For a whole file: completes the schema's designs, and expands `data` in place. */
MUST_USE bool covariates_complete(const ColumnPlan *plan, Schema *schema, Dataset *data,
                                  Error *error);
