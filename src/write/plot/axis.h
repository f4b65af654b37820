/* The way along an axis, and round numbers for its ticks and for bins. */
#pragma once

#include <stdbool.h>

#include "base/names.h"

typedef struct {
    double low, high;
} Range;

typedef enum {
    SPACING_EVEN,
    SPACING_LOG,
    SPACING_EXCESS, /* from 0: even over the first few units, and then logarithmic */
} Spacing;

typedef struct {
    const char *name;
    Range range;
    bool whole; /* ticks stand only at whole numbers */
    Spacing spacing;
    bool zero_apart;     /* 0 has a place of its own, before the range */
    const Names *levels; /* or NULL: the names of 0, 1 and so on */
} Axis;

/* From a value to where equal steps look equal, and back. NAN if it has no place. */
double spacing_apply(Spacing spacing, double value);
double spacing_invert(Spacing spacing, double place);

/* The value at a fraction of the way through a range, and the fraction at a value. */
double range_at(Range range, Spacing spacing, double fraction);
double range_fraction(Range range, Spacing spacing, double value);

/* With some air at both ends. */
Range range_padded(Range range, Spacing spacing);

/* Widens a range that is too narrow to divide. */
Range range_divisible(Range range);

/* Takes in a value, unless that is not finite. */
Range range_with(Range range, double value);

#define RANGE_EMPTY ((Range){__builtin_inf(), -__builtin_inf()})

static inline bool range_has(Range range, double value) {
    return value >= range.low && value <= range.high;
}

/* The smallest of 1, 2 and 5 times a power of ten that is at least `least`. */
double axis_step(double least);

typedef struct {
    char text[32];
} Numeral;

/* A multiple of `step`, with the digits that tell it from its neighbours. */
Numeral axis_numeral(double value, double step);

enum { MOST_TICKS = 40 };

typedef struct {
    size_t count;
    double values[MOST_TICKS];
    Numeral numerals[MOST_TICKS];
} Ticks;

/* They stand about `apart` of the axis's length from one another, or further. */
Ticks axis_ticks(const Axis *axis, double apart);
