/* The files of --save and --plot. */
#pragma once

#include "cli/batch/fit_job.h"
#include "cli/process/replacement.h"
#include "cli/process/status.h"
#include "write/plot/plot.h"

typedef struct {
    const Options *options;
    Replacement model, picture;
    Figure *figure; /* or NULL */
} SideFiles;

/* Refuses a path that cannot be written, or that is an input, before any work is done. Call
 * side_files_finish() even if it fails. */
MUST_USE bool side_files_open(SideFiles *files, const Options *options, Error *error);

/* `json` is the fits' lines. */
void side_files_add(SideFiles *files, const FitJob *fits, size_t count, Span json);

/* Puts the files in place if `keep` is set, and frees them. */
MUST_USE bool side_files_finish(SideFiles *files, bool keep, Error *error);
