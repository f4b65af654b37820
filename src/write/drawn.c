#include "write/drawn.h"

#include <math.h>
#include <stdlib.h>
#include <strings.h>

#include "base/memory.h"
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

/* The column that has a role in pair i of the model's, or NULL. Shared trials go with the first. */
static const char *pair_column(const Schema *schema, Role role, size_t i) {
    const Names *names = &schema->pairs[role];
    if (schema->n_columns == 0 && schema_covariate_count(schema) > 0)
        return schema->roles[role];
    return i < names->count ? names->text[i] : NULL;
}

/* A NULL `values` gives the names. Pairs whose columns are not listed get the usual ones. */
static void add_pair(Buffer *out, Format format, const Schema *schema, size_t i,
                     const double *values) {
    bool listed = pair_column(schema, ROLE_SUCCESSES, i) || pair_column(schema, ROLE_FAILURES, i);
    for (Role role = 0; (int)role < N_PAIR_ROLES; role++) {
        if (listed ? !pair_column(schema, role, i) : role == ROLE_FAILURES)
            continue;
        if (values) {
            cell_number(out, format,
                        role == ROLE_FAILURES ? values[1] - values[0] : values[role == ROLE_TRIALS],
                        CELL_AS_READ);
        } else if (listed) {
            add_column_name(out, format, pair_column(schema, role, i));
        } else {
            buffer_add_text(out, ROLE_NAMES[role]);
            if (schema->n_columns > 1)
                buffer_format(out, "%zu", i + 1);
        }
        buffer_add_byte(out, cell_separator(format));
    }
}

static void add_columns(Buffer *out, Format format, const Term *term, const double *values) {
    for (size_t i = 0; i < term->n_columns; i++) {
        if (!values)
            add_column_name(out, format, term->columns[i]);
        else if (term->input.kind != INPUT_LEVELS)
            cell_number(out, format, values[i], CELL_AS_READ);
        else if (values[i] != LEVEL_MISSING)
            cell_text(out, format, span_of(term->levels[i].text[(size_t)values[i]]));
        buffer_add_byte(out, cell_separator(format));
    }
}

/* Of alternatives, the last stands for all. */
static void add_cells(Buffer *out, Format format, const Model *model, const double *row) {
    size_t pairs = 0;
    for (const Term *term = model->terms; term < model->terms + model->n_terms; term++) {
        const double *values = row ? row + term->place : NULL;
        if (term->onward && term->input.kind == INPUT_TRIALS)
            add_pair(out, format, model->schema, pairs++, values);
        else if (term->onward)
            add_columns(out, format, term, values);
    }
}

void drawn_header(Buffer *out, Format format, const Model *model) {
    add_cells(out, format, model, NULL);
    buffer_add_text(out, SOURCE);
    buffer_add_byte(out, '\n');
}

static bool is_called(const char *name, const char *other) {
    return other && strcasecmp(name, other) == 0;
}

bool drawn_replaces(const Schema *schema, const char *name) {
    static const Role ROLES[] = {ROLE_SUCCESSES, ROLE_FAILURES, ROLE_TRIALS,
                                 ROLE_UPPER,     ROLE_EVENT,    ROLE_FREQ};
    bool replaced = is_called(name, SOURCE) ||
                    (schema_is_blank(schema) && (is_called(name, ROLE_NAMES[ROLE_SUCCESSES]) ||
                                                 is_called(name, ROLE_NAMES[ROLE_TRIALS])));
    for (size_t i = 0; i < LENGTH(ROLES); i++)
        replaced |= is_called(name, schema->roles[ROLES[i]]);
    for (size_t i = 0; i < schema->n_columns; i++)
        replaced |= is_called(name, schema->columns[i]);
    for (size_t role = 0; role < N_PAIR_ROLES; role++)
        for (size_t i = 0; i < schema->pairs[role].count; i++)
            replaced |= is_called(name, schema->pairs[role].text[i]);
    return replaced;
}

void drawn_nothing(Buffer *out, Format format, const Model *model) {
    double *row = NEW(double, model->width);
    for (const Term *term = model->terms; term < model->terms + model->n_terms; term++)
        for (size_t j = 0; j < term->width; j++)
            row[term->place + j] = term->input.kind == INPUT_LEVELS ? LEVEL_MISSING : NAN;
    add_cells(out, format, model, row);
    buffer_add_byte(out, '\n');
    free(row);
}

void drawn_row(Buffer *out, Format format, const Model *model, const double *row, size_t source) {
    add_cells(out, format, model, row);
    report_write_label(out, format, &model->schema->labels, source);
    buffer_add_byte(out, '\n');
}
