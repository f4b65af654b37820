/* Student's t in terms of its heaviness, h = 1 / df. At h = 0 it is the normal. */
#pragma once

#include "model/univariate.h"

/* A function of h, with its first two derivatives. */
typedef struct {
    double value, slope, curve;
} Jet;

/* Writes peaks[p] for p from 0 to d: how far the log density at the centre, in p dimensions, lies
 * above the normal's. That is log Gamma((df + p) / 2) - log Gamma(df / 2) - p log(df / 2) / 2. */
void student_peaks(double heaviness, size_t d, Jet *peaks);

/* Where a search starts it. */
#define STUDENT_FIRST_HEAVINESS 0.1

/* Its parameters are the mean, the scale (a squared length) and the heaviness. */
extern const Univariate STUDENT_DISTRIBUTION;
