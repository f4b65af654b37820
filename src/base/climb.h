/* Maximises a smooth function of one number from its slope alone. */
#pragma once

typedef double Slope(double x, const void *context);

/* Goes uphill from `start` to a maximum between 0 and `upper`. Either end is returned exactly.
 * `small` is a value that hardly differs from 0. */
double climb(Slope *slope, const void *context, double start, double small, double upper);
