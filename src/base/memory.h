/* Allocation that never returns NULL. Everything here is released with free(). */
#pragma once

#include <stdarg.h>
#include <stddef.h>

#include "base/error.h"

/* `handler` must end the process. Without one, running out of memory aborts. */
void memory_on_exhaustion(void (*handler)(void));

/* Passes on what a library allocated, or calls the handler if that is NULL. */
__attribute__((returns_nonnull)) void *memory_checked(void *allocation);

void *memory_zeroed(size_t count, size_t size);
void *memory_resize(void *array, size_t count, size_t size);
void *memory_copy(const void *array, size_t count, size_t size);

/* Aligned to a cache line, and so to any vector. Not zeroed. */
void *memory_aligned(size_t count, size_t size);

char *memory_string(const char *text);
PRINTF_LIKE(1) char *memory_format(const char *format, ...);
VPRINTF_LIKE(1) char *memory_vformat(const char *format, va_list arguments);

#define NEW(type, count) ((type *)memory_zeroed(count, sizeof(type)))
#define LENGTH(array) (sizeof(array) / sizeof *(array))
