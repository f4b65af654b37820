/* One file of a fit command, and each fit that is made of it. */
#pragma once

#include "cli/input.h"
#include "cli/options.h"
#include "read/load.h"
#include "write/report.h"

typedef struct {
    Input input;
    char *error; /* why the whole file failed; then it has one fit, which fails */
    Loaded loaded;
    Model model;
    size_t n_entries;
    Entry *entries;
    const Names *labels;
    size_t n_fits;
    Mixture *mixtures; /* [n_fits], kept for --show rows; k is 0 where the fit failed */
} FileJob;

typedef struct {
    FileJob *file;
    size_t group;
    Result result;
} FitJob;

/* Reads file->input. The job must not move afterwards. */
void job_load(FileJob *file, const Options *options, int threads);

/* Frees the rows, and keeps what --show rows needs. */
void job_drop_data(FileJob *file);
void job_free(FileJob *file);

/* NULL if the file failed. */
const LoadedGroup *job_group(const FitJob *fit);

/* Sets fit->result. */
void job_fit(FitJob *fit, const Options *options, int threads);

Report job_report(const FitJob *fit, const Options *options);

/* Such as "sites.csv, gene=TP53". The caller frees it. */
char *job_name(const FitJob *fit);
