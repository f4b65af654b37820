/* What is written, and in which format. */
#pragma once

#include "cli/options/plot_options.h"

typedef struct {
    Format format;
    size_t n_shown;
    size_t shown[N_SHOWS]; /* in the order of printing; never SHOW_BOUND */
    bool by_default;       /* there was no --show */
    bool report;           /* the text for people, in place of any table */
    bool bound, tail;
    bool header;
    const char *save, *plot; /* paths, or NULL */
    PlotSettings picture;
} OutputOptions;

MUST_USE bool output_options_settle(const Arguments *arguments, const Model *model,
                                    OutputOptions *output, Error *error);

/* Refuses a table that the model cannot give. Its columns, once it has any, may rule out more. */
MUST_USE bool output_options_suit(const OutputOptions *output, const Model *model, Error *error);

bool output_options_show(const OutputOptions *output, size_t show);
