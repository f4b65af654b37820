/* Expected counts against GSL's distributions, observed ones against counting by hand. */
#include "write/plot/histogram.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_randist.h>
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "family/table.h"
#include "support/suite.h"
#include "write/plot/scale.h"

enum { BINS = 40 };

/* `values` are two components of a family with one column. */
static Histogram histogram_of(const char *family, const double *values, Dataset data) {
    static char *columns[] = {"x"};
    Schema schema = {.n_columns = 1, .columns = columns};
    Model model = {formula_of(family_named(family)), .schema = &schema};
    model_init(&model);
    Mixture mixture = mixture_new(&model, 2);
    memcpy(mixture.values, values, 2 * model.size * sizeof *values);
    Histogram histogram = histogram_new(&mixture, &data, 0, BINS);
    mixture_free(&mixture);
    model_free(&model);
    return histogram;
}

static const double COINS[] = {0.25, 0.2, 0.75, 0.7};

TEST(equal_trials_give_a_bin_for_each_count) {
    Dataset data = {2, 2, (double[]){5, 10, 9, 10}, (double[]){3, 1}, NULL};
    Histogram histogram = histogram_of("binomial", COINS, data);
    ck_assert_uint_eq(histogram.bins, 11);
    for (unsigned x = 0; x <= 10; x++) {
        ASSERT_NEAR(histogram.observed[x], x == 5 ? 3 : x == 9, 0);
        ASSERT_NEAR(histogram_curve(&histogram, 0)[x], 1 * gsl_ran_binomial_pdf(x, 0.2, 10), 1e-12);
        ASSERT_NEAR(histogram_curve(&histogram, 1)[x], 3 * gsl_ran_binomial_pdf(x, 0.7, 10), 1e-12);
    }
    histogram_free(&histogram);
}

TEST(varying_trials_give_rates) {
    Dataset data = {3, 2, (double[]){0, 2, 3, 10, 4, 4}, NULL, NULL};
    Histogram histogram = histogram_of("binomial", COINS, data);
    ck_assert_str_eq(histogram.name, "successes/trials");
    ck_assert_uint_eq(histogram.bins, 10);
    ASSERT_NEAR(histogram.observed[0] * histogram.observed[3] * histogram.observed[9], 1, 0);
    double halves = gsl_ran_binomial_pdf(1, 0.7, 2) + gsl_ran_binomial_pdf(5, 0.7, 10) +
                    gsl_ran_binomial_pdf(2, 0.7, 4);
    ASSERT_NEAR(histogram_curve(&histogram, 1)[5], 0.75 * halves, 1e-12);
    histogram_free(&histogram);
}

TEST(exposures_scale_the_expected_counts) {
    Dataset data = {2, 2, (double[]){0, 0.5, 20, 2}, NULL, NULL};
    Histogram histogram = histogram_of("poisson", (double[]){0.5, 1, 0.5, 8}, data);
    ASSERT_NEAR(histogram.width, 1, 0);
    double from_two_to_three =
        gsl_ran_poisson_pdf(1, 0.5) + gsl_ran_poisson_pdf(4, 2) + gsl_ran_poisson_pdf(5, 2);
    ASSERT_NEAR(histogram_curve(&histogram, 0)[2], 0.5 * from_two_to_three, 1e-12);
    histogram_free(&histogram);
}

TEST(peaks_far_narrower_than_a_bin_keep_their_rows) {
    Dataset data = {2, 2, (double[]){2.1e11, 1e12, 7.1e11, 1e12}, (double[]){25, 75}, NULL};
    Histogram histogram = histogram_of("binomial", (double[]){0.25, 0.21, 0.75, 0.71}, data);
    ASSERT_NEAR(histogram_curve(&histogram, 0)[histogram_bin(&histogram, 2.1e11)], 25, 0.3);
    ASSERT_NEAR(histogram_curve(&histogram, 1)[histogram_bin(&histogram, 7.1e11)], 75, 0.3);
    histogram_free(&histogram);
}

TEST_EACH(normal_counts_do_not_depend_on_units, 3) {
    double unit = (double[]){1, 1e-150, 1e150}[_i];
    Dataset data = {2, 1, (double[]){-2.25 * unit, 3.75 * unit}, NULL, NULL};
    double values[] = {0.5, 0, unit * unit, 0.5, 3 * unit, 4 * unit * unit};
    Histogram histogram = histogram_of("gaussian", values, data);
    ASSERT_NEAR(histogram.width / unit, 0.5, 1e-12);
    size_t point = histogram_bin(&histogram, 1.2 * unit) * histogram.steps + histogram.steps / 2;
    ASSERT_NEAR(histogram_curve(&histogram, 1)[point],
                gsl_cdf_ugaussian_P(-0.75) - gsl_cdf_ugaussian_P(-1), 1e-9);
    histogram_free(&histogram);
}

TEST(a_far_outlier_is_counted_and_left_out) {
    Dataset data = {3, 2, (double[]){0, 1, 4, 1, 1e9, 1}, (double[]){500, 500, 2}, NULL};
    Histogram histogram = histogram_of("poisson", (double[]){0.998, 2, 0.002, 1e9}, data);
    ck_assert_uint_eq(histogram.bins, 5);
    ASSERT_NEAR(histogram.outside, 2, 0);
    histogram_free(&histogram);
}

TEST(labels_have_the_digits_that_tell_ticks_apart) {
    static const struct {
        double value, step;
        const char *text;
    } cases[] = {{0.1 + 0.2, 0.1, "0.3"},   {-1e-17, 0.5, "0.0"},         {1e8 + 2, 2, "100000002"},
                 {1.5e12, 5e11, "1.5e+12"}, {-2e-150, 1e-150, "-2e-150"}, {0, 1e20, "0"}};
    for (size_t i = 0; i < LENGTH(cases); i++) {
        ScaleLabel label = scale_label(cases[i].value, cases[i].step);
        ck_assert_str_eq(label.text, cases[i].text);
    }
}
