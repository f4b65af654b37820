/* The factors of a rising product. */
#include "kernel/loops/loops.h"
#include "kernel/loops/vector.h"

INLINE Vector factors_at(const Factors *factors, size_t from, size_t count) {
    return factors->a + load_first(factors->index + from, count) * factors->step;
}

void LOOP(logs)(const Factors *factors, double *logs) {
    const Factors own = *factors; /* which `logs` cannot alias */
    size_t whole = own.count / LANES * LANES;
    for (size_t i = 0; i < whole; i += LANES)
        store_first(logs + i, vector_log(factors_at(&own, i, LANES)), LANES);
    if (whole < own.count)
        store_first(logs + whole, vector_log(factors_at(&own, whole, own.count - whole)),
                    own.count - whole);
}

INLINE void add_reciprocals(const Factors *factors, const double *weights, size_t from,
                            size_t count, Vector sums[2]) {
    Vector share = load_first(weights + from, count) / factors_at(factors, from, count);
    sums[0] += share;
    sums[1] += share * load_first(factors->index + from, count);
}

void LOOP(reciprocals)(const Factors *factors, const double *weights, double sums[2]) {
    Vector lanes[2] = {0};
    size_t whole = factors->count / LANES * LANES;
    for (size_t i = 0; i < whole; i += LANES)
        add_reciprocals(factors, weights, i, LANES, lanes);
    if (whole < factors->count)
        add_reciprocals(factors, weights, whole, factors->count - whole, lanes);
    sums[0] = sums[1] = 0;
    add_sums(2, lanes, sums);
}

/* ---- Long runs, by the Euler-Maclaurin formula. x is the step over the first factor. */

/* n factors, after which the next would be 1 + y times the first. */
typedef struct {
    Vector n, y;
    Vector inverse;   /* 1 / (1 + y) */
    Vector log1p;     /* log(1 + y) */
    Vector remainder; /* (y - log(1 + y)) / y^2 */
    Vector ratio;     /* log(1 + y) / y */
} Leap;

/* The last three cancel at small y, where log(1 + y) = 2 atanh(y / (2 + y)) gives a series. */
INLINE Leap leap_to(Vector end, double from, double x) {
    const double small = 0.4;
    Leap leap = {.n = vector_max(end - from, splat(0))};
    Vector y = leap.y = leap.n * x;
    Vector large = vector_max(y, splat(small));
    Vector both = 1 / ((1 + y) * large);
    leap.inverse = both * large;
    leap.log1p = vector_log(1 + y);
    leap.ratio = leap.log1p * (both * (1 + y));
    leap.remainder = (1 - leap.ratio) * (both * (1 + y));
    if (y[0] < small) {
        Bits near = (Bits)(y < small);
        Vector t = 1 / (2 + y);
        Vector remainder = t - 2 * y * t * t * t * vector_atanh_tail(y * t * (y * t));
        leap.remainder = vector_select(near, remainder, leap.remainder);
        leap.ratio = vector_select(near, 1 - y * remainder, leap.ratio);
        leap.log1p = vector_select(near, y * leap.ratio, leap.log1p);
    }
    return leap;
}

/* log(n!) less Stirling's approximation of it, from x = 1 / n. */
INLINE Vector stirling_terms(Vector x) {
    Vector s = x * x;
    return x * (1.0 / 12 - s * (1.0 / 360 - s * (1.0 / 1260 - s * (1.0 / 1680))));
}

/* Written about the logarithm of each run's own end, so that rounding differs from run to run. */
void LOOP(leap_logs)(const Factors *ends, double from, double start, double *logs) {
    double x = ends->step / (ends->a + from * ends->step);
    Vector constant = start - stirling_terms(splat(x));
    for (size_t i = 0; i < ends->count; i += LANES) {
        Vector end = load_first(ends->index + i, ends->count - i);
        Leap leap = leap_to(end, from, x);
        Vector mean = vector_log(ends->a + end * ends->step) - leap.y * leap.remainder;
        Vector rest = stirling_terms(x * leap.inverse) - leap.log1p * 0.5;
        store_first(logs + i, leap.n * mean + (constant + rest), ends->count - i);
    }
}

void LOOP(leap_reciprocals)(const Factors *ends, double from, const double *weights,
                            double sums[2]) {
    double first = ends->a + from * ends->step;
    double x = ends->step / first;
    double s = x * x;
    Vector plain = {0};
    Vector indexed = {0};
    for (size_t i = 0; i < ends->count; i += LANES) {
        Leap leap = leap_to(load_first(ends->index + i, ends->count - i), from, x);
        Vector weight = load_first(weights + i, ends->count - i);
        Vector e2 = leap.inverse * leap.inverse;
        Vector e4 = e2 * e2;
        Vector bernoulli = (1 - e2) * (1.0 / 12) - (1 - e4) * (s / 120) +
                           (1 - e4 * e2) * (s * s / 252) - (1 - e4 * e4) * (s * s * s / 240);
        plain += weight * (leap.n * leap.ratio + leap.y * leap.inverse * 0.5 + x * bernoulli);
        indexed += weight * (leap.n * (leap.n * leap.remainder - leap.inverse * 0.5) - bernoulli);
    }
    sums[0] += vector_sum(plain) / first;
    sums[1] += (from * vector_sum(plain) + vector_sum(indexed)) / first;
}
