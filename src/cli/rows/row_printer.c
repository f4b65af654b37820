#include "cli/rows/row_printer.h"

#include <stdlib.h>

#include "base/memory.h"
#include "cli/process/output.h"

static Span take_line(Span *lines) {
    Span line = span_between(lines->text, memchr(lines->text, '\n', lines->length));
    *lines = span_between(span_end(line) + 1, span_end(*lines));
    return line;
}

RowPrinter row_printer_into_fits(const OutputOptions *output, Span *fits, size_t n_groups) {
    RowPrinter printer = {.output = output, .n_groups = n_groups, .fits = NEW(FitRows, n_groups)};
    for (FitRows *fit = printer.fits; fit < printer.fits + n_groups; fit++) {
        Span object = take_line(fits);
        buffer_add(&fit->waiting, (Span){object.text, object.length - strlen("}")});
        buffer_add_text(&fit->waiting, ",\"rows\":[");
    }
    return printer;
}

static void flush(Buffer *text) {
    output_write(buffer_span(text));
    text->length = 0;
}

static void add_to_fits(RowPrinter *printer, Span lines, const size_t *groups) {
    for (; lines.length > 0; groups++) {
        Span line = take_line(&lines);
        if (*groups >= printer->n_groups)
            continue;
        FitRows *fit = &printer->fits[*groups];
        buffer_repeat(&fit->waiting, ',', fit->rows++ > 0);
        buffer_add(&fit->waiting, line);
    }
    flush(&printer->fits->waiting);
}

static void add_to_table(RowPrinter *printer, Span lines) {
    if (printer->output->format != FORMAT_TEXT) {
        output_write(lines);
        return;
    }
    aligner_add(&printer->aligner, &printer->aligned, lines);
    flush(&printer->aligned);
}

static void begin_table(RowPrinter *printer, const RowsShape *shape) {
    Buffer header = {0};
    bool text = printer->output->format == FORMAT_TEXT;
    if (text)
        printer->aligner =
            aligner_new(shape->n_columns, printer->output->header, output_is_decorated());
    if (text || printer->output->header)
        rows_header(&header, shape);
    add_to_table(printer, buffer_span(&header));
    buffer_free(&header);
}

void row_printer_add(RowPrinter *printer, const RowsShape *shape, Span lines,
                     const size_t *groups) {
    if (!printer->fits && !printer->begun)
        begin_table(printer, shape);
    printer->begun = true;
    if (printer->fits)
        add_to_fits(printer, lines, groups);
    else
        add_to_table(printer, lines);
}

void row_printer_finish(RowPrinter *printer, bool whole) {
    aligner_finish(&printer->aligner, &printer->aligned);
    flush(&printer->aligned);
    buffer_free(&printer->aligned);
    if (printer->fits && printer->begun && !whole)
        output_write(span_of("\n"));
    for (size_t group = 0; printer->fits && group < printer->n_groups; group++) {
        Buffer *waiting = &printer->fits[group].waiting;
        buffer_add_text(waiting, "]}\n");
        if (whole)
            flush(waiting);
        buffer_free(waiting);
    }
    free(printer->fits);
}
