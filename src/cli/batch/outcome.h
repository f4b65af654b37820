/* How the fits of a command went: what stderr says of them, and the exit status. */
#pragma once

#include "cli/batch/fit_job.h"
#include "cli/process/status.h"

/* One kind of trouble. */
typedef struct {
    size_t count;
    char *name, *message; /* of the first fit that had it */
} Trouble;

/* Starts as {0}. */
typedef struct {
    size_t fits, failed;
    Trouble stopped; /* at --max-iter */
    Trouble warnings[N_WARNINGS];
} Outcome;

/* Call in the order of the fits. The first failures are printed at once. */
void outcome_add(Outcome *outcome, const FitJob *fit, const Options *options);

/* Prints the warnings, summed up in a batch, and frees the outcome. */
ExitStatus outcome_finish(Outcome *outcome, const Options *options);
