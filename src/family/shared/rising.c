/* The factors of the head are taken one by one. From there each larger value is one leap. */
#include "family/shared/rising.h"

#include <float.h>
#include <math.h>

#include "kernel/kernel.h"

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

static Factors head_factors(const Ranks *ranks, double a, double step) {
    return (Factors){fmax(a, DBL_MIN), step, ranks->head - 1, ranks->values};
}

static Factors leap_ends(const Ranks *ranks, double a, double step) {
    return (Factors){fmax(a, DBL_MIN), step, ranks->count - ranks->head,
                     ranks->values + ranks->head};
}

void rising_logs(const Ranks *ranks, double a, double step, double start, double *table) {
    Factors factors = head_factors(ranks, a, step);
    table[0] = start;
    kernel->logs(&factors, table + 1);
    if (a == 0 && ranks->count > 1)
        table[1] = LOG_ZERO;
    accumulate(table, ranks->head);
    Factors ends = leap_ends(ranks, a, step);
    if (ends.count > 0)
        kernel->leap_logs(&ends, (double)factors.count, table[factors.count], table + ranks->head);
}

double rising_tails(const Ranks *ranks, const double *histogram, double *tails) {
    double above = 0;
#pragma omp simd reduction(+ : above)
    for (size_t rank = ranks->head; rank < ranks->count; rank++)
        above += tails[rank] = histogram[rank];
    for (size_t rank = ranks->head; rank-- > 0;) {
        tails[rank] = above;
        above += histogram[rank];
    }
    return kernel->dot(histogram, ranks->values, ranks->count);
}

RisingSlopes rising_slopes(const Ranks *ranks, const double *tails, double a, double step) {
    Factors factors = head_factors(ranks, a, step);
    double sums[2];
    kernel->reciprocals(&factors, tails, sums);
    if (ranks->count > ranks->head) {
        Factors ends = leap_ends(ranks, a, step);
        kernel->leap_reciprocals(&ends, (double)factors.count, tails + ranks->head, sums);
    }
    return (RisingSlopes){sums[0], sums[1]};
}
