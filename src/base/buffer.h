/* Bytes that grow at the end. {0} is empty. */
#pragma once

#include "base/error.h"
#include "base/span.h"

typedef struct {
    char *bytes;
    size_t length, capacity;
} Buffer;

void buffer_grow(Buffer *buffer, size_t more);
void buffer_free(Buffer *buffer);

/* Appends as printf does. It is too slow for every row. */
PRINTF_LIKE(2) void buffer_format(Buffer *buffer, const char *format, ...);

/* The end of the buffer, with room for `more` bytes. Write there, then call buffer_commit(). */
static inline char *buffer_room(Buffer *buffer, size_t more) {
    if (buffer->capacity - buffer->length <= more)
        buffer_grow(buffer, more);
    return buffer->bytes + buffer->length;
}

static inline void buffer_commit(Buffer *buffer, const char *end) {
    buffer->length = (size_t)(end - buffer->bytes);
}

static inline void buffer_add(Buffer *buffer, Span text) {
    memcpy(buffer_room(buffer, text.length), text.text, text.length);
    buffer->length += text.length;
}

static inline void buffer_add_text(Buffer *buffer, const char *text) {
    buffer_add(buffer, span_of(text));
}

static inline void buffer_add_byte(Buffer *buffer, char byte) {
    *buffer_room(buffer, 1) = byte;
    buffer->length++;
}

static inline void buffer_repeat(Buffer *buffer, char byte, size_t count) {
    memset(buffer_room(buffer, count), byte, count);
    buffer->length += count;
}

/* Adds `separator` first, unless the buffer is empty. */
static inline void buffer_add_item(Buffer *buffer, const char *separator, const char *item) {
    buffer_add_text(buffer, buffer->length > 0 ? separator : "");
    buffer_add_text(buffer, item);
}

/* Both are good until the buffer next changes. */
static inline Span buffer_span(const Buffer *buffer) {
    return (Span){buffer->bytes ? buffer->bytes : "", buffer->length};
}

static inline char *buffer_string(Buffer *buffer) {
    *buffer_room(buffer, 1) = '\0';
    return buffer->bytes;
}
