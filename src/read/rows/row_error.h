/* Words for what is wrong with a row: the column, the value, the likely cause and the cure. */
#pragma once

#include "read/rows/converter.h"

/* For a row of the converter's batch that is ROW_BAD or ROW_UNSEEN. */
void row_error_explain(const Converter *converter, const Records *records, size_t row,
                       Fault *fault);
