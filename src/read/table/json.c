#include "read/table/json.h"

#include <cJSON.h>

#include "base/memory.h"
#include "base/text.h"
#include "read/bytes/decimal.h"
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

static inline void add_member(JsonMembers *members, Span key, Span value) {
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
    return decimal_parse(word, '.', &number) ? span_end(word) : NULL;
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

static const char *take_flat_element(const char *at, const char *end, JsonMembers *members) {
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

/* ---- Everything else takes the same words and numbers, and has cJSON decode its strings. Each
 * function returns the end of what it read, or NULL. With no place for a value, it only checks. */

static const char NOT_JSON[] = "this is not valid JSON";

typedef struct {
    JsonCursor *cursor; /* which is left at what is wrong */
    const char *problem;
} Descent;

static const char *refuse(Descent *descent, const char *at, const char *problem) {
    descent->cursor->at = at;
    descent->problem = problem;
    return NULL;
}

/* cJSON would end the string at a NUL, and takes a malformed \u for one. */
static const char *check_escapes(Descent *descent, Span string, bool decoding) {
    for (const char *at = string.text; at < span_end(string); at += *at == '\\' ? 2 : 1) {
        if (*at != '\\' || text_among(at[1], "\"\\/bfnrt"))
            continue;
        if (at[1] != 'u' || strspn(at + 2, "0123456789abcdefABCDEF") < strlen("0000"))
            return refuse(descent, at,
                          "this is not valid JSON, as a backslash in a string must be doubled");
        if (decoding && memcmp(at + 2, "0000", strlen("0000")) == 0)
            return refuse(descent, at, "a JSON string holds \\u0000, which no cell may; remove it");
    }
    return span_end(string);
}

static const char *read_string(Descent *descent, const char *at, Span *text) {
    JsonCursor *cursor = descent->cursor;
    const char *stop = at < cursor->end && *at == '"' ? skip_string(at, cursor->end) : NULL;
    if (!stop)
        return refuse(descent, at, NOT_JSON);
    if (!check_escapes(descent, span_between(at, stop), text != NULL))
        return NULL;
    if (!text || take_plain_string(at, stop, text))
        return stop;
    cJSON *string = cJSON_ParseWithLength(at, (size_t)(stop - at));
    if (!string)
        return refuse(descent, at, NOT_JSON);
    *text = padded_add(cursor->decoded, span_of(string->valuestring));
    padded_add(cursor->decoded, span_of("\""));
    cJSON_Delete(string);
    return stop;
}

static const char *read_members(Descent *descent, const char *at, JsonMembers *members);

/* NOLINTNEXTLINE(misc-no-recursion): the depth has been measured */
static const char *read_value(Descent *descent, const char *at, Span *value) {
    Span spelling = {0};
    const char *stop = NULL;
    if (*at == '"')
        return read_string(descent, at, value);
    if (*at != '{' && *at != '[') {
        stop = take_word(at, descent->cursor->end, value ? value : &spelling);
        return stop ? stop : refuse(descent, at, NOT_JSON);
    }
    stop = read_members(descent, at, NULL);
    if (stop && value)
        *value = span_between(at, stop);
    return stop;
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static const char *read_members(Descent *descent, const char *at, JsonMembers *members) {
    const char *end = descent->cursor->end;
    const char closer = *at == '{' ? '}' : ']';
    if (*json_skip_space(at + 1, end) == closer)
        return json_skip_space(at + 1, end) + 1;
    do {
        Span key = records_empty_cell();
        Span value = key;
        at = json_skip_space(at + 1, end);
        if (closer == '}') {
            if (!(at = read_string(descent, at, members ? &key : NULL)))
                return NULL;
            at = json_skip_space(at, end);
            if (*at != ':')
                return refuse(descent, at, NOT_JSON);
            at = json_skip_space(at + 1, end);
        }
        if (!(at = read_value(descent, at, members ? &value : NULL)))
            return NULL;
        if (members)
            add_member(members, key, value);
        at = json_skip_space(at, end);
    } while (*at == ',');
    return *at == closer ? at + 1 : refuse(descent, at, NOT_JSON);
}

static const char *read_any(JsonCursor *cursor, JsonMembers *members) {
    size_t depth = 0;
    const char *end = measure_value(cursor->at, cursor->end, &depth);
    if (depth > MAX_JSON_DEPTH)
        return "the JSON is nested past the limit of 100 levels";
    if (!end)
        return "the JSON is truncated, or a quote or bracket opens here and is not closed";
    Descent descent = {cursor, NULL};
    Span value = records_empty_cell();
    end = members && members->opener ? read_members(&descent, cursor->at, members)
                                     : read_value(&descent, cursor->at, members ? &value : NULL);
    if (end && members && !members->opener)
        add_member(members, records_empty_cell(), value);
    cursor->at = end ? end : cursor->at;
    return descent.problem;
}

const char *json_check_value(Span text) {
    JsonCursor cursor = {text.text, span_end(text), &(Buffer){0}};
    return read_any(&cursor, NULL) ? NULL : cursor.at;
}

const char *json_read_element(JsonCursor *cursor, JsonMembers *members) {
    members->opener = (char)(*cursor->at == '{' || *cursor->at == '[' ? *cursor->at : 0);
    members->count = 0;
    const char *end = take_flat_element(cursor->at, cursor->end, members);
    if (end) {
        cursor->at = end;
        return NULL;
    }
    members->count = 0;
    return read_any(cursor, members);
}
