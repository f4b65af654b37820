/* Reads what a panel or a survey says of each row: its unit, its cluster and its sampling weight.
 */
#pragma once

#include "read/rows/converter.h"

/* They are the row's last values, if the plan has any of them. */
void survey_read(Converter *converter, const Records *records);
