/* Streams a file past its mixtures and makes the lines of the `rows` table, on several threads and
 * in flat memory. This is all of predict, and the second reading of --show rows. */
#pragma once

#include "cli/process/input.h"
#include "cli/rows/unscored.h"
#include "write/rows.h"

typedef struct {
    Input *input;     /* NULL if the file has already failed */
    ReadOptions read; /* with the schema and the groups of the mixtures */
    size_t n_groups;
    const Mixture *mixtures; /* [n_groups]; k is 0 where the fit failed */
    const Names *labels;
} ScoredFile;

/* The rows of all files as one table, which has every column that any of them has. In JSON each
 * row is an object on a line of its own. */
ExitStatus scoring_print_table(const Options *options, const ScoredFile *files, size_t count);

/* --show rows in JSON, where each fit's object carries its own rows. `fits` has a line for each
 * group of each file, as json_write() makes them. */
ExitStatus scoring_print_in_fits(const Options *options, const ScoredFile *files, size_t count,
                                 Span fits);
