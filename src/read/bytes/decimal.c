#include "read/bytes/decimal.h"

#include <float.h>
#include <stdlib.h>

#include "base/text.h"

enum {
    MAX_DIGITS = 19,     /* that fit 64 bits */
    MAX_EXACT_TEN = 22,  /* the last power of ten that a double holds */
    MAX_WIDE_TEN = 27,   /* and that 64 bits of mantissa hold */
    HUGE_EXPONENT = 9999 /* more is left to strtod */
};

static const double TENS[MAX_EXACT_TEN + 1] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                               1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                               1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

/* mantissa * 10^exponent, if `exact`. */
typedef struct {
    uint64_t mantissa;
    long exponent;
    bool exact;
} Decimal;

static inline const char *take_digits(const char *at, const char *end, uint64_t *mantissa) {
    uint64_t number = *mantissa;
    for (; at < end && text_is_digit(*at); at++)
        number = number * 10 + (uint64_t)(*at - '0');
    *mantissa = number;
    return at;
}

/* Fractions are long, so they are taken eight digits at a time. The last few come from the word
 * that ends the number, less the bytes that were taken already. */
static inline const char *take_fraction(const char *start, const char *at, const char *end,
                                        uint64_t *mantissa) {
    for (; end - at > 8 && !decimal_non_digits(decimal_load_digits(at)); at += 8)
        *mantissa = *mantissa * 100000000 + decimal_join_digits(decimal_load_digits(at));
    if (at < end && end - at <= 8 && end - start >= 8) {
        uint64_t digits = decimal_load_digits(end - 8) & UINT64_MAX << (64 - 8 * (end - at));
        if (!decimal_non_digits(digits)) {
            *mantissa = *mantissa * (uint64_t)(int64_t)TENS[end - at] + decimal_join_digits(digits);
            return end;
        }
    }
    return take_digits(at, end, mantissa);
}

/* Returns the end of the mantissa, or NULL if it has no digit. */
static inline const char *take_mantissa(const char *start, const char *end, char mark,
                                        Decimal *decimal) {
    const char *at = take_digits(start, end, &decimal->mantissa);
    long digits = at - start;
    if (at < end && *at == mark) {
        const char *fraction = at + 1;
        at = take_fraction(start, fraction, end, &decimal->mantissa);
        decimal->exponent = fraction - at;
        digits += at - fraction;
    }
    if (digits == 0)
        return NULL;
    for (; digits > MAX_DIGITS && (*start == '0' || *start == mark); start++)
        digits -= *start == '0';
    decimal->exact = digits <= MAX_DIGITS;
    return at;
}

static bool take_exponent(const char *at, const char *end, Decimal *decimal) {
    if (*at != 'e' && *at != 'E')
        return false;
    bool negative = ++at < end && *at == '-';
    at += at < end && (*at == '-' || *at == '+');
    const char *digits = at;
    long exponent = 0;
    for (; at < end && text_is_digit(*at); at++)
        if (exponent <= HUGE_EXPONENT)
            exponent = exponent * 10 + (*at - '0');
    decimal->exponent += negative ? -exponent : exponent;
    decimal->exact &= exponent <= HUGE_EXPONENT;
    return at > digits && at == end;
}

/* One operation on exact operands is correctly rounded. In extended precision it is then rounded
 * again, which goes wrong only if the first result lies midway between two doubles. */
static bool scale(Decimal decimal, double *value) {
    long power = labs(decimal.exponent);
    if (decimal.mantissa <= (uint64_t)1 << DBL_MANT_DIG && power <= MAX_EXACT_TEN) {
        double mantissa = (double)(int64_t)decimal.mantissa;
        *value = decimal.exponent < 0 ? mantissa / TENS[power] : mantissa * TENS[power];
        return true;
    }
    if ((LDBL_MANT_DIG != 64 && LDBL_MANT_DIG != 113) || power > MAX_WIDE_TEN)
        return false;
    long double mantissa = (long double)decimal.mantissa;
    long double ten = (long double)TENS[power / 2] * TENS[power - power / 2];
    long double wide = decimal.exponent < 0 ? mantissa / ten : mantissa * ten;
    *value = (double)wide;
    long double mirrored = wide + (wide - *value);
    return mirrored != (double)mirrored || wide == *value;
}

static double parse_slowly(Span text, char mark) {
    char *copy = text_copy(text);
    char *point = strchr(copy, mark);
    if (point)
        *point = '.';
    double value = strtod(copy, NULL);
    free(copy);
    return value;
}

bool decimal_parse(Span text, char mark, double *value) {
    static const double SIGNS[] = {1, -1}; /* a branch on the sign would often be mispredicted */
    if (text.length == 0)
        return false;
    const char *end = span_end(text);
    bool negative = *text.text == '-';
    Decimal decimal = {0};
    const char *at =
        take_mantissa(text.text + (negative | (*text.text == '+')), end, mark, &decimal);
    if (!at || (at < end && !take_exponent(at, end, &decimal)))
        return false;
    if (decimal.exact && scale(decimal, value))
        *value *= SIGNS[negative];
    else
        *value = parse_slowly(text, mark);
    return true;
}
