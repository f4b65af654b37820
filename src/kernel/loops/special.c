/* Special functions of one column, in forms that do not cancel where their argument is small. */
#include "kernel/loops/loops.h"
#include "kernel/loops/vector.h"

INLINE Vector vector_min(Vector a, Vector b) {
    return -vector_max(-a, -b);
}

typedef struct {
    Vector ratio, remainder;
} Log1p;

/* With s = y / (2 + y), log(1 + y) is 2 atanh s, whose first term cancels by hand. */
INLINE Log1p vector_log1p(Vector y) {
    Vector half = 1 / (2 + y);
    Vector s = y * half;
    Vector series = splat(2.0 / 21);
    UNROLLED (i, 9)
        series = series * (s * s) + 2.0 / (double)(19 - 2 * i);
    Vector near = half * (1 - s * half * series);
    Vector inverse = 1 / y;
    Vector far = vector_log(1 + y) * inverse;
    Bits small = (Bits)(y < 0.4);
    return (Log1p){vector_select(small, 1 - y * near, far),
                   vector_select(small, near, (1 - far) * inverse)};
}

void LOOP(log1ps)(size_t rows, const double *y, double *ratios, double *remainders) {
    for (size_t v = 0; v < rows / LANES; v++) {
        Log1p result = vector_log1p(column(y, 0)[v]);
        column(ratios, 0)[v] = result.ratio;
        column(remainders, 0)[v] = result.remainder;
    }
}

void LOOP(deviances)(size_t rows, double scale, const double *x, const double *centre,
                     Deviances *out) {
    for (size_t v = 0; v < rows / LANES; v++) {
        Vector u = scale * (column(x, 0)[v] - column(centre, 0)[v]);
        Vector far = vector_exp(vector_min(u, splat(400))) - 1 - vector_min(u, splat(400));
        Vector near = 1.0 / 2 + u * (1.0 / 6 + u * (1.0 / 24 + u * (1.0 / 120 + u * (1.0 / 720))));
        column(out->gap, 0)[v] = u;
        column(out->deviance, 0)[v] = vector_select((Bits)(u * u < 1e-4), u * u * near, far);
    }
}

/* After this many factors, seven terms of the Euler-Maclaurin formula are exact to rounding. */
enum { FIRST_FACTORS = 8, TERMS = 7 };

static const double BERNOULLI[TERMS] = {1.0 / 6,  -1.0 / 30,     1.0 / 42, -1.0 / 30,
                                        5.0 / 66, -691.0 / 2730, 7.0 / 6};

/* Stirling's error at 1 / x, and its slope there over -x^2. */
INLINE Vector stirling_series(Vector x, bool slope) {
    Vector sum = {0};
    UNROLLED (i, TERMS) {
        double order = 2 * (double)(TERMS - i);
        sum = sum * (x * x) + BERNOULLI[TERMS - 1 - i] / (slope ? order : order * (order - 1));
    }
    if (!slope)
        sum *= x;
    return sum;
}

/* All factors are measured in the first that is left to the formula, so no product overflows. */
INLINE void rise(Vector a, double step, Vector count, bool slopes, Risings *out, size_t v) {
    Vector unit = a + FIRST_FACTORS * step;
    Vector inverse = 1 / unit;
    Vector x = step * inverse;
    Vector first = vector_max(a * inverse, splat(1e-300));
    Vector product = splat(1), by_a = {0}, by_step = {0};
    UNROLLED (j, FIRST_FACTORS) {
        Bits taken = (Bits)(count > (double)j);
        Vector factor = vector_select(taken, first + (double)j * x, splat(1));
        Vector rest = (Vector)(taken & (Bits)product);
        by_a = by_a * factor + rest;
        by_step = by_step * factor + (double)j * rest;
        product *= factor;
    }
    Vector n = vector_max(count - (double)FIRST_FACTORS, splat(0));
    Vector y = n * x;
    Vector end = 1 / (1 + y);
    Log1p leap = vector_log1p(y);
    Vector beyond = stirling_series(x * end, slopes);
    if (!slopes) {
        column(out->log, 0)[v] = count * vector_log(unit) + vector_log(product) +
                                 y * ((n - 0.5) * leap.ratio - n * leap.remainder) + beyond -
                                 stirling_series(x, false);
        return;
    }
    Vector bernoulli = stirling_series(x, true) - beyond * end * end;
    Vector plain = n * leap.ratio + y * end / 2 + x * bernoulli;
    Vector indexed = n * (n * leap.remainder - end / 2) - bernoulli;
    Vector share = 1 / product;
    column(out->by_a, 0)[v] = (by_a * share + plain) * inverse;
    column(out->by_step, 0)[v] =
        (by_step * share + (double)FIRST_FACTORS * plain + indexed) * inverse;
}

void LOOP(risings)(size_t rows, const double *a, double step, const double *counts, bool slopes,
                   Risings *out) {
    for (size_t v = 0; v < rows / LANES; v++) {
        Vector first = a ? column(a, 0)[v] : splat(1);
        if (slopes)
            rise(first, step, column(counts, 0)[v], true, out, v);
        else
            rise(first, step, column(counts, 0)[v], false, out, v);
    }
}

/* The shape is stepped up to b, where the series hold. Factors are measured in b, as above. */
void LOOP(gamma_peaks)(size_t rows, double scale, const double *x, GammaPeaks *out) {
    const double log_root_2pi = 0.91893853320467274178;
    for (size_t v = 0; v < rows / LANES; v++) {
        Vector a = vector_max(scale * column(x, 0)[v], splat(1e-150));
        Vector b = a + (double)FIRST_FACTORS;
        Vector u = 1 / b;
        Vector product = splat(1), inverses = {0}, squares = {0}, series = {0};
        UNROLLED (j, FIRST_FACTORS) {
            Vector inverse = 1 / (a + (double)j);
            product *= (a + (double)j) * u;
            inverses += inverse;
            squares += inverse * inverse;
        }
        UNROLLED (i, TERMS)
            series = series * (u * u) + BERNOULLI[TERMS - 1 - i];
        Vector y = (double)FIRST_FACTORS / a;
        Vector ratio = vector_log1p(y).ratio;
        column(out->log, 0)[v] = (double)FIRST_FACTORS * (1 - ratio) + vector_log(b) / 2 +
                                 vector_log(product) - stirling_series(u, false) - log_root_2pi;
        column(out->slope, 0)[v] = inverses - y * ratio + u * (0.5 + u * stirling_series(u, true));
        column(out->curvature, 0)[v] = squares - y * u + u * u * (0.5 + u * series);
    }
}
