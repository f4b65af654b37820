/* Vectors of doubles, as wide as the instruction set being compiled for. */
#pragma once

#ifdef __AVX2__
#include <immintrin.h>
#endif
#include <math.h>
#include <stdint.h>
#include <string.h>

#include "kernel/block.h"

/* GROUP columns or components by STRIP vectors of rows make a tile that fits the registers. */
#if defined __AVX512F__
enum { LANES = 8, GROUP = 4 };
#elif defined __AVX2__
enum { LANES = 4, GROUP = 3 };
#else
enum { LANES = 2, GROUP = 3 };
#endif
enum { STRIP = 4, BLOCK_VECTORS = BLOCK_ROWS / LANES };

typedef double Vector __attribute__((vector_size(LANES * sizeof(double)), may_alias));
typedef uint64_t Bits __attribute__((vector_size(LANES * sizeof(double))));

#define INLINE static inline __attribute__((always_inline))

/* A loop of constant length, unrolled so that arrays indexed by it live in registers. */
#define UNROLLED(i, count) _Pragma("GCC unroll 16") for (size_t i = 0; (i) < (count); (i)++)

/* Calls function(n, ...) with n = min(remaining, GROUP) as a constant. */
#define WITH_GROUP(remaining, function, ...)                                                       \
    ((remaining) >= GROUP ? function(GROUP, __VA_ARGS__)                                           \
     : (remaining) == 1   ? function(1, __VA_ARGS__)                                               \
     : (remaining) == 2   ? function(2, __VA_ARGS__)                                               \
                          : function(GROUP - 1, __VA_ARGS__))

INLINE Vector *column(const double *columns, size_t index) {
    return (Vector *)(columns + index * BLOCK_ROWS);
}

INLINE Vector splat(double value) {
    return value - (Vector){0};
}

/* The first `count` lanes, or all if there are fewer, at any alignment. The rest load as 0. */
#if defined __AVX512F__
INLINE __mmask8 first_lanes(size_t count) {
    return (__mmask8)(count < LANES ? (1U << count) - 1 : 0xff);
}

INLINE Vector load_first(const double *from, size_t count) {
    return _mm512_maskz_loadu_pd(first_lanes(count), from);
}

INLINE void store_first(double *to, Vector v, size_t count) {
    _mm512_mask_storeu_pd(to, first_lanes(count), v);
}
#else
INLINE Vector load_first(const double *from, size_t count) {
    Vector v = {0};
    if (count >= LANES)
        memcpy(&v, from, sizeof v);
    else
        UNROLLED (lane, LANES - 1)
            v[lane] = lane < count ? from[lane] : 0;
    return v;
}

INLINE void store_first(double *to, Vector v, size_t count) {
    if (count >= LANES)
        memcpy(to, &v, sizeof v);
    else
        UNROLLED (lane, LANES - 1)
            if (lane < count)
                to[lane] = v[lane];
}
#endif

INLINE Vector vector_select(Bits mask, Vector chosen, Vector otherwise) {
    return (Vector)((mask & (Bits)chosen) | (~mask & (Bits)otherwise));
}

/* `value` where x is above the limit, and elsewhere 0. */
INLINE Vector vector_above(Vector x, double limit, Vector value) {
#if defined __AVX512F__
    return _mm512_maskz_mov_pd(_mm512_cmp_pd_mask(x, splat(limit), _CMP_GT_OQ), value);
#else
    return (Vector)((Bits)value & (Bits)(x > limit));
#endif
}

INLINE Vector vector_max(Vector a, Vector b) {
#if defined __AVX512F__
    return _mm512_max_pd(a, b);
#elif defined __AVX2__
    return _mm256_max_pd(a, b);
#else
    return vector_select((Bits)(a > b), a, b);
#endif
}

/* Each of four vectors' sum of lanes. */
#if defined __AVX512F__
INLINE __m256d four_sums(const Vector v[4]) {
    Vector front = _mm512_unpacklo_pd(v[0], v[1]) + _mm512_unpackhi_pd(v[0], v[1]);
    Vector back = _mm512_unpacklo_pd(v[2], v[3]) + _mm512_unpackhi_pd(v[2], v[3]);
    Vector halves = _mm512_permutex2var_pd(front, (__m512i){0, 1, 8, 9, 4, 5, 12, 13}, back) +
                    _mm512_permutex2var_pd(front, (__m512i){2, 3, 10, 11, 6, 7, 14, 15}, back);
    return _mm512_castpd512_pd256(halves) + _mm512_extractf64x4_pd(halves, 1);
}
#elif defined __AVX2__
INLINE __m256d four_sums(const Vector v[4]) {
    Vector front = _mm256_unpacklo_pd(v[0], v[1]) + _mm256_unpackhi_pd(v[0], v[1]);
    Vector back = _mm256_unpacklo_pd(v[2], v[3]) + _mm256_unpackhi_pd(v[2], v[3]);
    return _mm256_blend_pd(front, back, 0xc) + _mm256_permute2f128_pd(front, back, 0x21);
}
#endif

/* out[i] += the sum of the lanes of vectors[i], for i below a constant n of at most 4. Summing them
 * together takes half the shuffles. */
INLINE void add_sums(size_t n, const Vector *vectors, double *out) {
#ifdef __AVX2__
    Vector v[4];
    UNROLLED (i, 4)
        v[i] = vectors[i < n ? i : n - 1];
    __m256d sums = four_sums(v);
    if (n == 4)
        _mm256_storeu_pd(out, _mm256_loadu_pd(out) + sums);
    else
        UNROLLED (i, n)
            out[i] += sums[i];
#else
    UNROLLED (i, n)
        out[i] += vectors[i][0] + vectors[i][1];
#endif
}

INLINE double vector_sum(Vector v) {
    double sum = 0;
    add_sums(1, &v, &sum);
    return sum;
}

static const double LN2_HIGH = 0x1.62e42fee00000p-1; /* exact when multiplied by an exponent */
static const double LN2_LOW = 0x1.a39ef35793c76p-33;

/* The sum of terms[i] x^i for a constant count of at least 2. The even and the odd terms are summed
 * apart, which halves the wait for the result. */
INLINE Vector vector_polynomial(Vector x, const double *terms, size_t count) {
    Vector square = x * x;
    Vector halves[2] = {splat(terms[(count - 1) / 2 * 2]), splat(terms[count / 2 * 2 - 1])};
    UNROLLED (i, count - 2) {
        size_t power = count - 3 - i;
        halves[power % 2] = halves[power % 2] * square + terms[power];
    }
    return halves[0] + x * halves[1];
}

/* The exponential and logarithm below stand in for libmvec's, whose calls spill every register:
 * with those, a whole binomial pass takes 1.4 times as long. */

/* 2^n times `factor`, where `rounded` has n in its low bits. With registers wide enough to hold a
 * table of powers of 2, n may be any sixteenth, and a shorter series will do. */
#if defined __AVX512F__
enum { EXP_PARTS = 16, EXP_TERMS = 7 };

INLINE Vector times_power_of_2(Vector factor, Vector n, Vector rounded) {
    const Vector low = {0x1.0000000000000p+0, 0x1.0b5586cf9890fp+0, 0x1.172b83c7d517bp+0,
                        0x1.2387a6e756238p+0, 0x1.306fe0a31b715p+0, 0x1.3dea64c123422p+0,
                        0x1.4bfdad5362a27p+0, 0x1.5ab07dd485429p+0};
    const Vector high = {0x1.6a09e667f3bcdp+0, 0x1.7a11473eb0187p+0, 0x1.8ace5422aa0dbp+0,
                         0x1.9c49182a3f090p+0, 0x1.ae89f995ad3adp+0, 0x1.c199bdd85529cp+0,
                         0x1.d5818dcfba487p+0, 0x1.ea4afa2a490dap+0};
    return _mm512_scalef_pd(factor * _mm512_permutex2var_pd(low, (__m512i)rounded, high), n);
}
#else
enum { EXP_PARTS = 1, EXP_TERMS = 12 };

INLINE Vector times_power_of_2(Vector factor, Vector n, Vector rounded) {
    (void)n;
    return (Vector)((Bits)factor + ((Bits)rounded << 52));
}
#endif

/* exp(x) for x <= 700, within 2 ulp, and 0 below -700, short of the slow subnormal range.
 * With x = n log 2 + r, Taylor's series gives exp(r). */
INLINE Vector vector_exp(Vector x) {
    static const double taylor[] = {
        1,          1.0 / 2,     1.0 / 6,      1.0 / 24,      1.0 / 120,      1.0 / 720,
        1.0 / 5040, 1.0 / 40320, 1.0 / 362880, 1.0 / 3628800, 1.0 / 39916800, 1.0 / 479001600};
    const double rounder = 0x1.8p52 / EXP_PARTS; /* leaves the nearest n in the low bits of a sum */
    Vector rounded = x * M_LOG2E + rounder;
    Vector n = rounded - rounder;
    Vector r = x - n * LN2_HIGH - n * LN2_LOW;
    Vector series = 1 + r * vector_polynomial(r, taylor, EXP_TERMS);
    return vector_above(x, -700, times_power_of_2(series, n, rounded));
}

/* (atanh s - s) / s^3, from s^2, for s up to 0.18. */
INLINE Vector vector_atanh_tail(Vector square) {
    static const double terms[] = {1.0 / 3,  1.0 / 5,  1.0 / 7,  1.0 / 9, 1.0 / 11,
                                   1.0 / 13, 1.0 / 15, 1.0 / 17, 1.0 / 19};
    return vector_polynomial(square, terms, sizeof terms / sizeof *terms);
}

/* log(x) for a normal x above 0. With x = 2^n m and m near 1, log m = 2 atanh((m - 1) / (m + 1)).
 */
INLINE Vector vector_log(Vector x) {
    const uint64_t root_half = 0x3fe6a09e667f3bcdU;
    const uint64_t bias = 1024; /* keeps the exponent positive */
    Bits exponent = ((Bits)x - root_half + (bias << 52)) >> 52;
    Vector m = (Vector)((Bits)x - ((exponent - bias) << 52));
    Vector n = (Vector)(exponent | (Bits)splat(0x1p52)) - (0x1p52 + (double)bias);
    Vector s = (m - 1) / (m + 1);
    Vector square = s * s;
    return n * M_LN2 + (vector_atanh_tail(square) * square + 1) * (s + s);
}
