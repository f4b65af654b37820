/* Decimal text to doubles, rounded as strtod rounds. */
#pragma once

#include <stdint.h>

#include "base/byte_order.h"
#include "base/span.h"

/* Reads all of `text` as [sign] digits [mark digits] [exponent]. Too large a number is infinite. */
bool decimal_parse(Span text, char mark, double *value);

static inline uint64_t decimal_load_word(const char *text) {
    uint64_t word = 0;
    memcpy(&word, text, sizeof word);
    return little_endian(word);
}

/* Each byte of the word with '0' taken off, so that digits become 0 to 9. */
static inline uint64_t decimal_load_digits(const char *text) {
    return decimal_load_word(text) ^ 0x3030303030303030U;
}

/* The top bit of each byte that is above 9, and perhaps of later bytes. */
static inline uint64_t decimal_non_digits(uint64_t digits) {
    return (digits | (digits + 0x7676767676767676U)) & 0x8080808080808080U;
}

/* Joins eight digits, the first in the low byte: into pairs, then fours, then one number. */
static inline uint64_t decimal_join_digits(uint64_t digits) {
    digits = (digits * (1 + (10 << 8)) >> 8) & 0x00ff00ff00ff00ffU;
    digits = (digits * (1 + (100 << 16)) >> 16) & 0x0000ffff0000ffffU;
    return digits * (1 + ((uint64_t)10000 << 32)) >> 32;
}

/* Reads one to eight digits with no branch on their count. Loads eight bytes. */
static inline bool decimal_parse_short(Span text, double *value) {
    if (text.length - 1 >= 8)
        return false;
    uint64_t digits = decimal_load_digits(text.text) << (64 - 8 * text.length);
    *value = (double)(int64_t)decimal_join_digits(digits);
    return !decimal_non_digits(digits);
}
