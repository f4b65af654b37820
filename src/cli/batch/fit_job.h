/* One fit of a fit command: a group of a file, and its result. */
#pragma once

#include "cli/batch/file_job.h"
#include "write/report.h"

typedef struct {
    FileJob *file;
    size_t group;
    Result result;
} FitJob;

/* NULL if the file failed. */
const LoadedGroup *fit_job_group(const FitJob *fit);

/* Sets fit->result. */
void fit_job_run(FitJob *fit, const Options *options, int threads);

Report fit_job_report(const FitJob *fit, const Options *options);

/* Such as "sites.csv, gene=TP53". The caller frees it. */
char *fit_job_name(const FitJob *fit);
