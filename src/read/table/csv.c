#include "read/table/csv.h"

#include "base/text.h"
#include "read/bytes/scan.h"

static bool ends_cell(char byte, char delimiter) {
    return byte == delimiter || text_is_line_end(byte) || (delimiter == CSV_SPACES && byte == '\t');
}

static bool is_padding(char byte, char delimiter) {
    return text_is_blank(byte) && !ends_cell(byte, delimiter);
}

static const char *skip_padding(const char *at, char delimiter) {
    while (is_padding(*at, delimiter))
        at++;
    return at;
}

static const char *skip_spaces(const char *at, char delimiter) {
    while (delimiter == CSV_SPACES && text_is_blank(*at))
        at++;
    return at;
}

/* The first quote from `at` that is not doubled, or NULL. */
static const char *closing_quote(const char *at, const char *end) {
    while ((at = memchr(at, '"', (size_t)(end - at))) && at[1] == '"')
        at += 2;
    return at;
}

static Span undouble_quotes(Span text, Buffer *decoded) {
    if (!text_has(text, '"'))
        return text;
    char *start = padded_room(decoded, text.length);
    char *out = start;
    for (const char *at = text.text; at < span_end(text); at += *at == '"' ? 2 : 1)
        *out++ = *at;
    padded_set_length(decoded, decoded->length + (size_t)(out - start));
    return span_between(start, out);
}

/* Leaves the cursor on the byte that ends the cell. Text after a closing quote makes the quotes
 * ordinary bytes, unless they span lines: then one was left open and has swallowed records. */
static bool read_cell(CsvCursor *cursor, Span *cell) {
    const char *start = cursor->at;
    const char *at = skip_padding(start, cursor->syntax.delimiter);
    if (*at == '"' && cursor->syntax.quotes != QUOTES_NO) {
        const char *close = closing_quote(at + 1, cursor->end);
        if (!close)
            return false;
        Span quoted = span_between(at + 1, close);
        at = skip_padding(close + 1, cursor->syntax.delimiter);
        if (ends_cell(*at, cursor->syntax.delimiter)) {
            *cell = undouble_quotes(quoted, cursor->decoded);
            cursor->at = at;
            return true;
        }
        if (text_count_lines(quoted) > 0)
            return false;
    }
    while (!ends_cell(*at, cursor->syntax.delimiter))
        at++;
    *cell = span_between(start, at);
    cursor->at = at;
    return true;
}

CsvRecord csv_read_record(CsvCursor *cursor, Span *cells, size_t capacity) {
    CsvRecord record = {0};
    const char *start = cursor->at;
    cursor->at = skip_spaces(start, cursor->syntax.delimiter);
    for (;; cursor->at += cursor->syntax.delimiter != CSV_SPACES) {
        Span cell;
        if (!read_cell(cursor, &cell)) {
            record.open_quote = cursor->at;
            return record;
        }
        if (record.count++ < capacity)
            cells[record.count - 1] = cell;
        if (text_trim(cell).length > 0) {
            record.filled++;
            record.used = record.count;
        }
        cursor->at = skip_spaces(cursor->at, cursor->syntax.delimiter);
        if (text_is_line_end(*cursor->at))
            break;
    }
    /* A lone "" is how a one-column file writes a missing value. */
    record.blank = record.filled == 0 && (record.count > 1 || *start != '"');
    cursor->at = text_next_line(cursor->at, cursor->end);
    return record;
}

static bool opens_cell(const char *quote, const char *start, char delimiter) {
    while (quote > start && is_padding(quote[-1], delimiter))
        quote--;
    return quote == start || ends_cell(quote[-1], delimiter);
}

/* A CR at the very end may yet be followed by its LF. */
static bool ends_line(const char *at, const char *end) {
    return *at == '\n' || (*at == '\r' && at + 1 < end && at[1] != '\n');
}

size_t csv_whole_records(Span text, CsvSyntax syntax) {
    const char *end = span_end(text);
    size_t length = text.length;
    if (syntax.quotes == QUOTES_NO || !text_has(text, '"')) {
        while (length > 0 && !ends_line(text.text + length - 1, end))
            length--;
        return length;
    }
    length = 0;
    bool quoted = false;
    const char *after_quote = NULL;
    Scanner scanner = scan_start(text, span_of("\"\r\n"));
    for (const char *at; (at = scan_next(&scanner));) {
        if (*at != '"') {
            if (!quoted && ends_line(at, end))
                length = (size_t)(at + 1 - text.text);
        } else if (quoted) {
            quoted = false;
            after_quote = at + 1;
        } else {
            quoted = at == after_quote || opens_cell(at, text.text, syntax.delimiter);
        }
    }
    return length;
}

Span csv_without_footer(Span text, char delimiter, size_t count) {
    const char *at = span_end(text);
    for (; count > 0; count--) {
        while (at > text.text && (ends_cell(at[-1], delimiter) || text_is_blank(at[-1])))
            at--;
        while (at > text.text && !text_is_line_end(at[-1]))
            at--;
    }
    return span_between(text.text, at);
}
