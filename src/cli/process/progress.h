/* A line on stderr that says what is going on. It appears only on a terminal, once the work has
 * taken a second, and is gone when it ends. */
#pragma once

#include "base/error.h"
#include "base/span.h"

void progress_start(void);
void progress_stop(void);

/* Sets what the line says. Any thread may call it. */
PRINTF_LIKE(1) void progress_note(const char *format, ...);

/* For ReadOptions.progress, with a verb such as "reading" as the context. */
void progress_note_bytes(void *context, size_t done, size_t total);

/* Results that may be bound for the same screen end the progress line for good. */
void progress_yield_to_output(void);

/* Writes to stderr, clear of the progress line. */
void progress_print_above(Span text);

/* Safe in a signal handler. */
void progress_erase(void);
