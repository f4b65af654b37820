/* Cuts JSON between records, and puts each record's members into their columns. */
#include "base/text.h"
#include "read/bytes/scan.h"
#include "read/table/json.h"

/* Inside a value, a comma would stand between two brackets; and no string holds a line end. So a
 * line that opens a bracket, after one that closes a bracket, starts a record. */
static size_t whole_lines(Span text) {
    for (const char *at = span_end(text) - 1; at > text.text;) {
        if (*--at != '\n')
            continue;
        const char *before = at > text.text && at[-1] == '\r' ? at - 1 : at;
        if (text_among(at[1], "{[") && before > text.text && text_among(before[-1], "}]"))
            return (size_t)(at + 1 - text.text);
    }
    return 0;
}

static size_t count_brackets(Span text, Form form, bool *closed) {
    const char separator = form == FORM_JSON_ARRAY ? ',' : '\n';
    const char set[] = {'"', '\\', '[', ']', '{', '}', separator};
    size_t length = 0;
    long depth = 0;
    bool quoted = false;
    const char *escaped = NULL;
    Scanner scanner = scan_start(text, (Span){set, sizeof set});
    for (const char *at; (at = scan_next(&scanner));) {
        if (at == escaped)
            continue;
        if (*at == '"') {
            quoted = !quoted;
        } else if (quoted) {
            escaped = *at == '\\' ? at + 1 : NULL;
        } else if (*at == '[' || *at == '{') {
            depth++;
        } else if (*at != '\\') {
            depth -= *at != separator;
            *closed = depth < 0 && form == FORM_JSON_ARRAY;
            if (depth < 0 || (depth == 0 && (*at == separator || form != FORM_JSON_ARRAY)))
                length = (size_t)(at + 1 - text.text);
            if (depth < 0)
                break;
        }
    }
    return length;
}

size_t json_whole_records(Span text, Form form, bool *closed) {
    size_t length = form == FORM_JSON_LINES && text.length > 0 ? whole_lines(text) : 0;
    return length > 0 ? length : count_brackets(text, form, closed);
}

bool json_holds_records(const char *value, const char *end) {
    return *value == '[' && text_among(*json_skip_space(value + 1, end), "{[");
}

const char *json_check_tail(Span tail, const Dialect *dialect) {
    if (!dialect->wrapped)
        return text_trim(tail).length > 0 ? "more text follows the JSON array" : NULL;
    Buffer object = {0};
    padded_add(&object, span_of("{\"\":0"));
    padded_add(&object, tail);
    const char *stop = json_check_value(buffer_span(&object));
    const char *problem = stop ? NULL : "the JSON after the records is truncated or not valid";
    if (stop && text_trim(span_between(stop, object.bytes + object.length)).length > 0)
        problem = "more text follows the JSON object that holds the records";
    Span key;
    for (const char *at = object.bytes; stop && (at = json_next_member(at, stop, &key));
         at = json_skip_value(at, stop))
        if (json_holds_records(at, stop))
            problem = "the JSON object has several arrays of records; pick one, as with jq .NAME";
    buffer_free(&object);
    return problem;
}

/* Copies the value after the bracket or comma at `cursor`, which is left on the next one. */
static const char *transpose_value(const char **cursor, const char *end, Buffer *lines) {
    const char *at = json_skip_space(*cursor + 1, end);
    Span key;
    if (*cursor[0] == '{' || (*at == '"' && json_next_member(*cursor, end, &key)))
        at = json_next_member(*cursor, end, &key);
    const char *stop = at ? json_skip_value(at, end) : NULL;
    if (!stop || stop == at || !text_among(*(*cursor = json_skip_space(stop, end)), ",]}"))
        return "this is not valid JSON";
    padded_add(lines, span_between(at, stop));
    return NULL;
}

static bool column_has_ended(const char *cursor, const char *end) {
    return text_among(*cursor, "]}") ||
           (*cursor != ',' && text_among(*json_skip_space(cursor + 1, end), "]}"));
}

const char *json_transpose(Dialect *dialect, const char *end, Buffer *lines, size_t size) {
    bool arrays = dialect->opener == '[';
    while (lines->length < size) {
        size_t ended = 0;
        for (size_t i = 0; i < dialect->n_cursors; i++)
            ended += column_has_ended(dialect->cursors[i], end);
        if (ended > 0)
            return ended < dialect->n_cursors ? "the JSON column arrays differ in length" : NULL;
        size_t start = lines->length;
        for (size_t i = 0; i < dialect->n_cursors; i++) {
            padded_add(lines, span_of(i ? "," : arrays ? "[" : ""));
            const char *problem = transpose_value(&dialect->cursors[i], end, lines);
            if (problem) {
                padded_set_length(lines, start);
                return problem;
            }
        }
        padded_add(lines, span_of(arrays ? "]\n" : "\n"));
    }
    return NULL;
}

static bool refuse(Records *records, const char *problem, Span text) {
    return fault_set(&records->fault, records->at, records->earlier + records->rows, ": %s: %s",
                     problem, text_excerpt(text).text);
}

static bool is_key_of(const Names *keys, size_t column, Span key) {
    return column < keys->count &&
           span_equal(key, (Span){keys->text[column], keys->length[column]});
}

static bool place_by_key(Records *records, const Names *keys, const Notation *notation) {
    const JsonMembers *members = &records->members;
    Span *cells = records->cells + records->rows * records->width;
    for (size_t column = 0; column < records->width; column++)
        cells[column].text = NULL;
    for (size_t i = 0; i < members->count; i++) {
        Span key = members->keys[i];
        size_t column = is_key_of(keys, i, key) ? i : names_find(keys, key.text, key.length);
        if (column == NAMES_ABSENT) {
            if (records->vital_kinds >> token_kind(members->values[i], notation) & 1)
                return refuse(records, "give --columns, as the first JSON records lack the key",
                              key);
        } else if (cells[column].text) {
            return refuse(records, "the JSON object repeats a key", key);
        } else {
            cells[column] = members->values[i];
        }
    }
    for (size_t column = 0; column < records->width; column++)
        if (!cells[column].text)
            cells[column] = records_empty_cell();
    return true;
}

/* A null stands for a record with nothing known. */
static bool place_in_order(Records *records, const Dialect *dialect, Span element) {
    const JsonMembers *members = &records->members;
    Span *cells = records->cells + records->rows * records->width;
    bool null = *element.text == 'n';
    if (!null && members->opener != dialect->opener)
        return refuse(records, "the JSON record is not of the same kind as the first", element);
    if (!null && members->count != records->width)
        return refuse(records, "the JSON array is shorter or longer than the first", element);
    for (size_t column = 0; column < records->width; column++)
        cells[column] = members->values[null ? 0 : column];
    return true;
}

static bool read_record(Records *records, const Dialect *dialect, JsonCursor *cursor) {
    const char *problem = json_read_element(cursor, &records->members);
    if (!problem && dialect->form == FORM_JSON_ARRAY) {
        const char *next = json_skip_space(cursor->at, cursor->end);
        if (next == cursor->end)
            problem = "the JSON is truncated";
        else if (*next != ',' && *next != ']')
            problem = "this is not valid JSON, as a comma or ] should follow";
    }
    if (!problem)
        return true;
    refuse(records, problem,
           text_trim(span_between(records->at, text_next_line(records->at, cursor->end))));
    records->fault.at = cursor->at;
    return false;
}

void json_split(Records *records, const Dialect *dialect, const Notation *notation) {
    const char *end = span_end(records->chunk);
    while (records->rows < records->capacity &&
           (records->at = json_skip_space(records->at, end)) < end) {
        JsonCursor cursor = {records->at, end, &records->decoded};
        if (!read_record(records, dialect, &cursor))
            return;
        bool placed = records->members.opener == '{' && dialect->opener == '{'
                          ? place_by_key(records, &dialect->keys, notation)
                          : place_in_order(records, dialect, span_between(records->at, cursor.at));
        if (!placed)
            return;
        records->starts[records->rows++] = records->at;
        records->at = json_skip_space(cursor.at, end) + (dialect->form == FORM_JSON_ARRAY);
    }
}
