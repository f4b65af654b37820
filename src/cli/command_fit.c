#include <stdlib.h>

#include "base/memory.h"
#include "cli/batch/batch.h"
#include "cli/batch/outcome.h"
#include "cli/batch/side_files.h"
#include "cli/commands.h"
#include "cli/process/message.h"
#include "cli/process/output.h"
#include "cli/rows/scoring.h"

typedef struct {
    const Options *options;
    FileJob *files;
    OutputBuffer
        buffer; /* of all the fits. Its JSON waits there only if it is to carry the rows. */
    Outcome outcome;
    SideFiles side_files;
    bool silent; /* nothing is printed */
} FitCommand;

/* A lone file that cannot be read leaves stdout empty. So does a lone failed fit, except where a
 * script can look for its status. */
static bool silences(const Options *options, const FitJob *fit) {
    bool has_status = options->output.format != FORMAT_TEXT && !options_show(options, SHOW_ROWS);
    return (options->arguments->n_files == 1 && fit->file->error) ||
           (!options->batch && !has_status && fit->result.summary.status == STATUS_FAILED);
}

static bool collect(void *context, FitJob *fits, size_t count, OutputBuffer *part) {
    FitCommand *command = context;
    const Options *options = command->options;
    Span json = buffer_span(&part->json);
    side_files_add(&command->side_files, fits, count, json);
    for (FitJob *fit = fits; fit < fits + count; fit++) {
        outcome_add(&command->outcome, fit, options);
        command->silent |= silences(options, fit);
        if (fit->file->mixtures) {
            fit->file->mixtures[fit->group] = fit->result.mixture;
            fit->result.mixture = (Mixture){0};
        }
    }
    if (options->output.format == FORMAT_JSON && options_show(options, SHOW_ROWS))
        buffer_add(&command->buffer.json, json);
    else if (options->output.format == FORMAT_JSON && !command->silent)
        output_write(json);
    part->json.length = 0;
    output_buffer_join(&command->buffer, part);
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

static ExitStatus print_rows(const FitCommand *command) {
    const Options *options = command->options;
    size_t count = options->arguments->n_files;
    ScoredFile *files = NEW(ScoredFile, count);
    for (size_t i = 0; i < count; i++)
        files[i] = scored_file(&command->files[i], options);
    ExitStatus status =
        options->output.format == FORMAT_JSON
            ? scoring_print_in_fits(options, files, count, buffer_span(&command->buffer.json))
            : scoring_print_table(options, files, count);
    free(files);
    return status;
}

static void print_table(const FitCommand *command, TableId id) {
    const Options *options = command->options;
    /* The trace is more likely for awk than for the eye. */
    bool keep = options->batch || id == TABLE_TRACE;
    bool by_model = id == TABLE_SELECTION && options->n_choices > 1; /* and by covariance */
    Layout layout = {.header = options->output.header,
                     .bold = options->output.format == FORMAT_TEXT && output_is_decorated(),
                     .wide = keep ? WIDE_KEEP : TABLE_KINDS[id].wide,
                     .n_keys = TABLE_KINDS[id].n_keys + (by_model ? 2 : 0)};
    layout_print(output_stream(), &command->buffer.tables[id], &layout);
}

static void print_report(FitCommand *command) {
    Buffer text = {0};
    text_report_print(&text, &command->buffer.report, output_is_decorated());
    output_write(buffer_span(&text));
    buffer_free(&text);
}

static ExitStatus print_shown(FitCommand *command) {
    const OutputOptions *output = &command->options->output;
    if (output->format == FORMAT_JSON)
        return options_show(command->options, SHOW_ROWS) ? print_rows(command) : EXIT_OK;
    if (output->report)
        print_report(command);
    ExitStatus status = EXIT_OK;
    Span plots = buffer_span(&command->buffer.plots);
    for (size_t i = 0; i < output->n_shown && output_ok(); i++) {
        output_write(span_of(i > 0 ? "\n" : ""));
        if (output->shown[i] == SHOW_ROWS)
            status = print_rows(command);
        else if (output->shown[i] != SHOW_PLOT)
            print_table(command, (TableId)output->shown[i]);
        else if (plots.length > 0)
            output_write(span_between(plots.text + 1, span_end(plots)));
    }
    output_flush();
    return status;
}

static ExitStatus fit_and_print(FitCommand *command) {
    const Options *options = command->options;
    size_t count = options->arguments->n_files;
    command->files = NEW(FileJob, count);
    command->buffer = output_buffer_new(options->output.format);
    for (size_t i = 0; i < count; i++)
        command->files[i].input.path = options->arguments->files[i];
    batch_run(options, command->files, collect, command);
    ExitStatus status = command->silent ? EXIT_OK : print_shown(command);
    for (size_t i = 0; i < count; i++)
        file_job_free(&command->files[i]);
    free(command->files);
    output_buffer_free(&command->buffer);
    return status_worse(outcome_finish(&command->outcome, options), status);
}

ExitStatus command_fit(const Options *options) {
    const OutputOptions *output = &options->output;
    FitCommand command = {.options = options};
    Error error;
    ExitStatus status = side_files_open(&command.side_files, options, &error)
                            ? fit_and_print(&command)
                            : message_failure(&error);
    /* A reader that has seen enough is no failure. */
    bool keep =
        (status == EXIT_OK || status == EXIT_DOUBTFUL) && (!output_is_read() || output_ok());
    if (!keep && command.outcome.fits > 1 && output->save)
        message_error("%s was not written; -f json prints the models of the fits that worked",
                      output->save);
    if (!keep && command.outcome.fits > 1 && output->plot)
        message_error("%s was not written", output->plot);
    return side_files_finish(&command.side_files, keep, &error) ? status : message_failure(&error);
}
