/* Bytes that grow. {0} is empty. */
#pragma once

#include "base/span.h"

/* This many bytes past the end may be read, so that text can be loaded a word or vector at once. */
enum { BUFFER_PADDING = 64 };

typedef struct {
    char *text;
    size_t length, capacity;
} Buffer;

/* Makes room for `more` bytes, so that adding them moves nothing. Returns where they go. */
char *buffer_reserve(Buffer *buffer, size_t more);

/* Sets the length, and zeroes the padding. */
void buffer_set_length(Buffer *buffer, size_t length);

/* Returns the copy. */
Span buffer_append(Buffer *buffer, Span bytes);

void buffer_free(Buffer *buffer);

static inline Span buffer_from(const Buffer *buffer, size_t start) {
    return (Span){buffer->text + start, buffer->length - start};
}
