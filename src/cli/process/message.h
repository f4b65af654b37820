/* Lines on stderr. Whatever in them could act on a terminal is shown escaped. */
#pragma once

#include "base/error.h"
#include "cli/process/status.h"

#define MESSAGE_NOT_UTF8 "is not UTF-8, which JSON needs; convert the file with iconv -f latin1"

PRINTF_LIKE(1) void message_error(const char *format, ...);
PRINTF_LIKE(1) void message_warning(const char *format, ...);

/* Prints the error, and returns the status that it calls for. */
ExitStatus message_failure(const Error *error);

/* --quiet: errors are still printed. */
void message_silence_warnings(void);
