/* Reads a response that is known only roughly, and leaves out the rows that truncation hides. */
#pragma once

#include "read/rows/converter.h"

/* Reads the response in `column` as a lower bound, with its upper bound in its own place. */
void bounds_read(Converter *converter, const Records *records, size_t column);

/* Marks the rows outside the range that could be seen, and cuts intervals down to it. */
void bounds_truncate(Converter *converter);

/* Whether a row's response is an interval that holds some of the support. */
bool bounds_overlap(const ColumnPlan *plan, const double *row);

/* A probability written as 0 was rounded or underflowed. Taken as exact it could only be noise, and
 * the strongest p-values would count as nulls. So it is read as below every positive number. */
void bounds_open_zeros(Converter *converter, size_t column);

/* Once all rows are in, the bound of those zeros becomes half the least of the other values: below
 * that, rounding to its step gives 0. */
void bounds_widen_zeros(const ColumnPlan *plan, Dataset *data);
