#include "base/buffer.h"

#include <stdlib.h>

#include "base/memory.h"

enum { LEAST_CAPACITY = 64 };

void buffer_grow(Buffer *buffer, size_t more) {
    buffer->capacity = buffer->length + buffer->length / 2 + more + LEAST_CAPACITY;
    buffer->bytes = memory_resize(buffer->bytes, buffer->capacity, 1);
}

void buffer_format(Buffer *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = memory_vformat(format, arguments);
    va_end(arguments);
    buffer_add_text(buffer, text);
    free(text);
}

void buffer_free(Buffer *buffer) {
    free(buffer->bytes);
    *buffer = (Buffer){0};
}
