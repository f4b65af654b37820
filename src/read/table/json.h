/* JSON an element at a time, so that memory does not grow with the file. Text must be padded. */
#pragma once

#include "read/table/dialect.h"

typedef struct {
    const char *at, *end;
    Buffer *decoded; /* with room for the whole text */
} JsonCursor;

static inline const char *json_skip_space(const char *at, const char *end) {
    while (at < end && (*at == ' ' || *at == '\n' || *at == '\r' || *at == '\t'))
        at++;
    return at;
}

/* The end of the value at `at`, by its quotes and brackets alone, or NULL if it is cut off. */
const char *json_skip_value(const char *at, const char *end);

/* Reads one element. Its numbers and nested values keep their spelling, its strings are decoded,
 * and null is empty. On failure the cursor is where the JSON went wrong, and the result says how;
 * on success it is NULL. */
const char *json_read_element(JsonCursor *cursor, JsonMembers *members);

/* Whether a cell that json_read_element() made was a string. */
static inline bool json_was_string(Span cell) {
    return *span_end(cell) == '"';
}

/* The end of the value that opens `text`, or NULL if it is not valid. */
const char *json_check_value(Span text);

/* Steps from the start of an object, or from the end of a value in it, to its next value. Returns
 * NULL if there is none. The key keeps its quotes. */
const char *json_next_member(const char *at, const char *end, Span *key);

/* ---- Records. */

/* The length of the whole records that open `text`. Sets `closed` if their array ends there. */
size_t json_whole_records(Span text, Form form, bool *closed);

/* Whether the value is an array of objects or arrays. */
bool json_holds_records(const char *value, const char *end);

/* Checks what follows the array of records. Returns what is wrong, or NULL. */
const char *json_check_tail(Span tail, const Dialect *dialect);

/* Turns the next values of FORM_JSON_COLUMNS into about `size` bytes of records, a line each.
 * Returns what is wrong, or NULL. Appends nothing at the end. */
const char *json_transpose(Dialect *dialect, const char *end, Buffer *lines, size_t size);

/* Fills a batch. */
void json_split(Records *records, const Dialect *dialect, const Notation *notation);
