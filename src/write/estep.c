#include "write/estep.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "model/family.h"
#include "model/score.h"
#include "write/context.h"

typedef struct {
    const Report *report;
    size_t n_fields;
    const Term **fields; /* one term for each run of a row's values */
    const Schema *schema;
    size_t k;
    Dataset rows; /* the distinct ones */
    size_t n_counts;
    size_t *starts;     /* [n_fields + 1]: of each field's counts */
    char **count_names; /* [n_counts]: what a row adds to a component */
    double *counts;     /* [n_counts], of the row at hand */
    double *totals;     /* [k][1 + n_counts]: the expected rows, then the expected counts */
} EstepTable;

static void add_count_name(EstepTable *estep, char *name) {
    estep->count_names = memory_resize(estep->count_names, estep->n_counts + 1, sizeof name);
    estep->count_names[estep->n_counts++] = name;
}

/* Of alternatives, the last stands for all, unless an earlier one has counts of its own. */
static void find_fields(EstepTable *estep, const Model *model) {
    estep->fields = NEW(const Term *, model->n_terms);
    for (const Term *term = model->terms; term < model->terms + model->n_terms; term++) {
        if (!term->onward)
            continue;
        const Term *field = term;
        for (size_t back = 1; back <= term->first && !field->family->count; back++)
            field = (term - back * term->copies)->family->count ? term - back * term->copies : term;
        estep->fields[estep->n_fields++] = field;
    }
}

static bool has_exposure(const EstepTable *estep, const Term *term) {
    return term->input.exposure && estep->schema->roles[ROLE_EXPOSURE];
}

/* Where a row has several fields, the column tells one's counts from another's. */
static char *name_count(const EstepTable *estep, const Term *term, const char *name) {
    return estep->n_fields > 1 ? memory_format("%s.%s", name, *term->columns) : memory_string(name);
}

static void name_counts(EstepTable *estep, const Term *term) {
    if (term->family->count) {
        for (size_t i = 0; i < LENGTH(term->family->count_names); i++)
            add_count_name(estep, name_count(estep, term, term->family->count_names[i]));
        return;
    }
    bool levels = term->input.kind == INPUT_LEVELS;
    for (size_t i = 0; i < term->n_columns; i++) {
        if (!levels)
            add_count_name(estep, memory_string(term->columns[i]));
        for (size_t level = 0; levels && level < term->levels[i].count; level++)
            add_count_name(estep,
                           memory_format("%s.%s", term->columns[i], term->levels[i].text[level]));
    }
    if (has_exposure(estep, term))
        add_count_name(estep, name_count(estep, term, estep->schema->roles[ROLE_EXPOSURE]));
}

/* Returns the end of the counts. Those of what is missing are NAN. */
static double *count_field(const EstepTable *estep, const Term *term, const double *values,
                           double *counts) {
    double *end = counts;
    if (term->family->count) {
        term->family->count(values, counts);
        end += LENGTH(term->family->count_names);
    } else if (term->input.kind == INPUT_LEVELS) {
        for (size_t i = 0; i < term->n_columns; i++)
            for (size_t level = 0; level < term->levels[i].count; level++)
                *end++ = values[i] == (double)level;
    } else {
        for (size_t i = 0; i < term->n_columns + has_exposure(estep, term); i++)
            *end++ = values[i];
    }
    while (counts < end &&
           input_is_missing(&term->input, values, input_width(&term->input, term->n_columns)))
        *counts++ = NAN;
    return end;
}

static void count_row(const EstepTable *estep, const double *row) {
    double *counts = estep->counts;
    for (size_t f = 0; f < estep->n_fields; f++)
        counts = count_field(estep, estep->fields[f], row + estep->fields[f]->place, counts);
}

static void put_columns(Table *table, const Term *term, const double *values) {
    for (size_t i = 0; i < term->n_columns; i++)
        if (term->input.kind != INPUT_LEVELS)
            table_number(table, INPUT_NAMED(term->columns[i]), values ? values[i] : NAN,
                         CELL_AS_READ);
        else
            table_text(table, INPUT_NAMED(term->columns[i]),
                       values && values[i] >= 0 ? term->levels[i].text[(size_t)values[i]] : NULL);
}

/* A pair goes under the names of its counts. A NULL `row` is the total. */
static void put_data(Table *table, const EstepTable *estep, const double *row) {
    const Term *exposed = NULL;
    for (size_t f = 0; f < estep->n_fields; f++) {
        const Term *term = estep->fields[f];
        exposed = has_exposure(estep, term) ? term : exposed;
        if (term->input.kind != INPUT_TRIALS)
            put_columns(table, term, row ? row + term->place : NULL);
        else
            for (size_t i = estep->starts[f]; i < estep->starts[f + 1]; i++)
                table_number(table, NAMED(estep->count_names[i]), row ? estep->counts[i] : NAN,
                             CELL_AS_READ);
    }
    if (exposed)
        table_number(table, INPUT_NAMED(estep->schema->roles[ROLE_EXPOSURE]),
                     row ? row[exposed->place + 1] : NAN, CELL_AS_READ);
}

static void put_row(Table *table, const EstepTable *estep, size_t row, const double *posterior) {
    double freq = estep->rows.freq[row];
    char room[NUMBER_ROOM];
    count_row(estep, dataset_row(&estep->rows, row));
    context_open_row(table, estep->report);
    *number_whole(room, row + 1) = '\0';
    table_text(table, NAMED("row"), room);
    put_data(table, estep, dataset_row(&estep->rows, row));
    if (estep->schema->roles[ROLE_LABEL]) {
        int32_t label = estep->rows.label ? estep->rows.label[row] : LABEL_UNKNOWN;
        table_text(table, INPUT_NAMED(estep->schema->roles[ROLE_LABEL]),
                   label == LABEL_UNKNOWN ? NULL : estep->schema->labels.text[label]);
    }
    table_number(table, NAMED("freq"), freq, CELL_AS_READ);
    for (size_t k = 0; k < estep->k; k++) {
        table_number(table, (Heading){NULL, "posterior", k + 1}, posterior[k], 1);
        estep->totals[k * (1 + estep->n_counts)] += freq * posterior[k];
    }
    for (size_t k = 0; k < estep->k; k++) {
        for (size_t i = 0; i < estep->n_counts; i++) {
            double expected = freq * posterior[k] * estep->counts[i];
            table_number(table, (Heading){NULL, estep->count_names[i], k + 1}, expected,
                         fabs(freq * estep->counts[i]));
            estep->totals[k * (1 + estep->n_counts) + 1 + i] += isnan(expected) ? 0 : expected;
        }
    }
    table_end_row(table);
}

static void put_total(Table *table, const EstepTable *estep) {
    size_t stride = 1 + estep->n_counts;
    context_open_row(table, estep->report);
    table_text(table, NAMED("row"), "total");
    put_data(table, estep, NULL);
    table_number(table, NAMED("freq"), estep->report->result->n, CELL_AS_READ);
    for (size_t k = 0; k < estep->k; k++)
        table_number(table, (Heading){NULL, "posterior", k + 1}, estep->totals[k * stride], 1);
    for (size_t k = 0; k < estep->k; k++) {
        for (size_t i = 0; i < estep->n_counts; i++) {
            double total = estep->totals[k * stride + 1 + i];
            table_number(table, (Heading){NULL, estep->count_names[i], k + 1}, total, fabs(total));
            if (k == 0 && i == 0)
                table_open_band(table);
        }
    }
    table_end_row(table);
}

static void put_rows(Table *table, const EstepTable *estep) {
    double *posterior = NEW(double, estep->rows.rows * estep->k);
    double *loglik = NEW(double, estep->rows.rows);
    score_rows(&estep->report->result->mixture, &estep->rows, posterior, loglik);
    for (size_t row = 0; row < estep->rows.rows; row++)
        put_row(table, estep, row, posterior + row * estep->k);
    put_total(table, estep);
    free(posterior);
    free(loglik);
}

void estep_fill(Table *table, const Report *report) {
    if (report_failed(report)) {
        context_failed_row(table, report);
        return;
    }
    EstepTable estep = {.report = report,
                        .schema = report->model->schema,
                        .k = report->result->mixture.k,
                        .rows = dataset_distinct(report->data)};
    find_fields(&estep, report->model);
    estep.count_names = NEW(char *, 0);
    estep.starts = NEW(size_t, estep.n_fields + 1);
    for (size_t f = 0; f < estep.n_fields; f++) {
        name_counts(&estep, estep.fields[f]);
        estep.starts[f + 1] = estep.n_counts;
    }
    estep.counts = NEW(double, estep.n_counts);
    estep.totals = NEW(double, estep.k *(1 + estep.n_counts));
    put_rows(table, &estep);
    for (size_t i = 0; i < estep.n_counts; i++)
        free(estep.count_names[i]);
    free(estep.count_names);
    free(estep.fields);
    free(estep.starts);
    free(estep.counts);
    free(estep.totals);
    dataset_free(&estep.rows);
}
