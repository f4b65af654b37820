/* What the command line asks for, converted and checked as far as that can be without the data. */
#pragma once

#include "cli/options/output_options.h"
#include "fit/options.h"
#include "model/constraint.h"
#include "read/options.h"
#include "read/saved.h"

enum { MAX_THREADS = 1024 };

typedef struct {
    Formula formula;
    size_t structure;
    size_t n_constraints;
    Constraint *constraints; /* copies of those that concern it */
} ModelChoice;

typedef struct {
    const Arguments *arguments;
    const Saved *saved; /* or NULL */
    Schema blank;       /* of no columns */
    Model model;        /* laid out for no columns; each file supplies its own */
    size_t n_choices;
    ModelChoice *choices; /* the first is that of `model` */
    RowShape input;       /* what the model asks of a file */
    double period;        /* of angles, or 0 for radians */
    size_t n_constraints;
    Constraint *constraints;
    ReadOptions read;
    FitOptions fit; /* k_min is 0 where the labels or each group's saved model will give K */
    OutputOptions output;
    bool batch; /* there may be several fits */
    bool strict, quiet;
    uint64_t sample_rows;
} Options;

/* `saved` is what arguments->model_path holds, or NULL if there is none. Both must outlive the
 * options. Prints nothing and opens nothing. Call options_free() even if it fails. */
MUST_USE bool options_settle(const Arguments *arguments, const Saved *saved, Options *options,
                             Error *error);
void options_free(Options *options);

static inline bool options_show(const Options *options, size_t show) {
    return output_options_show(&options->output, show);
}
