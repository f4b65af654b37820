/* Rising products, the heart of both overdispersed families:
 *     R(v) = log a + log(a + step) + ... + log(a + (v - 1) step).
 * Unlike differences of lgamma, these stay exact as `step` goes to 0, and at 0. */
#pragma once

#include "family/shared/ranks.h"

/* table[rank] = start + R(value). With a = 0 that is LOG_ZERO for every value but 0. */
void rising_logs(const Ranks *ranks, double a, double step, double start, double *table);

typedef struct {
    double by_a, by_step;
} RisingSlopes;

/* tails[rank] = the sum of the histogram above that rank: how often the factor at its value counts.
 * Past the head it is the histogram itself. Returns the sum of histogram[rank] * value. */
double rising_tails(const Ranks *ranks, const double *histogram, double *tails);

/* The derivatives of the sum of histogram[rank] * R(value). */
RisingSlopes rising_slopes(const Ranks *ranks, const double *tails, double a, double step);

/* The work of one table and its M-step, for Encoded.component_cost. */
static inline double rising_cost(const Ranks *ranks) {
    return 5000 + 200 * (double)(ranks->head + LEAP_COST * (ranks->count - ranks->head));
}
