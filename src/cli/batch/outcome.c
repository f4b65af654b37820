#include "cli/batch/outcome.h"

#include <stdlib.h>

#include "base/memory.h"
#include "cli/process/message.h"

enum { MOST_FAILURES_LISTED = 20 };

static void count(Trouble *trouble, const FitJob *fit, const char *message) {
    if (trouble->count++ == 0) {
        trouble->name = fit_job_name(fit);
        trouble->message = memory_string(message);
    }
}

/* The reader's messages already say where they arose. */
static void print_failure(const FitJob *fit) {
    if (!fit_job_group(fit) || fit_job_group(fit)->error) {
        message_error("%s", fit->result.error);
        return;
    }
    char *name = fit_job_name(fit);
    message_error("%s: %s", name, fit->result.error);
    free(name);
}

void outcome_add(Outcome *outcome, const FitJob *fit, const Options *options) {
    const Summary *summary = &fit->result.summary;
    outcome->fits++;
    if (summary->status == STATUS_FAILED) {
        if (outcome->failed++ < MOST_FAILURES_LISTED)
            print_failure(fit);
        return;
    }
    if (summary->status == STATUS_MAX_ITER && options->fit.tol > 0)
        count(&outcome->stopped, fit,
              "the fit stopped short of the maximum; allow more iterations with --max-iter");
    for (size_t warning = 0; warning < N_WARNINGS; warning++)
        if (summary->warnings[warning])
            count(&outcome->warnings[warning], fit, summary->warnings[warning]);
}

/* Returns whether there was any. */
static bool print_trouble(Trouble *trouble, const char *code, size_t fits, bool batch) {
    if (trouble->count > 0 && batch)
        message_warning("%s in %zu of %zu fits, first in %s: %s", code, trouble->count, fits,
                        trouble->name, trouble->message);
    else if (trouble->count > 0)
        message_warning("%s: %s", code, trouble->message);
    free(trouble->name);
    free(trouble->message);
    return trouble->count > 0;
}

ExitStatus outcome_finish(Outcome *outcome, const Options *options) {
    bool doubtful = print_trouble(&outcome->stopped, STATUS_NAMES[STATUS_MAX_ITER], outcome->fits,
                                  options->batch);
    for (size_t warning = 0; warning < N_WARNINGS; warning++)
        if (print_trouble(&outcome->warnings[warning], WARNING_CODES[warning], outcome->fits,
                          options->batch))
            doubtful |= options->strict;
    if (outcome->failed > 0 && outcome->fits > 1)
        message_error("%zu of %zu fits failed%s", outcome->failed, outcome->fits,
                      outcome->failed > MOST_FAILURES_LISTED
                          ? "; the csv, tsv and json formats give the error of each"
                          : "");
    if (outcome->failed > 0)
        return EXIT_FAILED;
    return doubtful ? EXIT_DOUBTFUL : EXIT_OK;
}
