#include "write/number.h"

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/byte_order.h"

__extension__ typedef unsigned __int128 Wide;

enum {
    FRACTION_BITS = 52,
    EXPONENT_BIAS = 1023,
    EXACT_DIGITS = 17,
    BRIEF_DIGITS = 6,
    LOWEST_PLAIN_EXPONENT = -4, /* below it, "%g" writes an exponent */
    LARGEST_FIVE = 27,          /* the last power of 5 below 2^63 */
};

#define TEN_PAIRS(d) d "0" d "1" d "2" d "3" d "4" d "5" d "6" d "7" d "8" d "9"
static const char PAIRS[] = TEN_PAIRS("0") TEN_PAIRS("1") TEN_PAIRS("2") TEN_PAIRS("3")
    TEN_PAIRS("4") TEN_PAIRS("5") TEN_PAIRS("6") TEN_PAIRS("7") TEN_PAIRS("8") TEN_PAIRS("9");

static const double TENS[] = {1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                              1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
static const double TENS_BY_16[] = {1e0,   1e16,  1e32,  1e48,  1e64,  1e80,  1e96,
                                    1e112, 1e128, 1e144, 1e160, 1e176, 1e192, 1e208,
                                    1e224, 1e240, 1e256, 1e272, 1e288, 1e304};

static uint64_t bits_of(double value) {
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static int binary_exponent(double positive) {
    return (int)(bits_of(positive) >> FRACTION_BITS) - EXPONENT_BIAS;
}

/* floor(log10(positive)), or one less. 78913 / 2^18 is log10(2). */
static int least_decimal_exponent(double positive) {
    return (binary_exponent(positive) * 78913) >> 18;
}

/* Writes the last `count` digits of `value`. */
static inline void put_digits(char *out, uint64_t value, int count) {
    for (; count >= 2; count -= 2, value /= 100)
        memcpy(out + count - 2, PAIRS + 2 * (value % 100), 2);
    if (count)
        *out = (char)('0' + value % 10);
}

static int count_digits(uint64_t value) {
    int count = 1;
    for (uint64_t limit = 10; count < 20 && value >= limit; limit *= 10)
        count++;
    return count;
}

char *number_whole(char *out, uint64_t value) {
    int count = count_digits(value);
    put_digits(out, value, count);
    return out + count;
}

/* Takes zeros off the end of a number that has a point, and then the point if it is last. */
static char *trim_fraction(char *end) {
    while (end[-1] == '0')
        end--;
    return end - (end[-1] == '.');
}

static inline char *put_exponent(char *out, int exponent) {
    int size = abs(exponent);
    *out++ = 'e';
    *out++ = exponent < 0 ? '-' : '+';
    *out = (char)('0' + size / 100);
    out += size >= 100;
    put_digits(out, (uint64_t)size % 100, 2);
    return out + 2;
}

/* Writes `count` digits, the first worth 10^exponent and the last at most 1, as "%.17g" would. */
static char *lay_out(char *out, uint64_t digits, int count, int exponent) {
    bool plain = exponent >= LOWEST_PLAIN_EXPONENT;
    if (plain && exponent < 0) {
        memcpy(out, "0.00000", sizeof "0.00000");
        put_digits(out + 1 - exponent, digits, count);
        return trim_fraction(out + 1 - exponent + count);
    }
    put_digits(out + 1, digits, count);
    int before_point = plain ? exponent + 1 : 1;
    for (char moved = '.'; before_point >= 0; before_point--) {
        char displaced = out[before_point];
        out[before_point] = moved;
        moved = displaced;
    }
    out = trim_fraction(out + 1 + count);
    return plain ? out : put_exponent(out, exponent);
}

static char *exact_by_trial(char *out, double value) {
    int length = 0;
    for (int digits = EXACT_DIGITS - 2; digits <= EXACT_DIGITS; digits++) {
        length = snprintf(out, NUMBER_ROOM, "%.*g", digits, value);
        if (strtod(out, NULL) == value)
            break;
    }
    return out + length;
}

static uint64_t power_of_five(int exponent) {
    uint64_t power = 1;
    for (uint64_t base = 5; exponent; exponent >>= 1, base *= base)
        power *= exponent & 1 ? base : 1;
    return power;
}

/* A double is m * 2^e, and every real within half a step of it reads back as it. Times 10^shift,
 * that interval is (m +- 1/2) * 5^shift * 2^(e + shift), which 128 bits hold exactly and which has
 * a whole number in it. Digits are dropped for as long as it still has one. */
static char *exact_positive(char *out, double value, int shift) {
    uint64_t fraction = bits_of(value) & ((UINT64_C(1) << FRACTION_BITS) - 1);
    uint64_t five = power_of_five(shift);
    Wide quarters = (Wide)(fraction | UINT64_C(1) << FRACTION_BITS) * five * 4;
    int down = FRACTION_BITS + 2 - binary_exponent(value) - shift;
    /* Below a power of two the step is half as long. */
    uint64_t below = (uint64_t)((quarters - (Wide)five * (fraction ? 2 : 1)) >> down);
    uint64_t top = (uint64_t)((quarters + (Wide)five * 2 - 1) >> down);
    uint64_t halves = (uint64_t)(quarters >> (down - 1));
    for (; shift > 0 && below / 10 < top / 10; shift--) {
        below /= 10;
        top /= 10;
        halves /= 10;
    }
    uint64_t nearest = (halves + 1) / 2;
    uint64_t digits = nearest <= below ? below + 1 : nearest > top ? top : nearest;
    int count = count_digits(digits);
    return lay_out(out, digits, count, count - 1 - shift);
}

char *number_exact(char *out, double value) {
    double size = fabs(value);
    int shift = EXACT_DIGITS - 1 - least_decimal_exponent(size);
    bool whole = size < 1e17 && size == (double)(int64_t)size;
    if (!whole && (shift < 1 || shift > LARGEST_FIVE))
        return exact_by_trial(out, value);
    *out = '-';
    out += value < 0;
    return whole ? number_whole(out, (uint64_t)size) : exact_positive(out, size, shift);
}

static inline double times_ten_to(double value, int exponent) {
    unsigned size = (unsigned)abs(exponent);
    double power = TENS_BY_16[size / 16] * TENS[size % 16];
    return exponent < 0 ? value / power : value * power;
}

/* Six digits, a byte each, with the first in the lowest. The pairs are split in one
 * multiplication, as x * 103 >> 10 is x / 10 below 100. */
static inline uint64_t spread_digits(uint32_t digits) {
    uint64_t pairs =
        digits / 10000 | (uint64_t)(digits / 100 % 100) << 16 | (uint64_t)(digits % 100) << 32;
    uint64_t tens = (pairs * 103 >> 10) & 0x000F000F000FU;
    return tens | (pairs - 10 * tens) << 8;
}

static inline void put_word(char *out, uint64_t spread) {
    uint64_t bytes = little_endian(spread | 0x3030303030303030U);
    memcpy(out, &bytes, sizeof bytes);
}

/* lay_out() for six digits, a word at a time. */
static inline char *lay_out_brief(char *out, uint32_t digits, int exponent) {
    uint64_t spread = spread_digits(digits);
    int count = 8 - __builtin_clzll(spread) / 8; /* without the zeros at the end */
    bool plain = exponent >= LOWEST_PLAIN_EXPONENT && exponent < BRIEF_DIGITS;
    if (plain && exponent < 0) {
        memcpy(out, "0.00000", sizeof "0.00000");
        put_word(out + 1 - exponent, spread);
        return out + 1 - exponent + count;
    }
    int before_point = plain ? exponent + 1 : 1;
    put_word(out, spread);
    out[before_point] = '.';
    put_word(out + before_point + 1, spread >> 8 * before_point);
    out += count > before_point ? count + 1 : before_point;
    return plain ? out : put_exponent(out, exponent);
}

char *number_brief(char *out, double value) {
    static const double SHRINK[] = {1, 0.1};
    double size = fabs(value);
    if (size > 1e-300 && size < 1e300) {
        int exponent = least_decimal_exponent(size);
        double scaled = times_ten_to(size, BRIEF_DIGITS - 1 - exponent);
        int overshot = scaled >= 999999.5;
        double shrunk = scaled * SHRINK[overshot];
        uint32_t digits = (uint32_t)(shrunk + 0.5);
        /* The scaling is good to a few parts in 1e16, which decides all but near ties. */
        if (fabs(shrunk - digits) < 0.4999999 && fabs(scaled - 999999.5) > 1e-7) {
            *out = '-';
            return lay_out_brief(out + (value < 0), digits, exponent + overshot);
        }
    }
    return size == 0 ? number_whole(out, 0) : out + snprintf(out, NUMBER_ROOM, "%.6g", value);
}

static char *with_decimals(char *out, double value, int decimals) {
    uint64_t digits = (uint64_t)llround(fabs(value) * TENS[decimals]);
    uint64_t one = (uint64_t)TENS[decimals];
    *out = '-';
    out = number_whole(out + (value < 0 && digits > 0), digits / one);
    if (decimals == 0)
        return out;
    *out++ = '.';
    put_digits(out, digits % one, decimals);
    return out + decimals;
}

char *number_rounded(char *out, double value, double scale) {
    enum { MOST_DIGITS = 13 }; /* a sum over many rows is not good to more */
    if (!isfinite(value))
        return number_exact(out, value);
    int size = value == 0 ? 0 : (int)floor(log10(fabs(value)));
    int order = scale > 0 && isfinite(scale) ? (int)floor(log10(scale)) : size;
    int decimals = order < -2 ? 3 - order : order < 2 ? 4 : 5 - order;
    if (decimals > MOST_DIGITS - 1 - size)
        decimals = MOST_DIGITS - 1 - size;
    if (decimals >= 0 && decimals <= 7)
        return with_decimals(out, value, decimals);
    return out +
           snprintf(out, NUMBER_ROOM, "%.*e", size + decimals > 0 ? size + decimals : 0, value);
}
