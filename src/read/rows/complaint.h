/* Words for what is wrong with a row: the column, the value, the likely cause and the cure. */
#pragma once

#include "read/rows/convert.h"

/* For a row of the converter's batch that is ROW_BAD or ROW_UNSEEN. */
void complaint_about_row(Converter *converter, const Records *records, size_t row, Fault *fault);

/* Whether the row is labelled as a total. If so, says so in `fault`. */
bool complaint_about_total(const Plan *plan, const Records *records, size_t row, Fault *fault);
