/* The output of a run of fits, formatted and waiting to be printed. Each thread formats its own
 * fits, and the buffers are joined in order. */
#pragma once

#include "cli/batch/fit_job.h"
#include "write/tables.h"
#include "write/text/text_report.h"

typedef struct {
    Table tables[N_TABLES];
    TextReport report;
    Buffer json;  /* a line a fit */
    Buffer plots; /* of --show plot */
    Table json_scratch[N_TABLES];
} OutputBuffer;

OutputBuffer output_buffer_new(Format format);
void output_buffer_free(OutputBuffer *buffer);

void output_buffer_add(OutputBuffer *buffer, const FitJob *fit, const Options *options);

/* Moves the tables, report and plots of `part` to the end of `buffer`. Its JSON is left to the
 * caller. */
void output_buffer_join(OutputBuffer *buffer, OutputBuffer *part);
