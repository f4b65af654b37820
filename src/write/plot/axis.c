#include "write/plot/axis.h"

#include <float.h>
#include <math.h>
#include <stdio.h>

#include "base/memory.h"

static const double SLACK = 1e-9; /* forgives rounding in what should be a round number */
static const double EVEN_EXCESS = 5;

double spacing_apply(Spacing spacing, double value) {
    if (spacing == SPACING_LOG)
        return value > 0 ? log10(value) : NAN;
    return spacing == SPACING_EXCESS ? asinh(value / EVEN_EXCESS) : value;
}

double spacing_invert(Spacing spacing, double place) {
    if (spacing == SPACING_LOG)
        return pow(10, place);
    return spacing == SPACING_EXCESS ? EVEN_EXCESS * sinh(place) : place;
}

double range_at(Range range, Spacing spacing, double fraction) {
    double low = spacing_apply(spacing, range.low), high = spacing_apply(spacing, range.high);
    return spacing_invert(spacing, low + fraction * (high - low));
}

double range_fraction(Range range, Spacing spacing, double value) {
    double low = spacing_apply(spacing, range.low), high = spacing_apply(spacing, range.high);
    return (spacing_apply(spacing, value) - low) / (high - low);
}

Range range_padded(Range range, Spacing spacing) {
    return (Range){range_at(range, spacing, -0.05), range_at(range, spacing, 1.05)};
}

Range range_divisible(Range range) {
    double size = fmax(fabs(range.low), fabs(range.high));
    if (range.high - range.low > fmax(1e3 * DBL_EPSILON * size, 1e3 * DBL_MIN))
        return range;
    double margin = size > 1e3 * DBL_MIN ? size / 100 : 1;
    return (Range){range.low - margin, range.high + margin};
}

Range range_with(Range range, double value) {
    return isfinite(value) ? (Range){fmin(range.low, value), fmax(range.high, value)} : range;
}

double axis_step(double least) {
    double power = pow(10, floor(log10(least))), multiple = least / power - SLACK;
    return power * (multiple <= 1 ? 1 : multiple <= 2 ? 2 : multiple <= 5 ? 5 : 10);
}

Numeral axis_numeral(double value, double step) {
    Numeral numeral;
    int last_digit = (int)floor(log10(step) + SLACK);
    if (fabs(value) < step / 2)
        value = 0;
    if (last_digit > -7 && last_digit < 6) {
        snprintf(numeral.text, sizeof numeral.text, "%.*f", last_digit < 0 ? -last_digit : 0,
                 value);
    } else {
        int digits = value == 0 ? 1 : (int)floor(log10(fabs(value)) + SLACK) - last_digit + 1;
        snprintf(numeral.text, sizeof numeral.text, "%.*g", digits < 17 ? digits : 17, value);
    }
    return numeral;
}

static void add_tick(Ticks *ticks, const Axis *axis, double value, double step) {
    double fraction = range_fraction(axis->range, axis->spacing, value);
    if (ticks->count == MOST_TICKS || !range_has((Range){-SLACK, 1 + SLACK}, fraction) ||
        (axis->whole && step < 1) || (axis->zero_apart && value == 0))
        return;
    ticks->values[ticks->count] = value;
    ticks->numerals[ticks->count++] = axis_numeral(value, step);
}

static Ticks even_ticks(const Axis *axis, double apart) {
    Ticks ticks = {0};
    double step = axis_step((axis->range.high - axis->range.low) * fmin(apart, 0.4));
    step = axis->whole ? fmax(step, 1) : step;
    for (int i = 0; i < MOST_TICKS; i++)
        add_tick(&ticks, axis, (ceil(axis->range.low / step - SLACK) + i) * step, step);
    return ticks;
}

/* At powers of ten, with their doubles and halves if there is room, or else at only some. */
static Ticks decade_ticks(const Axis *axis, double apart) {
    static const double MULTIPLES[] = {1, 2, 5};
    bool excess = axis->spacing == SPACING_EXCESS;
    double low = log10(excess ? EVEN_EXCESS / 2 : axis->range.low), high = log10(axis->range.high);
    double decades = apart * (high - low);
    int stride = (int)fmax(ceil(decades), 1);
    size_t multiples = decades < 0.36 ? LENGTH(MULTIPLES) : 1;
    Ticks ticks = {0};
    if (excess)
        add_tick(&ticks, axis, 0, 1);
    for (int power = stride * (int)floor(low / stride); power <= high + SLACK; power += stride)
        for (size_t i = 0; i < multiples; i++)
            if (!excess || MULTIPLES[i] * pow(10, power) >= EVEN_EXCESS)
                add_tick(&ticks, axis, MULTIPLES[i] * pow(10, power), pow(10, power));
    return ticks;
}

Ticks axis_ticks(const Axis *axis, double apart) {
    double start = axis->spacing == SPACING_EXCESS ? EVEN_EXCESS / 2 : axis->range.low;
    bool nearly_even = axis->spacing == SPACING_EVEN || axis->range.high < 8 * start;
    return nearly_even ? even_ticks(axis, apart) : decade_ticks(axis, apart);
}
