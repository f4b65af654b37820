#include "write/cell.h"

#include <cJSON.h>
#include <math.h>
#include <stdio.h>

#include "base/memory.h"
#include "base/text.h"
#include "base/utf8.h"
#include "write/number.h"

const char *const FORMAT_NAMES[N_FORMATS] = {
    [FORMAT_TEXT] = "text", [FORMAT_JSON] = "json", [FORMAT_CSV] = "csv", [FORMAT_TSV] = "tsv"};

void cell_none(Buffer *out, Format format) {
    if (format == FORMAT_TEXT)
        buffer_add_byte(out, '-');
    else if (format == FORMAT_JSON)
        buffer_add_text(out, "null");
}

/* Controls, line and paragraph separators, and the marks that reorder a line. */
static bool acts_on_terminal(uint32_t code) {
    return code < ' ' || (code >= 0x7F && code < 0xA0) || (code >= 0x2028 && code <= 0x202E) ||
           (code >= 0x2066 && code <= 0x2069);
}

static void add_escape(Buffer *out, uint32_t code, unsigned char first_byte) {
    char escape[sizeof "\\uffffffff"];
    if (code == '\t' || code == '\n' || code == '\r')
        snprintf(escape, sizeof escape, "\\%c", code == '\t' ? 't' : code == '\n' ? 'n' : 'r');
    else if (code < 0x80 || code == UTF8_INVALID)
        snprintf(escape, sizeof escape, "\\x%02x", first_byte);
    else
        snprintf(escape, sizeof escape, "\\u%04x", code);
    buffer_add_text(out, escape);
}

static void add_visible(Buffer *out, Span text, char space) {
    while (text.length > 0) {
        const char *start = text.text;
        uint32_t code = utf8_take(&text);
        if (code == UTF8_INVALID || acts_on_terminal(code))
            add_escape(out, code, (unsigned char)*start);
        else if (code == ' ')
            buffer_add_byte(out, space);
        else
            buffer_add(out, span_between(start, text.text));
    }
}

void cell_escape(Buffer *out, Span text) {
    add_visible(out, text, ' ');
}

static void add_json_string(Buffer *out, Span text) {
    Buffer valid = {0};
    while (text.length > 0) {
        const char *start = text.text;
        uint32_t code = utf8_take(&text);
        bool carried = code != UTF8_INVALID && code != 0;
        buffer_add(&valid, carried ? span_between(start, text.text) : span_of(UTF8_REPLACEMENT));
    }
    cJSON string = {.type = cJSON_String, .valuestring = buffer_string(&valid)};
    char *printed = memory_checked(cJSON_PrintUnformatted(&string));
    buffer_add_text(out, printed);
    cJSON_free(printed);
    buffer_free(&valid);
}

static bool holds_any(Span text, const char *bytes) {
    for (; *bytes; bytes++)
        if (memchr(text.text, *bytes, text.length))
            return true;
    return false;
}

/* In TSV a quote matters only where it opens a cell. */
static void add_delimited(Buffer *out, Format format, Span text) {
    bool quoted =
        text.text[0] == '"' || holds_any(text, format == FORMAT_CSV ? ",\"\r\n" : "\t\r\n");
    buffer_repeat(out, '"', quoted);
    buffer_repeat(out, '\'', format == FORMAT_CSV && text_is_formula(text));
    for (size_t i = 0; i < text.length; i++) {
        if (quoted && text.text[i] == '"')
            buffer_add_byte(out, '"');
        buffer_add_byte(out, text.text[i]);
    }
    buffer_repeat(out, '"', quoted);
}

/* Most cells need care in no format. Copies the text, and keeps the copy if it is one of them. */
static bool add_if_plain(Buffer *out, Span text, bool quoted) {
    char *end = buffer_room(out, text.length + 2);
    bool plain = true;
    *end = '"';
    end += quoted;
    for (size_t i = 0; i < text.length; i++) {
        unsigned char byte = (unsigned char)(end[i] = text.text[i]);
        plain &= byte >= '-' && byte <= 'z' && byte != '\\';
    }
    end[text.length] = '"';
    if (!plain || text_is_formula(text))
        return false;
    buffer_commit(out, end + text.length + quoted);
    return true;
}

void cell_text(Buffer *out, Format format, Span text) {
    if (text.length > 0 && add_if_plain(out, text, format == FORMAT_JSON))
        return;
    if (format == FORMAT_JSON)
        add_json_string(out, text);
    else if (text.length == 0)
        cell_none(out, format);
    else if (format == FORMAT_TEXT)
        add_visible(out, text, '_');
    else
        add_delimited(out, format, text);
}

void cell_number(Buffer *out, Format format, double value, double scale) {
    char *end = buffer_room(out, NUMBER_ROOM);
    if (isnan(value) || (isinf(value) && format == FORMAT_JSON))
        cell_none(out, format);
    else if (format != FORMAT_TEXT || (scale == CELL_AS_READ && value == floor(value)))
        buffer_commit(out, number_exact(end, value));
    else if (scale == CELL_AS_READ)
        buffer_commit(out, end + snprintf(end, NUMBER_ROOM, "%.12g", value));
    else
        buffer_commit(out, number_rounded(end, value, scale));
}
