#include "base/special.h"

#include <gsl/gsl_sf_log.h>
#include <math.h>

#include "base/climb.h"
#include "base/memory.h"
#include "support/suite.h"

static const double COUNTS[] = {0, 1, 2, 7, 14, 15, 16, 29, 30, 171, 5000, 1e6};

TEST_EACH(factorials_and_binomial_coefficients_match_lgammal, LENGTH(COUNTS)) {
    double k = COUNTS[_i];
    ASSERT_NEAR(log_factorial(k), (double)lgammal(k + 1), 1e-15 * (k + 1) * log(k + 9));
    for (size_t j = 0; j < LENGTH(COUNTS); j++) {
        double rest = COUNTS[j];
        double want = (double)(lgammal(k + rest + 1) - lgammal(k + 1) - lgammal(rest + 1));
        ASSERT_NEAR(log_choose(k + rest, k), want, 1e-14 * want + 5e-12);
    }
}

/* At the mode, the normal limit is off by about 1/n. */
TEST(densities_keep_their_precision_at_huge_counts) {
    ASSERT_NEAR(log_poisson(1e15, 1e15), -log(2 * M_PI * 1e15) / 2, 1e-13);
    ASSERT_NEAR(log_binomial(1e15, 3e15, 0.25, 0.75), -log(2 * M_PI * 4e15 * 0.25 * 0.75) / 2,
                1e-13);
    ASSERT_NEAR(log_poisson(1e14 + 1e7, 1e14), -log(2 * M_PI * 1e14) / 2 - 0.5, 1e-7);
}

TEST(the_remainder_of_log1p_matches_gsl) {
    for (int i = -60; i < 80; i++) {
        double y = pow(1.3, i);
        ASSERT_NEAR(log1p_remainder(y) * y * y / -gsl_sf_log_1plusx_mx(y), 1, 3e-15);
    }
    ASSERT_NEAR(log1p_remainder(0), 0.5, 0);
}

TEST(impossible_and_certain_counts) {
    ASSERT_NEAR(log_poisson(0, 0), 0, 0);
    ASSERT_NEAR(log_poisson(1, 0), -INFINITY, 0);
    ASSERT_NEAR(log_binomial(0, 5, 0, 1), 0, 0);
    ASSERT_NEAR(log_binomial(5, 0, 1, 0), 0, 0);
    ASSERT_NEAR(log_binomial(2, 3, 1, 0), -INFINITY, 0);
}

/* The slope of peak * log x - x. */
static double gamma_slope(double x, const void *peak) {
    return *(const double *)peak / (x + 1e-300) - 1;
}

TEST(climb_finds_a_peak_from_far_on_either_side) {
    const double starts[] = {0, 1e-9, 2.9, 3, 1e9};
    for (size_t i = 0; i < LENGTH(starts); i++)
        ASSERT_NEAR(climb(gamma_slope, &(double){3}, starts[i], 1e-3, 1e12), 3, 1e-10);
}

TEST(climb_ends_exactly_on_a_boundary) {
    ASSERT_NEAR(climb(gamma_slope, &(double){0}, 5, 1e-3, 100), 0, 0);
    ASSERT_NEAR(climb(gamma_slope, &(double){1e6}, 5, 1e-3, 100), 100, 0);
}
