#include "read/table/json.h"

#include <cJSON.h>

#include "base/memory.h"
#include "base/text.h"
#include "read/bytes/number.h"
#include "read/limits.h"

static const char *skip_string(const char *at, const char *end) {
    for (at++; at < end; at += *at == '\\' ? 2 : 1)
        if (*at == '"')
            return at + 1;
    return NULL;
}

/* Also finds how deep the value nests. */
static const char *measure_value(const char *at, const char *end, size_t *deepest) {
    if (at < end && !text_among(*at, "\"[{")) {
        while (at < end && !text_among(*at, ",]} \t\r\n"))
            at++;
        return at;
    }
    for (size_t depth = 0; at && at < end;) {
        if (*at == '[' || *at == '{')
            depth++;
        else if (*at == ']' || *at == '}')
            depth--;
        *deepest = depth > *deepest ? depth : *deepest;
        at = *at == '"' ? skip_string(at, end) : at + 1;
        if (depth == 0)
            return at;
    }
    return NULL;
}

const char *json_skip_value(const char *at, const char *end) {
    size_t deepest = 0;
    return measure_value(at, end, &deepest);
}

const char *json_next_member(const char *at, const char *end, Span *key) {
    at = json_skip_space(at, end);
    if (at == end || (*at != '{' && *at != ','))
        return NULL;
    const char *start = json_skip_space(at + 1, end);
    if (start == end || *start != '"' || !(at = skip_string(start, end)))
        return NULL;
    *key = span_between(start, at);
    at = json_skip_space(at, end);
    return at < end && *at == ':' ? json_skip_space(at + 1, end) : NULL;
}

static inline void add_member(Members *members, Span key, Span value) {
    if (members->count == members->capacity) {
        members->capacity = members->capacity ? 2 * members->capacity : 16;
        members->keys = memory_resize(members->keys, members->capacity, sizeof(Span));
        members->values = memory_resize(members->values, members->capacity, sizeof(Span));
    }
    members->keys[members->count] = key;
    members->values[members->count++] = value;
}

/* ---- Nearly every record is flat and has no escapes. Its cells can then be pointed at where they
 * lie, at a tenth of the cost of a tree. Each function returns NULL on anything else. */

static inline const char *take_plain_string(const char *at, const char *end, Span *text) {
    const char *start = ++at;
    while (at < end && *at != '"' && *at != '\\' && (unsigned char)*at >= ' ')
        at++;
    *text = span_between(start, at);
    return at < end && *at == '"' ? at + 1 : NULL;
}

/* Python writes NaN and Infinity, which are better judged as cells than refused as syntax. */
static const char *take_word(const char *at, const char *end, Span *value) {
    static const char *const WORDS[] = {"null", "true", "false", "NaN", "Infinity", "-Infinity"};
    double number = 0;
    Span word = span_between(at, json_skip_value(at, end));
    *value = span_equal(word, span_of("null")) ? records_empty_cell() : word;
    for (size_t i = 0; i < LENGTH(WORDS); i++)
        if (span_equal(word, span_of(WORDS[i])))
            return span_end(word);
    return number_parse(word, '.', &number) ? span_end(word) : NULL;
}

static inline const char *take_plain_value(const char *at, const char *end, Span *value) {
    if (at == end || *at == '{' || *at == '[')
        return NULL;
    if (*at == '"')
        return take_plain_string(at, end, value);
    const char *digits = at + (*at == '-');
    const char *stop = digits;
    for (bool point = false; stop < end && (text_is_digit(*stop) || (*stop == '.' && !point));)
        point |= *stop++ == '.';
    *value = span_between(at, stop);
    bool whole = stop > digits && text_is_digit(stop[-1]) && *stop != 'e' && *stop != 'E';
    return whole ? stop : take_word(at, end, value);
}

static inline const char *take_plain_key(const char *at, const char *end, Span *key) {
    if (at == end || *at != '"' || !(at = take_plain_string(at, end, key)))
        return NULL;
    at = json_skip_space(at, end);
    return at < end && *at == ':' ? json_skip_space(at + 1, end) : NULL;
}

static const char *take_flat_element(const char *at, const char *end, Members *members) {
    Span key = records_empty_cell();
    Span value = key;
    char opener = members->opener;
    do {
        if (opener)
            at = json_skip_space(at + 1, end);
        if (opener == '{' && !(at = take_plain_key(at, end, &key)))
            return NULL;
        if (!(at = take_plain_value(at, end, &value)))
            return NULL;
        add_member(members, key, value);
        if (!opener)
            return at;
        at = json_skip_space(at, end);
    } while (at < end && *at == ',');
    return at < end && *at == (opener == '{' ? '}' : ']') ? at + 1 : NULL;
}

/* ---- Everything else goes through cJSON. */

/* cJSON keeps no spelling of a number, and a long identifier needs it, so the text is walked
 * beside the tree. Returns the end of the value at `at`. */
static const char *add_item(JsonCursor *cursor, const cJSON *item, const char *at,
                            Members *members) {
    const char *stop = json_skip_value(at, cursor->end);
    Span key = records_empty_cell();
    Span value = cJSON_IsNull(item) ? key : span_between(at, stop);
    if (item->string)
        key = padded_add(cursor->decoded, span_of(item->string));
    if (cJSON_IsString(item))
        value = padded_add(cursor->decoded, span_of(item->valuestring));
    add_member(members, key, value);
    return stop;
}

static bool add_items(JsonCursor *cursor, const cJSON *element, Members *members) {
    const char *at = cursor->at;
    if (!members->opener)
        return add_item(cursor, element, at, members) != NULL;
    for (const cJSON *item = element->child; item; item = item->next) {
        Span key;
        at = members->opener == '{'
                 ? json_next_member(at, cursor->end, &key)
                 : json_skip_space(json_skip_space(at, cursor->end) + 1, cursor->end);
        if (!at || !json_skip_value(at, cursor->end))
            return false; /* cJSON takes any control character for a space */
        at = add_item(cursor, item, at, members);
    }
    return true;
}

static const char *read_tree(JsonCursor *cursor, Members *members) {
    size_t depth = 0;
    const char *end = measure_value(cursor->at, cursor->end, &depth);
    if (depth > MAX_JSON_DEPTH)
        return "the JSON is nested past the limit of 100 levels";
    if (!end)
        return "the JSON is truncated, or a quote or bracket opens here and is not closed";
    const char *stop = cursor->at;
    cJSON *element =
        cJSON_ParseWithLengthOpts(cursor->at, (size_t)(end - cursor->at), &stop, false);
    bool valid = element && stop == end && (unsigned char)*cursor->at > ' ' &&
                 *cursor->at != '\xef' && add_items(cursor, element, members);
    cJSON_Delete(element);
    cursor->at = stop;
    return valid ? NULL : "this is not valid JSON";
}

const char *json_read_element(JsonCursor *cursor, Members *members) {
    members->opener = (char)(*cursor->at == '{' || *cursor->at == '[' ? *cursor->at : 0);
    members->count = 0;
    const char *end = take_flat_element(cursor->at, cursor->end, members);
    if (end) {
        cursor->at = end;
        return NULL;
    }
    members->count = 0;
    return read_tree(cursor, members);
}
