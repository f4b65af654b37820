/* Buffers with zeros after their end, so that text can be loaded a word or a vector at a time. */
#pragma once

#include "base/buffer.h"

enum { PADDING = 64 };

/* Makes room for `more` bytes, so that adding them moves nothing. Returns where they go. */
static inline char *padded_room(Buffer *buffer, size_t more) {
    return buffer_room(buffer, more + PADDING);
}

static inline void padded_set_length(Buffer *buffer, size_t length) {
    buffer->length = length;
    memset(padded_room(buffer, 0), 0, PADDING);
}

/* Returns the copy. */
static inline Span padded_add(Buffer *buffer, Span text) {
    char *copy = memcpy(padded_room(buffer, text.length), text.text, text.length);
    padded_set_length(buffer, buffer->length + text.length);
    return (Span){copy, text.length};
}

static inline Span padded_from(const Buffer *buffer, size_t start) {
    return (Span){buffer->bytes + start, buffer->length - start};
}
