#include "family/shared/circle.h"

#include <gsl/gsl_integration.h>
#include <gsl/gsl_randist.h>
#include <gsl/gsl_sf_bessel.h>
#include <math.h>

#include "base/memory.h"

enum { NODES = 32 };
static const double NEGLIGIBLE_FALL = 40; /* of the log density */

double circle_log_peak(double concentration) {
    return -log(2 * M_PI * gsl_sf_bessel_I0_scaled(concentration));
}

/* The ratio cancels at both ends, where its series take over. */
double circle_variance(double k) {
    if (k > 2000)
        return (0.5 + (0.125 + (0.125 + 25.0 / 128 / k) / k) / k) / k;
    return k < 1e-8 ? 1 - k / 2 : 1 - gsl_sf_bessel_I1_scaled(k) / gsl_sf_bessel_I0_scaled(k);
}

/* k (1 - cos x) */
static double fall_at(double k, double x) {
    return 2 * k * sin(x / 2) * sin(x / 2);
}

/* Gauss-Legendre quadrature, from `near` the mode for as far as the density counts. */
static double log_slope_mass(const gsl_integration_glfixed_table *rule, double k, double near,
                             double far) {
    double top = fall_at(k, near);
    if (top + NEGLIGIBLE_FALL < 2 * k)
        far = fmin(far, 2 * asin(sqrt((top + NEGLIGIBLE_FALL) / (2 * k))));
    double sum = 0;
    for (size_t i = 0; i < NODES; i++) {
        double x = 0, weight = 0;
        gsl_integration_glfixed_point(near, far, i, &x, &weight, rule);
        sum += weight * exp(top - fall_at(k, x));
    }
    return log(fmax(sum, 0)) - top;
}

/* The arc is cut at each multiple of pi, so that the density only rises or falls along a piece. */
double circle_log_arc(double concentration, double from, double to) {
    gsl_integration_glfixed_table *rule =
        memory_checked(gsl_integration_glfixed_table_alloc(NODES));
    double total = -INFINITY;
    double start = remainder(from, 2 * M_PI);
    double end = start + (to - from);
    for (int half = -1; half <= 2; half++) {
        double low = fmax(start, half * M_PI), high = fmin(end, (half + 1) * M_PI);
        if (!(low < high))
            continue;
        double mode = half > 0 ? 2 * M_PI : 0;
        double a = fabs(low - mode), b = fabs(high - mode);
        double piece = log_slope_mass(rule, concentration, fmin(a, b), fmax(a, b));
        total = isinf(total) ? piece : fmax(total, piece) + log1p(exp(-fabs(total - piece)));
    }
    gsl_integration_glfixed_table_free(rule);
    return total + circle_log_peak(concentration);
}

/* By rejection, from a flat density or from a normal: 1 - cos x is at least 2 (x / pi)^2. */
double circle_draw(Random *random, double k) {
    for (;;) {
        double z = k < 1 ? 0 : gsl_ran_gaussian_ziggurat(random, 1);
        double x = M_PI * (k < 1 ? 2 * random_uniform(random) - 1 : z / (2 * sqrt(k)));
        if (fabs(x) <= M_PI && log(random_uniform(random)) <= z * z / 2 - fall_at(k, x))
            return x;
    }
}
