/* The rows of all files as one table, which has every column that any of them has. In JSON each
 * row is an object on a line of its own. */
#pragma once

#include "cli/rows/scoring.h"

ExitStatus rows_table_print(const Options *options, const ScoredFile *files, size_t count);
