/* The first factor after each value is left to the vector loops. The rest of a long gap takes the
 * Euler-Maclaurin formula, once the factors change slowly enough for it to be exact to rounding. */
#include "family/shared/rising.h"

#include <float.h>
#include <math.h>
#include <stdbool.h>

#include "base/special.h"
#include "kernel/kernel.h"

static bool can_leap(double factor, double step, double gap) {
    return gap > 4 && factor > 30 * step;
}

/* The sum of log(factor + j step) for j below n. */
static double leap_logs(double factor, double step, double n) {
    double x = step / factor;
    double y = n * x;
    double corrections = x > 0 ? stirling_error(1 / x + n) - stirling_error(1 / x) : 0;
    return n * log(factor) + (n - 0.5) * log1p(y) - n * y * log1p_remainder(y) + corrections;
}

static double gap_logs(double a, double step, double from, double to) {
    double sum = 0;
    double i = from;
    while (i < to && !can_leap(a + i * step, step, to - i))
        sum += log(a + i++ * step);
    return i < to ? sum + leap_logs(a + i * step, step, to - i) : sum;
}

/* Sums in short runs, since one running double would drift over many thousand factors. */
static void accumulate(double *table, size_t count) {
    enum { RUN = 32 };
    long double before = 0;
    for (size_t first = 0; first < count; first += RUN) {
        double base = (double)before;
        double run = 0;
        for (size_t i = first; i < first + RUN && i < count; i++)
            table[i] = base + (run += table[i]);
        before += run;
    }
}

static Factors first_factors(const Ranks *ranks, double a, double step) {
    return (Factors){fmax(a, DBL_MIN), step, ranks->count - 1, ranks->values};
}

void rising_logs(const Ranks *ranks, double a, double step, double start, double *table) {
    Factors factors = first_factors(ranks, a, step);
    table[0] = start;
    kernel->logs(&factors, table + 1);
    for (const uint32_t *gap = ranks->gaps; gap < ranks->gaps + ranks->n_gaps; gap++)
        table[*gap + 1] +=
            gap_logs(factors.a, step, ranks->values[*gap] + 1, ranks->values[*gap + 1]);
    if (a == 0 && ranks->count > 1)
        table[1] = LOG_ZERO;
    accumulate(table, ranks->count);
}

/* The sums of 1 / (factor + j step) and of (first + j) / (factor + j step), for j below n. */
static RisingSlopes leap_slopes(double factor, double step, double first, double n) {
    double x = step / factor;
    double y = n * x;
    double end = 1 / (1 + y);
    double e2 = end * end;
    double e4 = e2 * e2;
    double bernoulli =
        (1 - e2) / 12 -
        x * x * ((1 - e4) / 120 - x * x * ((1 - e4 * e2) / 252 - x * x * (1 - e4 * e4) / 240));
    double plain = (y > 0 ? n * (log1p(y) / y) : n) + y * end / 2 + x * bernoulli;
    double indexed = n * n * log1p_remainder(y) - n * end / 2 - bernoulli;
    return (RisingSlopes){plain / factor, (first * plain + indexed) / factor};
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

double rising_tails(const Ranks *ranks, const double *histogram, double *tails) {
    double above = 0;
    double factors = 0;
    for (size_t rank = ranks->count; rank-- > 0;) {
        tails[rank] = above;
        above += histogram[rank];
        factors += histogram[rank] * ranks->values[rank];
    }
    return factors;
}

RisingSlopes rising_slopes(const Ranks *ranks, const double *tails, double a, double step) {
    Factors factors = first_factors(ranks, a, step);
    double sums[2];
    kernel->reciprocals(&factors, tails, sums);
    for (const uint32_t *gap = ranks->gaps; gap < ranks->gaps + ranks->n_gaps && tails[*gap] > 0;
         gap++) {
        RisingSlopes rest =
            gap_slopes(factors.a, step, ranks->values[*gap] + 1, ranks->values[*gap + 1]);
        sums[0] += tails[*gap] * rest.by_a;
        sums[1] += tails[*gap] * rest.by_step;
    }
    return (RisingSlopes){sums[0], sums[1]};
}
