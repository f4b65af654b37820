#include "write/context.h"

#include "write/holds.h"

/* Text names the data columns that fit in this many bytes, and counts the rest. */
enum { TEXT_COLUMN_NAMES_WIDTH = 64 };

void context_open_row(Table *table, const Report *report) {
    if (table->format == FORMAT_JSON)
        return;
    if (report->file)
        table_text(table, NAMED("file"), report->file);
    const char *text = report->group_key;
    for (size_t i = 0; i < report->n_group_columns; i++, text += strlen(text) + 1)
        table_text(table, INPUT_NAMED(report->group_columns[i]), text);
}

static void put_list(Table *table, const char *name, Buffer *list) {
    table_text(table, NAMED(name), list->length > 0 ? buffer_string(list) : NULL);
    buffer_free(list);
}

static void add_number(Buffer *list, const char *before, double number) {
    buffer_add_text(list, before);
    buffer_commit(list, number_exact(buffer_room(list, NUMBER_ROOM), number));
}

/* Lists in CSV are joined by semicolons, so that they need no quotes and awk can split the line. */
static const char *list_separator(const Table *table) {
    return table->format == FORMAT_TEXT ? "," : ";";
}

void context_status(Table *table, const Summary *summary) {
    Buffer codes = {0};
    report_list_warnings(&codes, summary, list_separator(table));
    table_text(table, NAMED("status"), STATUS_NAMES[summary->status]);
    put_list(table, "warnings", &codes);
}

static void put_holds(Table *table, const Report *report, size_t start, size_t stop, bool held) {
    Buffer list = {0};
    holds_name(&list, report, (HoldsWanted){start, stop, held, .brief = true});
    list.length -= list.length > 0;
    for (size_t i = 0; i < list.length; i++)
        if (!list.bytes[i])
            list.bytes[i] = *list_separator(table);
    put_list(table, held ? "held" : "estimated", &list);
}

void context_holds(Table *table, const Report *report, size_t start, size_t stop) {
    stop = report_failed(report) ? start : stop;
    put_holds(table, report, start, stop, false);
    put_holds(table, report, start, stop, true);
}

static void put_columns_apart(Table *table, const Schema *schema) {
    Buffer list = {0};
    for (size_t i = 0; i < schema->n_columns; i++) {
        if (i > 0 && list.length + strlen(schema->columns[i]) > TEXT_COLUMN_NAMES_WIDTH) {
            add_number(&list, ",+", (double)(schema->n_columns - i));
            buffer_add_text(&list, " more");
            break;
        }
        buffer_add_item(&list, ",", schema->columns[i]);
    }
    if (schema->n_columns > 0)
        put_list(table, "columns", &list);
    for (size_t role = 0; role < N_ROLES; role++)
        if (schema->roles[role])
            table_text(table, NAMED(ROLE_NAMES[role]), schema->roles[role]);
    if (schema->size > 0)
        table_number(table, NAMED("size"), schema->size, CELL_AS_READ);
}

static void put_columns_together(Table *table, const Schema *schema) {
    Buffer list = {0};
    for (size_t i = 0; i < schema->n_columns; i++)
        buffer_add_item(&list, ";", schema->columns[i]);
    for (size_t role = ROLE_FAILURES; role < N_PAIR_ROLES; role++)
        for (size_t i = 0; i < schema->pairs[role].count; i++) {
            buffer_add_item(&list, ";", ROLE_NAMES[role]);
            buffer_add_item(&list, "=", schema->pairs[role].text[i]);
        }
    for (size_t role = 0; role < N_ROLES; role++) {
        if (schema->roles[role]) {
            buffer_add_item(&list, ";", ROLE_NAMES[role]);
            buffer_add_item(&list, "=", schema->roles[role]);
        }
    }
    if (schema->size > 0)
        add_number(&list, ";size=", schema->size);
    put_list(table, "columns", &list);
}

void context_columns(Table *table, const Report *report) {
    if (table->format == FORMAT_TEXT)
        put_columns_apart(table, report->model->schema);
    else
        put_columns_together(table, report->model->schema);
}

void context_error(Table *table, const Report *report) {
    if (table->format == FORMAT_TEXT)
        return;
    /* An error quotes the broken file, whose bytes must not spoil the table of all the others. */
    Buffer message = {0};
    if (report->result->error)
        cell_escape(&message, span_of(report->result->error));
    put_list(table, "error", &message);
}

void context_failed_row(Table *table, const Report *report) {
    if (table->format == FORMAT_JSON)
        return;
    context_open_row(table, report);
    table_end_row(table);
}
