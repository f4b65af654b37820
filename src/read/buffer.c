#include "read/buffer.h"

#include <stdlib.h>

#include "base/memory.h"

char *buffer_reserve(Buffer *buffer, size_t more) {
    size_t needed = buffer->length + more;
    if (!buffer->text || needed > buffer->capacity) {
        buffer->capacity = needed > 2 * buffer->capacity ? needed : 2 * buffer->capacity;
        buffer->text = memory_resize(buffer->text, buffer->capacity + BUFFER_PADDING, 1);
    }
    return buffer->text + buffer->length;
}

void buffer_set_length(Buffer *buffer, size_t length) {
    buffer_reserve(buffer, 0);
    buffer->length = length;
    memset(buffer->text + length, 0, BUFFER_PADDING);
}

Span buffer_append(Buffer *buffer, Span bytes) {
    char *copy = memcpy(buffer_reserve(buffer, bytes.length), bytes.text, bytes.length);
    buffer_set_length(buffer, buffer->length + bytes.length);
    return (Span){copy, bytes.length};
}

void buffer_free(Buffer *buffer) {
    free(buffer->text);
    *buffer = (Buffer){0};
}
