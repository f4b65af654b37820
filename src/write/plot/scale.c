#include "write/plot/scale.h"

#include <float.h>
#include <math.h>
#include <stdio.h>

static const double SLACK = 1e-9; /* forgives rounding in what should be a round number */

double scale_step(double least) {
    double power = pow(10, floor(log10(least))), multiple = least / power - SLACK;
    return power * (multiple <= 1 ? 1 : multiple <= 2 ? 2 : multiple <= 5 ? 5 : 10);
}

Range scale_divisible(Range range) {
    double size = fmax(fabs(range.low), fabs(range.high));
    if (range.high - range.low > fmax(1e3 * DBL_EPSILON * size, 1e3 * DBL_MIN))
        return range;
    double margin = size > 1e3 * DBL_MIN ? size / 100 : 1;
    return (Range){range.low - margin, range.high + margin};
}

ScaleLabel scale_label(double value, double step) {
    ScaleLabel label;
    int last_digit = (int)floor(log10(step) + SLACK);
    if (fabs(value) < step / 2)
        value = 0;
    if (last_digit > -7 && last_digit < 6) {
        snprintf(label.text, sizeof label.text, "%.*f", last_digit < 0 ? -last_digit : 0, value);
    } else {
        int digits = value == 0 ? 1 : (int)floor(log10(fabs(value)) + SLACK) - last_digit + 1;
        snprintf(label.text, sizeof label.text, "%.*g", digits < 17 ? digits : 17, value);
    }
    return label;
}
