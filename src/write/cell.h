/* One value, written so that a format's readers take it for what it is. */
#pragma once

#include "base/buffer.h"

typedef enum { FORMAT_TEXT, FORMAT_JSON, FORMAT_CSV, FORMAT_TSV, N_FORMATS } Format;
extern const char *const FORMAT_NAMES[N_FORMATS];

/* What stands between cells: a space in text, whose cells hold none. */
static inline char cell_separator(Format format) {
    return "\x20,,\t"[format];
}

/* A value that does not exist. */
void cell_none(Buffer *out, Format format);

/* Takes any bytes. JSON gets U+FFFD for each that is not UTF-8. */
void cell_text(Buffer *out, Format format, Span text);

/* NAN does not exist. Text is rounded by `scale`, as number_rounded() says, and the other formats
 * are exact. Under CELL_AS_READ, text has only the digits that it needs. */
void cell_number(Buffer *out, Format format, double value, double scale);
#define CELL_AS_READ (-1.0)

/* Shows what would act on a terminal, and bytes that are not UTF-8, as backslash escapes. */
void cell_escape(Buffer *out, Span text);
