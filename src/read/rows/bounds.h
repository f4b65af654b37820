/* Reads a response that is known only roughly, and leaves out the rows that truncation hides. */
#pragma once

#include "read/rows/converter.h"

/* Reads the response in `column` as a lower bound, with its upper bound in its own place. */
void bounds_read(Converter *converter, const Records *records, size_t column);

/* Marks the rows outside the range that could be seen, and cuts intervals down to it. */
void bounds_truncate(Converter *converter);

/* Whether a row's response is an interval that holds some of the support. */
bool bounds_overlap(const ColumnPlan *plan, const double *row);
