#include "write/estep.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "model/family.h"
#include "model/score.h"
#include "write/context.h"

typedef struct {
    const Report *report;
    const Family *family;
    const Schema *schema;
    size_t k;
    Dataset rows; /* the distinct ones */
    size_t n_counts;
    char **count_names; /* [n_counts]: what a row adds to a component */
    double *counts;     /* [n_counts], of the row at hand */
    double *totals;     /* [k][1 + n_counts]: the expected rows, then the expected counts */
} EstepTable;

/* The reader merges equal rows only where that pays. */
static Dataset distinct_rows(const Dataset *data) {
    Dataset rows = {.width = data->width,
                    .values = NEW(double, data->rows * data->width),
                    .freq = NEW(double, data->rows),
                    .label = data->label ? NEW(int32_t, data->rows) : NULL};
    Names seen = {0};
    Buffer key = {0};
    size_t bytes = data->width * sizeof(double);
    for (size_t row = 0; row < data->rows; row++) {
        key.length = 0;
        buffer_add(&key, (Span){(const char *)dataset_row(data, row), bytes});
        if (data->label)
            buffer_add(&key, (Span){(const char *)&data->label[row], sizeof *data->label});
        size_t place = names_add(&seen, key.bytes, key.length);
        memcpy(rows.values + place * rows.width, key.bytes, bytes);
        rows.freq[place] += dataset_freq(data, row);
        if (data->label)
            rows.label[place] = data->label[row];
    }
    rows.rows = seen.count;
    names_free(&seen);
    buffer_free(&key);
    return rows;
}

static void add_count_name(EstepTable *estep, char *name) {
    estep->count_names = memory_resize(estep->count_names, estep->n_counts + 1, sizeof name);
    estep->count_names[estep->n_counts++] = name;
}

static void name_counts(EstepTable *estep) {
    const Schema *schema = estep->schema;
    if (estep->family->count) {
        for (size_t i = 0; i < LENGTH(estep->family->count_names); i++)
            add_count_name(estep, memory_string(estep->family->count_names[i]));
        return;
    }
    for (size_t i = 0; i < schema->n_columns; i++) {
        if (!schema->levels)
            add_count_name(estep, memory_string(schema->columns[i]));
        for (size_t level = 0; schema->levels && level < schema->levels[i].count; level++)
            add_count_name(
                estep, memory_format("%s.%s", schema->columns[i], schema->levels[i].text[level]));
    }
    if (schema->roles[ROLE_EXPOSURE])
        add_count_name(estep, memory_string(schema->roles[ROLE_EXPOSURE]));
}

static void count_row(const EstepTable *estep, const double *row) {
    double *counts = estep->counts;
    if (estep->family->count) {
        estep->family->count(row, counts);
    } else if (estep->schema->levels) {
        for (size_t i = 0; i < estep->schema->n_columns; i++)
            for (size_t level = 0; level < estep->schema->levels[i].count; level++)
                *counts++ = row[i] == (double)level;
    } else {
        memcpy(counts, row, estep->n_counts * sizeof *counts);
    }
}

/* Data with no columns of its own goes under the names of its counts. A NULL `row` is the total. */
static void put_data(Table *table, const EstepTable *estep, const double *row) {
    const Schema *schema = estep->schema;
    for (size_t i = 0; schema->n_columns == 0 && i < estep->n_counts; i++)
        table_number(table, NAMED(estep->count_names[i]), row ? estep->counts[i] : NAN,
                     CELL_AS_READ);
    for (size_t i = 0; i < schema->n_columns; i++) {
        if (!schema->levels)
            table_number(table, INPUT_NAMED(schema->columns[i]), row ? row[i] : NAN, CELL_AS_READ);
        else
            table_text(table, INPUT_NAMED(schema->columns[i]),
                       row && row[i] >= 0 ? schema->levels[i].text[(size_t)row[i]] : NULL);
    }
    if (schema->roles[ROLE_EXPOSURE])
        table_number(table, INPUT_NAMED(schema->roles[ROLE_EXPOSURE]), row ? row[1] : NAN,
                     CELL_AS_READ);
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
            estep->totals[k * (1 + estep->n_counts) + 1 + i] += expected;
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
                        .family = model_main_term(report->model)->family,
                        .schema = report->model->schema,
                        .k = report->result->mixture.k,
                        .rows = distinct_rows(report->data)};
    name_counts(&estep);
    estep.counts = NEW(double, estep.n_counts);
    estep.totals = NEW(double, estep.k *(1 + estep.n_counts));
    put_rows(table, &estep);
    for (size_t i = 0; i < estep.n_counts; i++)
        free(estep.count_names[i]);
    free(estep.count_names);
    free(estep.counts);
    free(estep.totals);
    dataset_free(&estep.rows);
}
