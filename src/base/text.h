/* Small questions about runs of bytes, answered the same in every locale. */
#pragma once

#include "base/span.h"

static inline bool text_is_digit(char byte) {
    return (unsigned char)(byte - '0') < 10;
}

static inline bool text_is_letter(char byte) {
    return (unsigned char)((byte | ' ') - 'a') < 26;
}

static inline bool text_is_blank(char byte) {
    return byte == ' ' || byte == '\t';
}

static inline bool text_is_line_end(char byte) {
    return byte == '\n' || byte == '\r';
}

static inline bool text_has(Span text, char byte) {
    return memchr(text.text, byte, text.length) != NULL;
}

/* Whether `byte` is one of `set`. */
static inline bool text_among(char byte, const char *set) {
    for (; *set; set++)
        if (*set == byte)
            return true;
    return false;
}

/* Whether a spreadsheet would run the text, which is not empty. In CSV an apostrophe guards it. */
static inline bool text_is_formula(Span text) {
    char first = text.text[0];
    return first == '=' || first == '@' ||
           ((first == '+' || first == '-') &&
            (text_has(text, '(') || text_has(text, '|') || text_has(text, '!')));
}

/* Without that apostrophe. */
Span text_unguarded(Span text);

char text_lower(char byte);

/* Whether it is one or more digits, and nothing else. */
bool text_is_digits(Span text);

/* Without the spaces around it, no-break spaces included. */
Span text_trim(Span text);

/* Whether `text` is `word`, or one of the words that single spaces separate, in either case. */
bool text_is(Span text, const char *word);
bool text_is_any(Span text, const char *words);

/* Takes the next item, trimmed, off a list with commas. Returns false when none is left. */
bool text_next_item(const char **list, Span *item);

/* A line ends with LF, CR LF or CR. Counting reads one byte past `text`. */
size_t text_count_lines(Span text);

/* The start of the line after the one at `at`, or `end`. */
const char *text_next_line(const char *at, const char *end);

char *text_copy(Span text);

/* As much of a user's text as a message should quote. */
typedef struct {
    char text[64];
} Excerpt;
Excerpt text_excerpt(Span text);

/* 12 for 12.0, as a data frame writes whole numbers once one is missing; else the text. */
Span text_without_zero_fraction(Span text);
