/* One file of a fit command: what was read from it, or why it could not be. */
#pragma once

#include "cli/options/options.h"
#include "cli/process/input.h"
#include "model/entry.h"
#include "read/load.h"

typedef struct {
    Input input;
    char *error; /* why the whole file failed; then it has one fit, which fails */
    Loaded loaded;
    size_t n_models;
    Model *models;    /* to choose from; at least one */
    Entries *entries; /* [n_models] */
    const Names *labels;
    size_t n_fits;
    Mixture *mixtures; /* [n_fits], kept for --show rows; k is 0 where the fit failed */
} FileJob;

/* Reads file->input. The job must not move afterwards. */
void file_job_load(FileJob *file, const Options *options, int threads);

/* Frees the rows, and keeps what --show rows needs. */
void file_job_drop_data(FileJob *file);
void file_job_free(FileJob *file);
