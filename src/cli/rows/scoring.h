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

/* Takes the next lines, in order. `groups` has the group of each. */
typedef void LinesTaker(void *context, const RowsShape *shape, Span lines, const size_t *groups);

/* The columns of a table of rows. Start with {0}. */
typedef struct {
    size_t k;
    Names inputs;
    RowsShape shape; /* made when the first file is scored */
} RowsColumns;

/* Makes room in `columns` for the file's components and, if `peek` is set, for its own columns,
 * which takes a look at its head. */
void scoring_widen(RowsColumns *columns, const Options *options, const ScoredFile *file, bool peek);
void scoring_columns_free(RowsColumns *columns);

/* Prints its own error. Stops early, as a success, once the output has failed. */
MUST_USE bool scoring_run(const Options *options, const ScoredFile *file, RowsColumns *columns,
                          Unscored *unscored, LinesTaker *take, void *context);
