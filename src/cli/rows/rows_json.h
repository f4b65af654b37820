/* --show rows in JSON, where each fit's object carries its own rows. */
#pragma once

#include "cli/rows/scoring.h"

/* `fits` has a line for each group of each file, as json_write() makes them. A file's first group
 * is printed as it is read. The rows of its other groups have to wait in memory. */
ExitStatus rows_json_print(const Options *options, const ScoredFile *files, size_t count,
                           Span fits);
