/* Against GSL where it holds, and far out against closed forms. */
#include <gsl/gsl_cdf.h>
#include <math.h>

#include "base/tails.h"
#include "support/suite.h"

static const double SHAPES[] = {0.05, 0.5, 1, 3, 17.5, 400};
static const double SHARES[] = {1e-6, 0.01, 0.3, 0.5, 0.9, 0.999};

TEST_EACH(tails_agree_with_gsl, 36) {
    double a = SHAPES[_i / 6];
    double b = SHAPES[(_i + 2) % 6];
    double x = SHARES[_i % 6];
    ASSERT_NEAR(exp(log_gamma_tail(a, 2 * a * x, false)), gsl_cdf_gamma_P(2 * a * x, a, 1), 1e-12);
    ASSERT_NEAR(exp(log_gamma_tail(a, 2 * a * x, true)), gsl_cdf_gamma_Q(2 * a * x, a, 1), 1e-12);
    ASSERT_NEAR(exp(log_beta_tail(a, b, x, false)), gsl_cdf_beta_P(x, a, b), 1e-11);
    ASSERT_NEAR(exp(log_beta_tail(a, b, x, true)), gsl_cdf_beta_Q(x, a, b), 1e-11);
    ASSERT_NEAR(log_normal_tail(8 * x - 4, false), log(gsl_cdf_ugaussian_P(8 * x - 4)), 1e-12);
    ASSERT_NEAR(log_normal_tail(8 * x - 4, true), log(gsl_cdf_ugaussian_Q(8 * x - 4)), 1e-12);
}

TEST(far_tails_do_not_underflow) {
    ASSERT_NEAR(log_gamma_tail(2, 5000, true), log(5001) - 5000, 1e-9);
    ASSERT_NEAR(log_beta_tail(3000, 1, 0.1, false), 3000 * log(0.1), 1e-9);
    ASSERT_NEAR(log_beta_tail(1, 3000, 0.9, true), 3000 * log(0.1), 1e-9);
    ASSERT_NEAR(log_normal_tail(100, true), -5000 - log(100 * sqrt(2 * M_PI)) - 1e-4, 1e-7);
}
