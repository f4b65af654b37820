#include "cli/batch/output_buffer.h"

#include <stdlib.h>

#include "cli/process/output.h"
#include "write/json.h"
#include "write/plot/plot.h"

OutputBuffer output_buffer_new(Format format) {
    OutputBuffer buffer = {0};
    for (size_t id = 0; id < N_TABLES; id++) {
        buffer.tables[id] = table_new(format);
        buffer.json_scratch[id] = table_new(FORMAT_JSON);
    }
    return buffer;
}

void output_buffer_free(OutputBuffer *buffer) {
    for (size_t id = 0; id < N_TABLES; id++) {
        table_free(&buffer->tables[id]);
        table_free(&buffer->json_scratch[id]);
    }
    text_report_free(&buffer->report);
    buffer_free(&buffer->json);
    buffer_free(&buffer->plots);
}

static void add_json(OutputBuffer *buffer, const Report *report, const Options *options) {
    bool picked = options->output.format == FORMAT_JSON && !options->output.by_default;
    unsigned tables = !picked && report->result->n_selection > 0 ? 1U << TABLE_SELECTION : 0;
    for (size_t id = 0; picked && id < N_TABLES; id++)
        tables |= (unsigned)options_show(options, id) << id;
    json_write(&buffer->json, report, tables, buffer->json_scratch);
}

/* Each plot opens with a blank line, and in a batch with the name of its fit. */
static void add_plot(Buffer *plots, const FitJob *fit, const Report *report,
                     const Options *options) {
    buffer_add_byte(plots, '\n');
    if (options->batch) {
        char *name = fit_job_name(fit);
        cell_escape(plots, span_of(name));
        buffer_add_byte(plots, '\n');
        free(name);
    }
    plot_text(plots, &options->output.picture, report);
}

static void add_report(TextReport *text, Report *report, const FitJob *fit,
                       const Options *options) {
    char *name = options->batch ? fit_job_name(fit) : NULL;
    report->given_start = options->fit.init || options->saved;
    report->bold = output_is_decorated();
    text_report_add(text, report, name);
    free(name);
}

void output_buffer_add(OutputBuffer *buffer, const FitJob *fit, const Options *options) {
    const OutputOptions *output = &options->output;
    Report report = fit_job_report(fit, options);
    if (output->format == FORMAT_JSON || output->save)
        add_json(buffer, &report, options);
    if (output->format == FORMAT_JSON)
        return;
    if (output->format == FORMAT_TEXT && options->arguments->n_files == 1)
        report.file = NULL;
    if (output->report)
        add_report(&buffer->report, &report, fit, options);
    for (size_t id = 0; id < N_TABLES; id++)
        if (options_show(options, id))
            TABLE_KINDS[id].fill(&buffer->tables[id], &report);
    if (options_show(options, SHOW_PLOT) && !report_failed(&report))
        add_plot(&buffer->plots, fit, &report, options);
}

void output_buffer_join(OutputBuffer *buffer, OutputBuffer *part) {
    for (size_t id = 0; id < N_TABLES; id++) {
        if (part->tables[id].n_rows > 0)
            table_append(&buffer->tables[id], &part->tables[id]);
        table_clear(&part->tables[id]);
    }
    text_report_join(&buffer->report, &part->report);
    buffer_add(&buffer->plots, buffer_span(&part->plots));
    part->plots.length = 0;
}
