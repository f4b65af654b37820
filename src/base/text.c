#include "base/text.h"

#include "base/memory.h"
#include "base/utf8.h"

char text_lower(char byte) {
    return (char)(byte >= 'A' && byte <= 'Z' ? byte - 'A' + 'a' : byte);
}

bool text_is_digits(Span text) {
    for (size_t i = 0; i < text.length; i++)
        if (!text_is_digit(text.text[i]))
            return false;
    return text.length > 0;
}

static bool is_space(char byte) {
    return text_is_blank(byte) || text_is_line_end(byte);
}

static bool is_no_break_space(const char *at) {
    return at[0] == '\xc2' && at[1] == '\xa0';
}

Span text_trim(Span text) {
    const char *start = text.text;
    const char *end = span_end(text);
    while (start < end && (is_space(*start) || (end - start > 1 && is_no_break_space(start))))
        start += is_space(*start) ? 1 : 2;
    while (start < end && (is_space(end[-1]) || (end - start > 1 && is_no_break_space(end - 2))))
        end -= is_space(end[-1]) ? 1 : 2;
    return span_between(start, end);
}

Span text_unguarded(Span text) {
    if (text.length < 2 || *text.text != '\'')
        return text;
    Span rest = span_between(text.text + 1, span_end(text));
    return text_is_formula(rest) ? rest : text;
}

static bool same_letters(Span a, Span b) {
    if (a.length != b.length)
        return false;
    for (size_t i = 0; i < a.length; i++)
        if (text_lower(a.text[i]) != text_lower(b.text[i]))
            return false;
    return true;
}

bool text_is(Span text, const char *word) {
    return same_letters(text, span_of(word));
}

bool text_is_any(Span text, const char *words) {
    for (const char *end = words; *end; words = end + 1) {
        for (end = words; *end && *end != ' ';)
            end++;
        if (same_letters(text, span_between(words, end)))
            return true;
    }
    return false;
}

bool text_next_item(const char **list, Span *item) {
    if (!*list)
        return false;
    const char *end = *list + strcspn(*list, ",");
    *item = text_trim(span_between(*list, end));
    *list = *end ? end + 1 : NULL;
    return true;
}

size_t text_count_lines(Span text) {
    enum { RUN = 240 }; /* a count that fits a byte keeps the vectors wide */
    size_t lines = 0;
    for (size_t start = 0; start < text.length; start += RUN) {
        const char *run = text.text + start;
        size_t length = text.length - start < RUN ? text.length - start : RUN;
        unsigned char count = 0;
#pragma omp simd reduction(+ : count)
        for (size_t i = 0; i < length; i++)
            count += (unsigned char)((run[i] == '\n') | ((run[i] == '\r') & (run[i + 1] != '\n')));
        lines += count;
    }
    return lines;
}

const char *text_next_line(const char *at, const char *end) {
    while (at < end && !text_is_line_end(*at))
        at++;
    if (end - at > 1 && at[0] == '\r' && at[1] == '\n')
        at++;
    return at < end ? at + 1 : end;
}

char *text_copy(Span text) {
    return memcpy(NEW(char, text.length + 1), text.text, text.length);
}

Excerpt text_excerpt(Span text) {
    static const char ELLIPSIS[] = "...";
    Excerpt excerpt = {{0}};
    size_t length = text.length;
    if (length >= sizeof excerpt.text) {
        length = sizeof excerpt.text - sizeof ELLIPSIS;
        while (length > 0 && utf8_is_continuation(text.text[length]))
            length--;
        memcpy(excerpt.text + length, ELLIPSIS, sizeof ELLIPSIS);
    }
    for (size_t i = 0; i < length; i++)
        excerpt.text[i] = (char)(text.text[i] ? text.text[i] : '?');
    return excerpt;
}

Span text_without_zero_fraction(Span text) {
    size_t sign = text.length > 0 && text_among(text.text[0], "+-");
    size_t end = sign;
    while (end < text.length && text_is_digit(text.text[end]))
        end++;
    bool whole = end > sign && end + 2 == text.length && memcmp(text.text + end, ".0", 2) == 0;
    return whole ? (Span){text.text, end} : text;
}
