/* Numbers as text. Each function writes at most NUMBER_ROOM bytes, with no NUL after them, and
 * returns their end. printf is too slow for ten million rows, so it only takes the rare cases. */
#pragma once

#include <stdint.h>

enum { NUMBER_ROOM = 48 };

char *number_whole(char *out, uint64_t value);

/* The fewest digits that read back as `value`, in the notation of "%.17g". */
char *number_exact(char *out, double value);

/* The same bytes as "%.6g". */
char *number_brief(char *out, double value);

/* For people: rounded to where a quantity the size of `scale` has about four good digits, or six if
 * it is large. Scales from 0.01 to 100 all give four decimals, so that columns line up. */
char *number_rounded(char *out, double value, double scale);
