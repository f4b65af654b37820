/* The von Mises distribution about 0, in radians:  f = exp(-k (1 - cos x)) / (2 pi exp(-k) I0(k)).
 */
#pragma once

#include "base/random.h"

/* log f(0). */
double circle_log_peak(double concentration);

/* The mean of 1 - cos x, which is 1 - I1(k) / I0(k), and is the slope of log f(0). */
double circle_variance(double k);

/* The log probability of an arc of at most one turn. It keeps its precision far from the mode. */
double circle_log_arc(double concentration, double from, double to);

/* From -pi to pi. */
double circle_draw(Random *random, double k);
