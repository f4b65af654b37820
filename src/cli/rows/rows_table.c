#include "cli/rows/rows_table.h"

#include "cli/process/output.h"
#include "write/aligner.h"

typedef struct {
    const OutputOptions *output;
    bool begun;
    Aligner aligner; /* for text */
    Buffer aligned;
} Printer;

static void print_lines(Printer *printer, Span lines) {
    if (printer->output->format != FORMAT_TEXT) {
        output_write(lines);
        return;
    }
    aligner_add(&printer->aligner, &printer->aligned, lines);
    output_write(buffer_span(&printer->aligned));
    printer->aligned.length = 0;
}

/* The header waits for the first rows, so that an error among them leaves stdout empty. */
static void begin(Printer *printer, const RowsShape *shape) {
    Buffer header = {0};
    bool text = printer->output->format == FORMAT_TEXT;
    if (text)
        printer->aligner =
            aligner_new(shape->n_columns, printer->output->header, output_is_decorated());
    if (text || printer->output->header)
        rows_header(&header, shape);
    print_lines(printer, buffer_span(&header));
    buffer_free(&header);
    printer->begun = true;
}

static void take_lines(void *context, const RowsShape *shape, Span lines, const size_t *groups) {
    Printer *printer = context;
    (void)groups;
    if (!printer->begun)
        begin(printer, shape);
    print_lines(printer, lines);
}

ExitStatus rows_table_print(const Options *options, const ScoredFile *files, size_t count) {
    Printer printer = {.output = &options->output};
    RowsColumns columns = {0};
    Unscored unscored = {0};
    ExitStatus status = EXIT_OK;
    for (size_t i = 0; i < count; i++)
        scoring_widen(&columns, options, &files[i], count > 1);
    for (const ScoredFile *file = files; file < files + count && output_ok(); file++) {
        if (!file->input || !scoring_run(options, file, &columns, &unscored, take_lines, &printer))
            status = EXIT_FAILED;
        else if (!printer.begun && columns.shape.titles)
            begin(&printer, &columns.shape);
    }
    aligner_finish(&printer.aligner, &printer.aligned);
    output_write(buffer_span(&printer.aligned));
    status = status_worse(status, unscored_report(&unscored, options));
    buffer_free(&printer.aligned);
    unscored_free(&unscored);
    scoring_columns_free(&columns);
    return status;
}
