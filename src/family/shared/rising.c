/* Terms are added one by one across short gaps between values. A long gap takes the
 * Euler-Maclaurin formula, once the terms change slowly enough for it to be exact to rounding. */
#include "family/shared/rising.h"

#include <math.h>
#include <stdbool.h>

#include "base/matrix.h"
#include "base/special.h"
#include "kernel/block.h"

static bool can_leap(double term, double step, double gap) {
    return gap > 8 && term > 30 * step;
}

/* The sum of log(term + j step) for j below n. */
static double leap_logs(double term, double step, double n) {
    double x = step / term;
    double y = n * x;
    double corrections = x > 0 ? stirling_error(1 / x + n) - stirling_error(1 / x) : 0;
    return n * log(term) + (n - 0.5) * log1p(y) - n * y * log1p_remainder(y) + corrections;
}

void rising_logs(const Ranks *ranks, double a, double step, double *table) {
    long double sum = 0; /* a double would drift over many thousand terms */
    double i = 0;
    for (size_t rank = 0; rank < ranks->count; rank++) {
        double value = ranks->values[rank];
        while (a > 0 && i < value) {
            double term = a + i * step;
            bool leap = can_leap(term, step, value - i);
            sum += leap ? leap_logs(term, step, value - i) : log(term);
            i = leap ? value : i + 1;
        }
        table[rank] = a > 0 || value == 0 ? (double)sum : LOG_ZERO;
    }
}

/* The sums of 1 / (term + j step) and of (first + j) / (term + j step), for j below n. */
static RisingSlopes leap_slopes(double term, double step, double first, double n) {
    double x = step / term;
    double y = n * x;
    double end = 1 / (1 + y);
    double e2 = end * end;
    double e4 = e2 * e2;
    double bernoulli =
        (1 - e2) / 12 -
        x * x * ((1 - e4) / 120 - x * x * ((1 - e4 * e2) / 252 - x * x * (1 - e4 * e4) / 240));
    double plain = (y > 0 ? n * (log1p(y) / y) : n) + y * end / 2 + x * bernoulli;
    double indexed = n * n * log1p_remainder(y) - n * end / 2 - bernoulli;
    return (RisingSlopes){plain / term, (first * plain + indexed) / term};
}

static RisingSlopes gap_slopes(double a, double step, double from, double to) {
    RisingSlopes sum = {0, 0};
    double i = from;
    while (i < to && !can_leap(a + i * step, step, to - i)) {
        double inverse = 1 / (a + i * step);
        sum.by_a += inverse;
        sum.by_step += i * inverse;
        i++;
    }
    if (i == to)
        return sum;
    RisingSlopes rest = leap_slopes(a + i * step, step, i, to - i);
    return (RisingSlopes){sum.by_a + rest.by_a, sum.by_step + rest.by_step};
}

/* Each gap's terms count once for every row above it, so this works from the top down. */
RisingSlopes rising_slopes(const Ranks *ranks, const double *histogram, double a, double step) {
    RisingSlopes total = {0, 0};
    double above = 0;
    for (size_t rank = ranks->count; rank-- > 0;) {
        above += histogram[rank];
        if (above == 0)
            continue;
        RisingSlopes gap =
            gap_slopes(a, step, rank ? ranks->values[rank - 1] : 0, ranks->values[rank]);
        total.by_a += above * gap.by_a;
        total.by_step += above * gap.by_step;
    }
    return total;
}

double rising_terms(const Ranks *ranks, const double *histogram) {
    return vector_dot(ranks->values, histogram, ranks->count);
}
