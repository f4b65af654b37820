/* Finds where a JSON document keeps its records, and what their columns are. */
#include <stdlib.h>

#include "base/memory.h"
#include "base/text.h"
#include "read/limits.h"
#include "read/table/json.h"
#include "read/table/orientation.h"
#include "read/table/preview.h"

/* A table can open with a bracket too, as in [id] or [0-10]. */
bool dialect_is_json(Span head, const ReadOptions *options) {
    const char *end = span_end(head);
    const char *at = json_skip_space(head.text, end);
    if (at == end || *at != '[')
        return at < end && *at == '{';
    at = json_skip_space(at + 1, end);
    if (at == end || *at == '{' || *at == '[')
        return true;
    return !options->delimiter &&
           (text_among(*at, "]\"'-0123456789") ||
            text_is_any(span_between(at, json_skip_value(at, end)), "null true false NaN"));
}

/* The members of the outermost object, as far as the head shows them. */
typedef struct {
    const char *records; /* the first array of objects or arrays */
    const char *names;   /* an array of column names, as pandas writes beside arrays of values */
    size_t members, arrays, objects;
    const char *end; /* of the object, or NULL if the head stops inside it */
} Outline;

static Outline outline_object(const char *start, const char *end) {
    Outline outline = {.end = json_skip_value(start, end)};
    Span key;
    for (const char *at = start; at && (at = json_next_member(at, end, &key)) && at < end;
         at = json_skip_value(at, end)) {
        outline.members++;
        outline.objects += *at == '{';
        if (*at != '[')
            continue;
        outline.arrays++;
        if (!outline.records && json_holds_records(at, end))
            outline.records = at;
        else if (text_is(key, "\"columns\""))
            outline.names = at;
    }
    return outline;
}

bool dialect_needs_whole_json(Span head) {
    const char *start = json_skip_space(head.text, span_end(head));
    if (*start != '{')
        return false;
    Outline outline = outline_object(start, span_end(head));
    return !outline.records &&
           (!outline.end || json_skip_space(outline.end, span_end(head)) == span_end(head));
}

/* Reads elements one after another, with or without commas. */
typedef struct {
    JsonCursor cursor;
    Records storage;
    const char *start;   /* of the element in storage.members */
    const char *problem; /* that stopped the scan */
} ElementScan;

static void elements_start(ElementScan *elements, Span text) {
    *elements = (ElementScan){.cursor = {text.text, span_end(text), &elements->storage.decoded}};
    padded_room(&elements->storage.decoded, text.length);
}

static bool elements_next(ElementScan *elements) {
    JsonCursor *cursor = &elements->cursor;
    cursor->at = json_skip_space(cursor->at, cursor->end);
    if (elements->start && cursor->at < cursor->end && *cursor->at == ',')
        cursor->at = json_skip_space(cursor->at + 1, cursor->end);
    elements->start = cursor->at;
    if (cursor->at == cursor->end || *cursor->at == ']')
        return false;
    elements->problem = json_read_element(cursor, &elements->storage.members);
    return !elements->problem;
}

void dialect_add_keys(Dialect *dialect, Span text) {
    Names *keys = &dialect->keys;
    ElementScan elements;
    const JsonMembers *members = &elements.storage.members;
    for (elements_start(&elements, text); keys->count <= MAX_COLUMNS && elements_next(&elements);)
        for (size_t i = 0; i < members->count && members->opener == '{'; i++)
            names_add(keys, members->keys[i].text, members->keys[i].length);
    records_free(&elements.storage);
    Span *names = NEW(Span, keys->count);
    for (size_t column = 0; column < keys->count; column++)
        names[column] = (Span){keys->text[column], keys->length[column]};
    dialect_name_columns(dialect, names, keys->count);
    free(names);
}

/* The first array is a header only if it clearly is one, since JSON has a better way to say so. */
static void name_arrays(ElementScan *elements, const ReadOptions *options, const Notation *notation,
                        Dialect *dialect) {
    enum { ROWS_TO_RECUR = 8 };
    const JsonMembers *members = &elements->storage.members;
    Preview *preview = NEW(Preview, 1);
    preview->notation = notation;
    do
        preview_add(preview, elements->start, (CsvRecord){.count = members->count},
                    members->values);
    while (!preview_is_full(preview) && elements_next(elements));
    Look look =
        options->no_header || preview->rows == 1 ? LOOKS_LIKE_DATA : preview_look(preview, 0);
    bool header = (options->header_rows > 0 && preview->rows > 1) || look == LOOKS_LIKE_HEADER ||
                  (look == LOOKS_LIKE_NAMES && preview->rows > ROWS_TO_RECUR);
    dialect_name_columns(dialect, header ? preview->row->cells : NULL, preview->row->record.count);
    if (header)
        dialect->data = preview->row[1].start;
    preview_clear(preview);
    free(preview);
}

static bool describe_records(const char *end, const ReadOptions *options, const Notation *notation,
                             Dialect *dialect, Fault *fault) {
    ElementScan elements;
    elements_start(&elements, span_between(dialect->data, end));
    bool found = elements_next(&elements);
    while (found && *elements.start == 'n')
        found = elements_next(&elements);
    dialect->opener = elements.storage.members.opener;
    if (elements.problem)
        fault_set(fault, elements.cursor.at, 0, ": %s", elements.problem);
    else if (!found)
        fault_set(fault, NULL, 0, ": there is no data; the JSON is empty or truncated");
    else if (dialect->opener == '{')
        dialect_add_keys(dialect, span_between(dialect->data, end));
    else if (dialect->opener == '[')
        name_arrays(&elements, options, notation, dialect);
    else
        dialect_name_columns(dialect, NULL, 1);
    records_free(&elements.storage);
    return found;
}

/* Names the columns by the strings of an array, if there are as many. */
static void name_by_array(Span array, Dialect *dialect) {
    ElementScan elements;
    elements_start(&elements, array);
    if (elements_next(&elements) && elements.storage.members.count == dialect->width)
        dialect_name_columns(dialect, elements.storage.members.values, dialect->width);
    records_free(&elements.storage);
}

static bool same_keys(const char *a, const char *b, const char *end) {
    for (Span key_a, key_b;; a = json_skip_value(a, end), b = json_skip_value(b, end)) {
        a = a ? json_next_member(a, end, &key_a) : NULL;
        b = b ? json_next_member(b, end, &key_b) : NULL;
        if (!a || !b || !span_equal(key_a, key_b))
            return !a && !b;
    }
}

/* The members that open with `opener` are the columns. */
static bool describe_columns(Span object, char opener, size_t width, Dialect *dialect,
                             Fault *fault) {
    const char *end = span_end(object);
    const char *last = object.text;
    Buffer names = {0};
    size_t count = 0;
    bool aligned = true;
    dialect->cursors = NEW(const char *, width);
    Span key;
    for (const char *at; (at = json_next_member(last, end, &key)) && at < end;
         last = json_skip_value(at, end)) {
        if (*at != opener)
            continue;
        padded_add(&names, span_of(count ? "," : "["));
        padded_add(&names, key);
        dialect->cursors[count++] = at;
        aligned &= opener == '[' || same_keys(at, dialect->cursors[0], end);
    }
    padded_add(&names, span_of("]"));
    dialect->form = FORM_JSON_COLUMNS;
    dialect->opener = '[';
    dialect->n_cursors = count;
    dialect_name_columns(dialect, NULL, count);
    name_by_array(buffer_span(&names), dialect);
    buffer_free(&names);
    if (json_skip_space(last, end) != end - 1 || end[-1] != '}' || !dialect->has_header)
        return fault_set(fault, last, 0, ": this is not valid JSON");
    return aligned || fault_set(fault, NULL, 0,
                                ": the JSON object holds no array of records; pick one with jq");
}

/* The values of the object are the records: lone values, or objects. */
static void describe_values(Span object, char opener, Dialect *dialect) {
    dialect->form = FORM_JSON_COLUMNS;
    dialect->opener = opener;
    dialect->n_cursors = 1;
    dialect->cursors = NEW(const char *, 1);
    *dialect->cursors = object.text;
    dialect_name_columns(dialect, NULL, 1);
    if (!opener)
        return;
    Buffer records = {0};
    padded_set_length(&records, 0);
    json_transpose(dialect, span_end(object), &records, SIZE_MAX);
    dialect_add_keys(dialect, buffer_span(&records));
    buffer_free(&records);
    *dialect->cursors = object.text;
}

static bool describe_frame(Span object, size_t members, const ReadOptions *options,
                           Dialect *dialect, Fault *fault) {
    Orientation orientation = orientation_of_frame(object, options);
    if (orientation == MEMBERS_ARE_COLUMNS)
        return describe_columns(object, '{', members, dialect, fault);
    if (orientation == MEMBERS_ARE_EITHER)
        return fault_set(fault, NULL, 0,
                         ": the objects in the JSON could be rows or columns; name the data with "
                         "--columns, or with --successes");
    describe_values(object, '{', dialect);
    return true;
}

/* What stands before the records is valid if it makes an object, once that is closed. */
static bool check_wrapper(Span opening, Fault *fault) {
    Buffer object = {0};
    padded_add(&object, opening);
    padded_add(&object, span_of("0}"));
    bool valid = json_check_value(buffer_span(&object)) != NULL;
    buffer_free(&object);
    return valid || fault_set(fault, opening.text, 0, ": the JSON before the records is not valid");
}

static bool describe(Span head, const ReadOptions *options, const InputShape *shape,
                     const Notation *notation, Dialect *dialect, Fault *fault) {
    const char *end = span_end(head);
    const char *start = dialect->data = json_skip_space(head.text, end);
    const char *stop = json_skip_value(start, end);
    Outline outline = *start == '{' ? outline_object(start, end) : (Outline){.records = start};
    bool followed = stop && text_among(*json_skip_space(stop, end), *start == '{' ? "{" : "[");
    bool objects = outline.members > 0 && outline.objects == outline.members;
    bool lone = stop && json_skip_space(stop, end) == end && !outline.records;
    if (lone && outline.arrays + outline.objects == 0 &&
        orientation_is_series(span_between(start, stop), options, shape)) {
        describe_values(span_between(start, stop), 0, dialect);
        return true;
    }
    if (followed || (!outline.records && !(stop && (outline.arrays > 0 || objects)))) {
        dialect->form = FORM_JSON_LINES;
        return describe_records(end, options, notation, dialect, fault);
    }
    if (!outline.records) {
        if (!lone)
            return fault_set(fault, stop, 0, ": more text follows the JSON object");
        return objects ? describe_frame(span_between(start, stop), outline.objects, options,
                                        dialect, fault)
                       : describe_columns(span_between(start, stop), '[', outline.arrays, dialect,
                                          fault);
    }
    dialect->form = FORM_JSON_ARRAY;
    dialect->wrapped = *start == '{';
    dialect->data = outline.records + 1;
    if ((dialect->wrapped && !check_wrapper(span_between(start, outline.records), fault)) ||
        !describe_records(end, options, notation, dialect, fault))
        return false;
    if (outline.names && !dialect->has_header)
        name_by_array(span_between(outline.names, end), dialect);
    return true;
}

bool dialect_of_json(Span head, const ReadOptions *options, const InputShape *shape,
                     const Notation *notation, Dialect *dialect, Fault *fault) {
    if (options->header_rows > 1 || options->footer_rows > 0)
        return fault_set(fault, NULL, 0,
                         ": --header-rows and --footer-rows are for text tables; leave out JSON "
                         "records with jq");
    if (!describe(head, options, shape, notation, dialect, fault))
        return false;
    return dialect->width > 0 || fault_set(fault, NULL, 0, ": the JSON records are empty");
}
