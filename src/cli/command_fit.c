#include <stdlib.h>

#include "base/memory.h"
#include "cli/batch/batch.h"
#include "cli/batch/outcome.h"
#include "cli/batch/side_files.h"
#include "cli/commands.h"
#include "cli/process/message.h"
#include "cli/process/output.h"
#include "cli/rows/rows_json.h"
#include "cli/rows/rows_table.h"

typedef struct {
    const Options *options;
    FileJob *files;
    Draft draft; /* of all the fits. Its JSON waits there only if it is to carry the rows. */
    Outcome outcome;
    SideFiles side_files;
    bool silent; /* nothing is printed */
} Run;

/* A lone file that cannot be read leaves stdout empty. So does a lone failed fit, except where a
 * script can look for its status. */
static bool silences(const Options *options, const FitJob *fit) {
    bool has_status = options->output.format != FORMAT_TEXT && !options_show(options, SHOW_ROWS);
    return (options->arguments->n_files == 1 && fit->file->error) ||
           (!options->batch && !has_status && fit->result.summary.status == STATUS_FAILED);
}

static bool collect(void *context, FitJob *fits, size_t count, Draft *part) {
    Run *run = context;
    const Options *options = run->options;
    Span json = buffer_span(&part->json);
    side_files_add(&run->side_files, fits, count, json);
    for (FitJob *fit = fits; fit < fits + count; fit++) {
        outcome_add(&run->outcome, fit, options);
        run->silent |= silences(options, fit);
        if (fit->file->mixtures) {
            fit->file->mixtures[fit->group] = fit->result.mixture;
            fit->result.mixture = (Mixture){0};
        }
    }
    if (options->output.format == FORMAT_JSON && options_show(options, SHOW_ROWS))
        buffer_add(&run->draft.json, json);
    else if (options->output.format == FORMAT_JSON && !run->silent)
        output_write(json);
    part->json.length = 0;
    draft_join(&run->draft, part);
    return output_ok() || options->output.save || options->output.plot;
}

static ScoredFile scored_file(FileJob *file, const Options *options) {
    ScoredFile scored = {.input = file->error ? NULL : &file->input,
                         .read = options->read,
                         .n_groups = file->n_fits,
                         .mixtures = file->mixtures,
                         .labels = file->labels};
    scored.read.schema = &file->loaded.schema;
    scored.read.groups = &file->loaded.groups;
    return scored;
}

static ExitStatus print_rows(const Run *run) {
    const Options *options = run->options;
    size_t count = options->arguments->n_files;
    ScoredFile *files = NEW(ScoredFile, count);
    for (size_t i = 0; i < count; i++)
        files[i] = scored_file(&run->files[i], options);
    ExitStatus status = options->output.format == FORMAT_JSON
                            ? rows_json_print(options, files, count, buffer_span(&run->draft.json))
                            : rows_table_print(options, files, count);
    free(files);
    return status;
}

static void print_table(const Run *run, TableId id) {
    const Options *options = run->options;
    /* A trace that was asked for by name is more likely for awk than for the eye. */
    bool keep = options->batch || (id == TABLE_TRACE && !options->output.by_default);
    Layout layout = {.header = options->output.header,
                     .bold = options->output.format == FORMAT_TEXT && output_is_decorated(),
                     .wide = keep ? WIDE_KEEP : TABLE_KINDS[id].wide,
                     .n_keys = TABLE_KINDS[id].n_keys};
    layout_print(output_stream(), &run->draft.tables[id], &layout);
}

static ExitStatus print_shown(const Run *run) {
    const OutputOptions *output = &run->options->output;
    if (output->format == FORMAT_JSON)
        return options_show(run->options, SHOW_ROWS) ? print_rows(run) : EXIT_OK;
    ExitStatus status = EXIT_OK;
    Span plots = buffer_span(&run->draft.plots);
    for (size_t i = 0; i < output->n_shown && output_ok(); i++) {
        output_write(span_of(i > 0 ? "\n" : ""));
        if (output->shown[i] == SHOW_ROWS)
            status = print_rows(run);
        else if (output->shown[i] != SHOW_PLOT)
            print_table(run, (TableId)output->shown[i]);
        else if (plots.length > 0)
            output_write(span_between(plots.text + 1, span_end(plots)));
    }
    output_flush();
    return status;
}

static ExitStatus fit_and_print(Run *run) {
    const Options *options = run->options;
    size_t count = options->arguments->n_files;
    run->files = NEW(FileJob, count);
    run->draft = draft_new(options->output.format);
    for (size_t i = 0; i < count; i++)
        run->files[i].input.path = options->arguments->files[i];
    batch_run(options, run->files, collect, run);
    ExitStatus status = run->silent ? EXIT_OK : print_shown(run);
    for (size_t i = 0; i < count; i++)
        file_job_free(&run->files[i]);
    free(run->files);
    draft_free(&run->draft);
    return status_worse(outcome_finish(&run->outcome, options), status);
}

ExitStatus command_fit(const Options *options) {
    const OutputOptions *output = &options->output;
    Run run = {.options = options};
    Error error;
    ExitStatus status = side_files_open(&run.side_files, options, &error) ? fit_and_print(&run)
                                                                          : message_failure(&error);
    /* A reader that has seen enough is no failure. */
    bool keep =
        (status == EXIT_OK || status == EXIT_DOUBTFUL) && (!output_is_read() || output_ok());
    if (!keep && run.outcome.fits > 1 && output->save)
        message_error("%s was not written; -f json prints the models of the fits that worked",
                      output->save);
    if (!keep && run.outcome.fits > 1 && output->plot)
        message_error("%s was not written", output->plot);
    return side_files_finish(&run.side_files, keep, &error) ? status : message_failure(&error);
}
