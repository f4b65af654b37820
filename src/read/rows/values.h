/* Reads the fields of a batch into its rows' values. */
#pragma once

#include "read/rows/converter.h"

/* Every field but those of levels. */
void values_read_numbers(Converter *converter, const Records *records);

/* Call it once all else that could rule a row out is read. Only rows that count may bring a new
 * level, which would be a new parameter. */
void values_read_levels(Converter *converter, const Records *records);

/* Sets aside the rows in which no field tells anything. */
void values_settle_gaps(Converter *converter);
