/* Turns a batch of records into rows of numbers, a column at a time. */
#pragma once

#include "read/rows/converter.h"

void convert_batch(Converter *converter, const Records *records);

/* The first row of the batch that fails the whole file, or the number of rows. With groups, most
 * bad rows fail only their own. */
size_t convert_first_fatal(const Converter *converter);
