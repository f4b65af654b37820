#include "base/memory.h"

#include <cJSON.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CACHE_LINE = 64, SMALL_BYTES = 1024 };

static void (*exhaustion_handler)(void) = abort;

static void *allocate(size_t size) {
    return memory_resize(NULL, size, 1);
}

/* cJSON would otherwise report a lack of memory as malformed text. */
void memory_on_exhaustion(void (*handler)(void)) {
    exhaustion_handler = handler;
    cJSON_InitHooks(&(cJSON_Hooks){allocate, free});
}

void *memory_checked(void *allocation) {
    if (!allocation) {
        exhaustion_handler();
        abort();
    }
    return allocation;
}

/* A count of 0 gets room for one, so that an empty array can grow by doubling. */
static size_t bytes_for(size_t count, size_t size) {
    size_t bytes = 0;
    if (__builtin_mul_overflow(count ? count : 1, size, &bytes))
        memory_checked(NULL);
    return bytes;
}

void *memory_resize(void *array, size_t count, size_t size) {
    return memory_checked(realloc(array, bytes_for(count, size)));
}

/* calloc() pays where it gets fresh pages, but glibc's passes over the thread's own free blocks. */
void *memory_zeroed(size_t count, size_t size) {
    size_t bytes = bytes_for(count, size);
    if (bytes > SMALL_BYTES)
        return memory_checked(calloc(1, bytes));
    void *volatile block = memory_checked(malloc(bytes)); /* or the compiler calls calloc() */
    return memset(block, 0, bytes);
}

void *memory_copy(const void *array, size_t count, size_t size) {
    void *copy = memory_resize(NULL, count, size);
    return count ? memcpy(copy, array, count * size) : copy;
}

void *memory_aligned(size_t count, size_t size) {
    void *array = NULL;
    if (count == 0)
        return allocate(size);
    bool failed = posix_memalign(&array, CACHE_LINE, bytes_for(count, size)) != 0;
    return memory_checked(failed ? NULL : array);
}

char *memory_string(const char *text) {
    return memory_checked(strdup(text));
}

char *memory_vformat(const char *format, va_list arguments) {
    char *text = NULL;
    return memory_checked(vasprintf(&text, format, arguments) < 0 ? NULL : text);
}

char *memory_format(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = memory_vformat(format, arguments);
    va_end(arguments);
    return text;
}
