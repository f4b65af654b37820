#include "write/table.h"

#include <stdlib.h>

#include "base/memory.h"
#include "write/number.h"

const char TABLE_INPUT_PREFIX[] = "input";

Table table_new(Format format) {
    return (Table){.format = format, .first = TABLE_END, .latest = TABLE_END};
}

void table_free(Table *table) {
    names_free(&table->names);
    free(table->columns);
    buffer_free(&table->text);
    buffer_free(&table->slots);
    buffer_free(&table->name);
    *table = table_new(table->format);
}

void table_clear(Table *table) {
    table->n_rows = table->text.length = table->slots.length = 0;
    for (size_t column = 0; column < table->names.count; column++)
        table->columns[column].last_row = 0;
}

static Span column_name(const Table *table, size_t column) {
    return (Span){table->names.text[column], table->names.length[column]};
}

static uint32_t *link_after_latest(Table *table) {
    return table->latest == TABLE_END ? &table->first : &table->columns[table->latest].next;
}

/* A new column goes to the right of the open row's last cell. */
static uint32_t find_or_insert(Table *table, Span name) {
    uint32_t expected = *link_after_latest(table);
    if (expected != TABLE_END && span_equal(name, column_name(table, expected)))
        return expected;
    size_t count = table->names.count;
    uint32_t column = (uint32_t)names_add(&table->names, name.text, name.length);
    if (column < count)
        return column;
    if ((count & (count + 1)) == 0)
        table->columns = memory_resize(table->columns, 2 * count + 1, sizeof(Column));
    table->columns[column] = (Column){.next = expected};
    return *link_after_latest(table) = column;
}

static void add_slot(Table *table, uint32_t column) {
    buffer_add(&table->slots, (Span){(const char *)&column, sizeof column});
    table->latest = column;
}

static Span spell(Buffer *name, Heading heading) {
    name->length = 0;
    if (heading.prefix) {
        buffer_add_text(name, heading.prefix);
        buffer_add_byte(name, '.');
    }
    buffer_add_text(name, heading.name);
    if (heading.component) {
        buffer_add_byte(name, '.');
        buffer_commit(name, number_whole(buffer_room(name, NUMBER_ROOM), heading.component));
    }
    return buffer_span(name);
}

static bool has_cell(const Table *table, uint32_t column) {
    return table->columns[column].last_row > table->n_rows;
}

/* Names made of the user's words can meet in one row. A second x is then x_2, and so on. */
static Column *open_cell(Table *table, Heading heading) {
    uint32_t first = find_or_insert(table, spell(&table->name, heading));
    uint32_t column = first;
    if (!has_cell(table, first))
        table->columns[first].repeats = 0;
    while (has_cell(table, column)) {
        spell(&table->name, heading);
        buffer_format(&table->name, "_%zu", 2 + table->columns[first].repeats++);
        column = find_or_insert(table, buffer_span(&table->name));
    }
    add_slot(table, column);
    table->columns[column].last_row = table->n_rows + 1;
    table->columns[column].from_input = heading.prefix == TABLE_INPUT_PREFIX;
    return &table->columns[column];
}

void table_text(Table *table, Heading heading, const char *text) {
    open_cell(table, heading);
    if (text)
        cell_text(&table->text, table->format, span_of(text));
    else
        cell_none(&table->text, table->format);
    buffer_add_byte(&table->text, '\0');
}

void table_number(Table *table, Heading heading, double value, double scale) {
    open_cell(table, heading)->numeric = true;
    cell_number(&table->text, table->format, value, scale);
    buffer_add_byte(&table->text, '\0');
}

void table_flag(Table *table, Heading heading, bool value) {
    static const char *const WORDS[N_FORMATS][2] = {[FORMAT_TEXT] = {"no", "yes"},
                                                    [FORMAT_JSON] = {"false", "true"},
                                                    [FORMAT_CSV] = {"0", "1"},
                                                    [FORMAT_TSV] = {"0", "1"}};
    open_cell(table, heading);
    buffer_add_text(&table->text, WORDS[table->format][value]);
    buffer_add_byte(&table->text, '\0');
}

void table_open_band(Table *table) {
    table->columns[table->latest].opens_band = true;
}

void table_end_row(Table *table) {
    add_slot(table, TABLE_END);
    table->n_rows++;
}

static uint32_t slot_at(const Table *table, size_t slot) {
    uint32_t column = 0;
    memcpy(&column, table->slots.bytes + slot * sizeof column, sizeof column);
    return column;
}

static uint32_t adopt_column(Table *table, const Table *part, uint32_t theirs) {
    uint32_t ours = find_or_insert(table, column_name(part, theirs));
    table->columns[ours].numeric |= part->columns[theirs].numeric;
    table->columns[ours].from_input |= part->columns[theirs].from_input;
    table->columns[ours].opens_band |= part->columns[theirs].opens_band;
    return ours;
}

void table_append(Table *table, const Table *part) {
    uint32_t *place = NEW(uint32_t, part->names.count); /* its column here plus 1, once known */
    for (size_t slot = 0; slot < part->slots.length / sizeof(uint32_t); slot++) {
        uint32_t column = slot_at(part, slot);
        if (column == TABLE_END) {
            table_end_row(table);
            continue;
        }
        if (!place[column]) {
            place[column] = 1 + adopt_column(table, part, column);
        }
        add_slot(table, place[column] - 1);
    }
    buffer_add(&table->text, buffer_span(&part->text));
    free(place);
}

const char *table_title(const Table *table, size_t column) {
    const char *name = table->names.text[column];
    if (!table->columns[column].from_input)
        return name;
    const char *own = name + strlen(TABLE_INPUT_PREFIX) + 1;
    return names_find(&table->names, own, strlen(own)) == NAMES_ABSENT ? own : name;
}

uint32_t table_next(const Table *table, TableCursor *cursor, Span *cell) {
    uint32_t column = slot_at(table, cursor->slot++);
    if (column != TABLE_END) {
        *cell = span_of(table->text.bytes + cursor->text);
        cursor->text += cell->length + 1;
    }
    return column;
}
