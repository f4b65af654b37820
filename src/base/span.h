/* A run of bytes that something else owns. No NUL follows it. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

typedef struct {
    const char *text;
    size_t length;
} Span;

static inline Span span_of(const char *text) {
    return (Span){text, strlen(text)};
}

static inline Span span_between(const char *start, const char *end) {
    return (Span){start, (size_t)(end - start)};
}

static inline const char *span_end(Span span) {
    return span.text + span.length;
}

static inline bool span_equal(Span a, Span b) {
    return a.length == b.length && memcmp(a.text, b.text, a.length) == 0;
}
