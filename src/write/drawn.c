#include "write/drawn.h"

#include <strings.h>

#include "write/report.h"

static const char SOURCE[] = "source";

/* A header of numbers would be read as data, and a second `source` would be ignored. */
static void add_column_name(Buffer *out, Format format, const char *name) {
    Buffer title = {0};
    if (strspn(name, "0123456789") == strlen(name))
        buffer_add_byte(&title, 'x');
    buffer_add_text(&title, name);
    if (strcasecmp(name, SOURCE) == 0)
        buffer_add_byte(&title, '_');
    cell_text(out, format, buffer_span(&title));
    buffer_free(&title);
}

void drawn_header(Buffer *out, Format format, const Model *model) {
    const char *const trial_names[] = {ROLE_NAMES[ROLE_SUCCESSES], ROLE_NAMES[ROLE_TRIALS]};
    bool trials = formula_input(&model->formula, 0).kind == INPUT_TRIALS;
    for (size_t i = 0; i < (trials ? 2 : model->schema->n_columns); i++) {
        add_column_name(out, format, trials ? trial_names[i] : model->schema->columns[i]);
        buffer_add_byte(out, cell_separator(format));
    }
    buffer_add_text(out, SOURCE);
    buffer_add_byte(out, '\n');
}

void drawn_row(Buffer *out, Format format, const Model *model, const double *row, size_t source) {
    const Schema *schema = model->schema;
    bool trials = formula_input(&model->formula, 0).kind == INPUT_TRIALS;
    for (size_t i = 0; i < (trials ? 2 : schema->n_columns); i++) {
        if (!schema->levels)
            cell_number(out, format, row[i], CELL_AS_READ);
        else if (row[i] != LEVEL_MISSING)
            cell_text(out, format, span_of(schema->levels[i].text[(size_t)row[i]]));
        buffer_add_byte(out, cell_separator(format));
    }
    report_write_label(out, format, &schema->labels, source);
    buffer_add_byte(out, '\n');
}
