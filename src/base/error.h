/* Errors that a user can cause. A fallible function returns false and fills an Error. */
#pragma once

#include <stdbool.h>

#define MUST_USE __attribute__((warn_unused_result))
#define PRINTF_LIKE(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))
#define VPRINTF_LIKE(format_at) __attribute__((format(printf, format_at, 0)))

enum { ERROR_LENGTH = 640 };

typedef struct {
    bool usage; /* the command line is wrong, whatever the data holds */
    char message[ERROR_LENGTH];
} Error;

/* Both return false, so that `return error_set(...)` reports and fails at once. */
PRINTF_LIKE(2) bool error_set(Error *error, const char *format, ...);
PRINTF_LIKE(2) bool error_usage(Error *error, const char *format, ...);
