/* The output of a run of fits, formatted and waiting to be printed. Each thread drafts its own
 * fits, and the drafts are joined in order. */
#pragma once

#include "cli/batch/fit_job.h"
#include "write/tables.h"

typedef struct {
    Table tables[N_TABLES];
    Buffer json;  /* a line a fit */
    Buffer plots; /* of --show plot */
    Table json_scratch[N_TABLES];
} Draft;

Draft draft_new(Format format);
void draft_free(Draft *draft);

void draft_add(Draft *draft, const FitJob *fit, const Options *options);

/* Moves the tables and plots of `part` to the end of `draft`. Its JSON is left to the caller. */
void draft_join(Draft *draft, Draft *part);
