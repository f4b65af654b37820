#include "base/special.h"

#include <gsl/gsl_math.h>
#include <math.h>

static const double LOG_ROOT_2PI = (M_LN2 + M_LNPI) / 2;

/* From here on, five terms of Stirling's series are exact to rounding. */
static const double STIRLING_FROM = 15;

static double stirling(double n) {
    return (n + 0.5) * log(n) - n + LOG_ROOT_2PI;
}

/* Most counts are small, and the differences of this table are good to 1e-12. */
enum { TABLED = 1024 };
static double log_factorials[TABLED];

__attribute__((constructor)) static void fill_table(void) {
    long double sum = 0;
    for (int n = 2; n < TABLED; n++)
        log_factorials[n] = (double)(sum += log(n));
}

double log_factorial(double n) {
    if (n < TABLED && n == (int)n)
        return log_factorials[(int)n];
    int sign = 0;
    return n < STIRLING_FROM ? lgamma_r(n + 1, &sign) : stirling(n) + stirling_error(n);
}

double stirling_error(double n) {
    if (n < STIRLING_FROM) {
        int sign = 0;
        return lgamma_r(n + 1, &sign) - stirling(n);
    }
    double inverse = 1 / n;
    double s = inverse * inverse;
    return inverse * (1.0 / 12 - s * (1.0 / 360 - s * (1.0 / 1260 - s * (1.0 / 1680 - s / 1188))));
}

double log_choose(double n, double k) {
    if (n < TABLED)
        return log_factorials[(int)n] - log_factorials[(int)k] - log_factorials[(int)(n - k)];
    double few = fmin(k, n - k);
    double many = n - few;
    if (few == 0)
        return 0;
    double falling = few * (log(n) - 1) + (many + 0.5) * log1p(few / many);
    return falling + stirling_error(n) - stirling_error(many) - log_factorial(few);
}

/* (atanh v - v) / v^3, from v^2, for v up to 1/9. */
static double atanh_tail(double square) {
    double series = 0;
#pragma GCC unroll 9
    for (int odd = 19; odd >= 3; odd -= 2)
        series = series * square + 1.0 / odd;
    return series;
}

/* count log(count / mean) + mean - count. Near the mean its terms cancel, and a series serves. */
static double deviance(double count, double mean) {
    double excess = count - mean;
    double v = excess / (count + mean);
    if (!(fabs(v) < 0.1))
        return count * log(count / mean) - excess;
    return v * (excess + 2 * count * v * v * atanh_tail(v * v));
}

double log_poisson(double count, double mean) {
    if (count == 0)
        return -mean;
    return -deviance(count, mean) - stirling_error(count) - LOG_ROOT_2PI - log(count) / 2;
}

double log_binomial(double successes, double failures, double p, double q) {
    double trials = successes + failures;
    if (trials == 0)
        return 0;
    if (successes == 0)
        return failures * (p < 0.5 ? log1p(-p) : log(q));
    if (failures == 0)
        return successes * (q < 0.5 ? log1p(-q) : log(p));
    return stirling_error(trials) - stirling_error(successes) - stirling_error(failures) -
           deviance(successes, trials * p) - deviance(failures, trials * q) - LOG_ROOT_2PI -
           log(successes * (failures / trials)) / 2;
}

/* With v = y / (2 + y), log(1 + y) = 2 atanh v, and y - 2 v = y v. */
double log1p_remainder(double y) {
    if (!(fabs(y) < 0.2))
        return (y - log1p(y)) / y / y;
    double inverse = 1 / (2 + y);
    double v = y * inverse;
    return inverse * (1 - 2 * v * inverse * atanh_tail(v * v));
}

double expm1_remainder(double u) {
    if (fabs(u) > 0.01)
        return expm1(u) - u;
    return u * u * (1.0 / 2 + u * (1.0 / 6 + u * (1.0 / 24 + u * (1.0 / 120 + u / 720))));
}

GammaPeak gamma_peak(double shape) {
    _Alignas(64) static const double ONE[BLOCK_STEP] = {1};
    GammaPeaks peaks;
    kernel->gamma_peaks(BLOCK_STEP, shape, ONE, &peaks);
    return gamma_peak_at(&peaks, 0);
}

double angle_wrap(double angle, double period) {
    double wrapped = fmod(angle, period);
    wrapped += wrapped < 0 ? period : 0;
    return wrapped < period ? wrapped : 0;
}
