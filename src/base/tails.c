/* The smaller tail is a density times a series or a continued fraction (DLMF 8.7.1, 8.9.2 and
 * 8.17.22), and the larger is what it leaves. The densities hold at any size. */
#include "base/tails.h"

#include <float.h>
#include <gsl/gsl_math.h>
#include <gsl/gsl_sf_erf.h>
#include <math.h>

#include "base/special.h"

/* Near the centre they need about the root of the shape. */
enum { MAX_TERMS = 1000000 };

double log_normal_tail(double z, bool upper) {
    double x = (upper ? z : -z) * M_SQRT1_2;
    if (x < 0)
        return log1p(-erfc(-x) / 2);
    return x < 25 ? log(erfc(x) / 2) : x < 1e50 ? gsl_sf_log_erfc(x) - M_LN2 : -x * x;
}

double log_complement(double log_p) {
    return log(-expm1(fmin(log_p, 0)));
}

/* The value of b0 + a1 / (b1 + a2 / (b2 + ...)) so far, by Lentz's method. */
typedef struct {
    double value, ratio, inverse;
} Fraction;

/* Returns whether the term still changed it. */
static bool extend(Fraction *fraction, double a, double b) {
    double denominator = b + a * fraction->inverse;
    double ratio = b + a / fraction->ratio;
    fraction->inverse = 1 / (denominator != 0 ? denominator : DBL_MIN);
    fraction->ratio = ratio != 0 ? ratio : DBL_MIN;
    fraction->value *= fraction->ratio * fraction->inverse;
    return fabs(fraction->ratio * fraction->inverse - 1) > 2 * DBL_EPSILON;
}

static double log_gamma_below(double shape, double x) {
    double sum = 1;
    double term = 1;
    for (int n = 1; n < MAX_TERMS && term > DBL_EPSILON / 8 * sum; n++)
        sum += term *= x / (shape + n);
    return log_poisson(shape, x) + log(sum);
}

static double log_gamma_above(double shape, double x) {
    Fraction fraction = {x + 1 - shape, x + 1 - shape, 0};
    for (int n = 1; n < MAX_TERMS && extend(&fraction, n * (shape - n), x + 1 - shape + 2 * n);)
        n++;
    return log_poisson(shape, x) + log(shape / fraction.value);
}

double log_gamma_tail(double shape, double x, bool upper) {
    if (!(x > 0) || isinf(x))
        return upper == !(x > 0) ? 0 : -INFINITY;
    bool above = x > shape + 1;
    double smaller = above ? log_gamma_above(shape, x) : log_gamma_below(shape, x);
    return above == upper ? smaller : log_complement(smaller);
}

/* `y` is 1 - x. */
static double log_beta_below(double a, double b, double x, double y) {
    Fraction fraction = {1, 1, 0};
    for (int m = 0; m < MAX_TERMS; m++) {
        bool odd = extend(&fraction, -(a + m) / (a + 2 * m) * (a + b + m) / (a + 2 * m + 1) * x, 1);
        bool even =
            extend(&fraction, (m + 1) / (a + 2 * m + 1) * (b - m - 1) / (a + 2 * m + 2) * x, 1);
        if (!odd && !even)
            break;
    }
    return log_binomial(a, b, x, y) + log(b / (a + b) / fraction.value);
}

double log_beta_tail(double a, double b, double x, bool upper) {
    if (!(x > 0 && x < 1))
        return upper == !(x > 0) ? 0 : -INFINITY;
    bool above = x > (a + 1) / (a + b + 2);
    double smaller = above ? log_beta_below(b, a, 1 - x, x) : log_beta_below(a, b, x, 1 - x);
    return above == upper ? smaller : log_complement(smaller);
}
