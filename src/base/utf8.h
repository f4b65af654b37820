/* UTF-8, whatever the locale. */
#pragma once

#include <stdint.h>

#include "base/span.h"

#define UTF8_INVALID UINT32_MAX
#define UTF8_REPLACEMENT "\xEF\xBF\xBD"

static inline bool utf8_is_continuation(char byte) {
    return (byte & 0xC0) == 0x80;
}

/* Takes one character off `text`, which is not empty. A byte that starts no well-formed character
 * is taken alone, and gives UTF8_INVALID. */
uint32_t utf8_take(Span *text);

bool utf8_is_valid(Span text);

/* The number of characters in valid text. */
size_t utf8_count(Span text);
