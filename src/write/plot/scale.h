/* Round numbers for axes and bins. */
#pragma once

#include "write/plot/subset.h"

/* The smallest of 1, 2 and 5 times a power of ten that is at least `least`. */
double scale_step(double least);

/* Widens a range that is too narrow to divide. */
Range scale_divisible(Range range);

typedef struct {
    char text[32];
} ScaleLabel;

/* A multiple of `step`, with the digits that tell it from its neighbours. */
ScaleLabel scale_label(double value, double step);
