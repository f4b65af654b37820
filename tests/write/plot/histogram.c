/* Expected counts against GSL's distributions, observed ones against counting by hand. */
#include "write/plot/histogram.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_randist.h>
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "family/table.h"
#include "support/suite.h"
#include "write/plot/turnbull.h"

enum { BINS = 40 };

static char *columns[] = {"x"};
static const Schema PLAIN = {.n_columns = 1, .columns = columns};

/* `values` are two components of a family with one column. They last until the next call. */
static Margin margin_for(const char *family, const double *values, const Dataset *data,
                         const Schema *schema) {
    static Model model;
    static Mixture mixture;
    mixture_free(&mixture);
    model_free(&model);
    model = (Model){.schema = schema};
    ck_assert(formula_extend(&model.formula, span_of(family), family_named, &(Error){0}));
    model_init(&model);
    mixture = mixture_new(&model, 2);
    memcpy(mixture.values, values, 2 * model.size * sizeof *values);
    return margin_of(&mixture, data, (Variable){model.terms + model.n_terms - 1, 0});
}

static Histogram histogram_of(const char *family, const double *values, Dataset data,
                              const Schema *schema) {
    Margin margin = margin_for(family, values, &data, schema);
    return histogram_new(&margin, SPACING_EVEN, BINS);
}

static double expected_at(const Histogram *histogram, size_t k, double value) {
    return histogram_expected(histogram, k, bins_find(&histogram->bins, value));
}

static const double COINS[] = {0.25, 0.2, 0.75, 0.7};
static const double NORMALS[] = {0.5, 0, 1, 0.5, 3, 4};

TEST(equal_trials_give_a_bin_for_each_count) {
    Dataset data = {2, 2, (double[]){5, 10, 9, 10}, (double[]){3, 1}, NULL};
    Histogram histogram = histogram_of("binomial", COINS, data, &PLAIN);
    ck_assert_uint_eq(histogram.bins.count, 11);
    for (unsigned x = 0; x <= 10; x++) {
        ASSERT_NEAR(histogram.observed[x], x == 5 ? 3 : x == 9, 0);
        ASSERT_NEAR(expected_at(&histogram, 0, x), 1 * gsl_ran_binomial_pdf(x, 0.2, 10), 1e-12);
        ASSERT_NEAR(expected_at(&histogram, 1, x), 3 * gsl_ran_binomial_pdf(x, 0.7, 10), 1e-12);
    }
    histogram_free(&histogram);
}

TEST(varying_trials_give_rates) {
    Dataset data = {3, 2, (double[]){0, 2, 3, 10, 4, 4}, NULL, NULL};
    Histogram histogram = histogram_of("binomial", COINS, data, &PLAIN);
    ck_assert_uint_eq(histogram.bins.count, 11);
    ASSERT_NEAR(histogram.observed[0] * histogram.observed[4] * histogram.observed[10], 1, 0);
    double halves = gsl_ran_binomial_pdf(1, 0.7, 2) + gsl_ran_binomial_pdf(5, 0.7, 10) +
                    gsl_ran_binomial_pdf(2, 0.7, 4);
    ASSERT_NEAR(expected_at(&histogram, 1, 0.5), 0.75 * halves, 1e-12);
    ASSERT_NEAR(expected_at(&histogram, 0, 0), 0.25 * (pow(0.8, 2) + pow(0.8, 10) + pow(0.8, 4)),
                1e-12);
    histogram_free(&histogram);
}

TEST(exposures_scale_the_expected_counts) {
    Dataset data = {2, 2, (double[]){0, 0.5, 20, 2}, NULL, NULL};
    Histogram histogram = histogram_of("poisson", (double[]){0.5, 1, 0.5, 8}, data, &PLAIN);
    ASSERT_NEAR(histogram.bins.width, 1, 0);
    double from_two_to_three =
        gsl_ran_poisson_pdf(1, 0.5) + gsl_ran_poisson_pdf(4, 2) + gsl_ran_poisson_pdf(5, 2);
    ASSERT_NEAR(expected_at(&histogram, 0, 2.5), 0.5 * from_two_to_three, 1e-12);
    histogram_free(&histogram);
}

TEST(zero_never_shares_a_bin) {
    Dataset data = {3, 2, (double[]){0, 1, 1, 1, 100, 1}, (double[]){7, 5, 8}, NULL};
    Histogram histogram = histogram_of("poisson", (double[]){0.6, 0.5, 0.4, 100}, data, &PLAIN);
    ASSERT_NEAR(histogram.bins.width, 10, 0);
    ASSERT_NEAR(histogram.observed[0], 7, 0);
    ASSERT_NEAR(histogram.observed[1], 5, 0);
    ASSERT_NEAR(histogram.observed[10], 8, 0);
    ASSERT_NEAR(histogram_expected(&histogram, 0, 0), 12 * exp(-0.5), 1e-12);
    histogram_free(&histogram);
}

TEST(peaks_far_narrower_than_a_bin_keep_their_rows) {
    Dataset data = {2, 2, (double[]){2.1e11, 1e12, 7.1e11, 1e12}, (double[]){25, 75}, NULL};
    Histogram histogram =
        histogram_of("binomial", (double[]){0.25, 0.21, 0.75, 0.71}, data, &PLAIN);
    ASSERT_NEAR(expected_at(&histogram, 0, 2.1e11), 25, 1e-6);
    ASSERT_NEAR(expected_at(&histogram, 1, 7.1e11), 75, 1e-6);
    histogram_free(&histogram);
}

TEST_EACH(normal_counts_do_not_depend_on_units, 3) {
    double unit = (double[]){1, 1e-150, 1e150}[_i];
    Dataset data = {2, 1, (double[]){-2.25 * unit, 3.75 * unit}, NULL, NULL};
    double values[] = {0.5, 0, unit * unit, 0.5, 3 * unit, 4 * unit * unit};
    Histogram histogram = histogram_of("gaussian", values, data, &PLAIN);
    ASSERT_NEAR(histogram.bins.width / unit, 0.5, 1e-12);
    ASSERT_NEAR(expected_at(&histogram, 1, 1.2 * unit),
                gsl_cdf_ugaussian_P(-0.75) - gsl_cdf_ugaussian_P(-1), 1e-9);
    histogram_free(&histogram);
}

TEST(a_lognormal_is_not_drawn_as_a_normal) {
    Dataset data = {2, 1, (double[]){0.3, 5.7}, NULL, NULL};
    Histogram histogram =
        histogram_of("lognormal", (double[]){0.5, 0, 0.5, 0.5, 1, 2}, data, &PLAIN);
    ASSERT_NEAR(histogram.bins.width, 0.5, 0);
    ASSERT_NEAR(expected_at(&histogram, 1, 1.2),
                gsl_cdf_lognormal_P(1.5, 1, 2) - gsl_cdf_lognormal_P(1, 1, 2), 1e-9);
    histogram_free(&histogram);
}

TEST(a_zero_component_has_all_its_rows_at_zero) {
    Dataset data = {2, 2, (double[]){0, 1, 3, 1}, (double[]){6, 4}, NULL};
    Histogram histogram = histogram_of("zero+poisson", (double[]){0.3, 0, 0.7, 2}, data, &PLAIN);
    ASSERT_NEAR(histogram_fitted(&histogram, 0), 3 + 7 * exp(-2), 1e-12);
    ASSERT_NEAR(histogram_fitted(&histogram, 1), 14 * exp(-2), 1e-12);
    histogram_free(&histogram);
}

TEST(a_far_outlier_is_counted_and_left_out) {
    Dataset data = {3, 2, (double[]){0, 1, 4, 1, 1e9, 1}, (double[]){500, 500, 2}, NULL};
    Histogram histogram = histogram_of("poisson", (double[]){0.998, 2, 0.002, 1e9}, data, &PLAIN);
    ck_assert_uint_eq(histogram.bins.count, 5);
    ASSERT_NEAR(histogram.outside, 2, 0);
    histogram_free(&histogram);
}

TEST(a_truncated_mixture_expects_all_its_rows_in_range) {
    Schema schema = PLAIN;
    schema.truncated = true;
    schema.seen = (Bounds){1, INFINITY};
    Dataset data = {2, 2, (double[]){1, 1, 5, 1}, (double[]){6, 4}, NULL};
    Histogram histogram = histogram_of("poisson", (double[]){0.5, 1, 0.5, 4}, data, &schema);
    double seen = 1 - (exp(-1) + exp(-4)) / 2;
    ASSERT_NEAR(histogram.bins.edges[0], 0.5, 0);
    ASSERT_NEAR(expected_at(&histogram, 0, 2), 5 * gsl_ran_poisson_pdf(2, 1) / seen, 1e-12);
    histogram_free(&histogram);
}

TEST(binned_rows_keep_their_bins) {
    Schema schema = PLAIN;
    schema.censored = true;
    Dataset data = {3, 2, (double[]){0, 1, 1, 3, 3, INFINITY}, (double[]){4, 5, 1}, NULL};
    Histogram histogram = histogram_of("gaussian", NORMALS, data, &schema);
    ck_assert_uint_eq(histogram.bins.count, 2);
    ASSERT_NEAR(histogram.observed[1] * bins_stretch(&histogram.bins, 1), 2.5, 0);
    ASSERT_NEAR(histogram.beyond, 1, 1e-6);
    ASSERT_NEAR(histogram_expected(&histogram, 1, 1), 5 * (0.5 - gsl_cdf_ugaussian_P(-1)), 1e-6);
    histogram_free(&histogram);
}

static double normals_below(double x) {
    return (gsl_cdf_ugaussian_P(x) + gsl_cdf_gaussian_P(x - 3, 2)) / 2;
}

TEST(a_censored_row_is_shared_out_and_not_put_at_its_bound) {
    Schema schema = PLAIN;
    schema.censored = true;
    Dataset data = {3, 2, (double[]){-INFINITY, 1, 2.2, 2.2, 5.5, 5.5}, (double[]){8, 1, 1}, NULL};
    Histogram histogram = histogram_of("gaussian", NORMALS, data, &schema);
    ASSERT_NEAR(histogram.bins.width, 0.5, 0);
    ASSERT_NEAR(histogram.imputed[bins_find(&histogram.bins, 0.7)],
                8 * (1 - normals_below(0.5) / normals_below(1)), 1e-6);
    ASSERT_NEAR(histogram_rows(&histogram, bins_find(&histogram.bins, 1.2)), 0, 0);
    histogram_free(&histogram);
}

/* Deaths at 1, 3 and 4, and losses at 1 and 3.5: Kaplan and Meier's steps are 4/5, 2/3 and 0. */
TEST(turnbulls_estimate_is_kaplan_and_meiers_for_survivors) {
    Schema schema = PLAIN;
    schema.censored = true;
    Dataset data = {5, 2, (double[]){1, 1, 1, INFINITY, 3, 3, 3.5, INFINITY, 4, 4}, NULL, NULL};
    Margin margin = margin_for("gaussian", NORMALS, &data, &schema);
    double above[6];
    turnbull_above(&margin, (double[]){0, 1, 2, 3, 3.5, 4}, 6, above);
    double expected[] = {1, 0.8, 0.8, 1.6 / 3, 1.6 / 3, 0};
    for (size_t i = 0; i < 6; i++)
        ASSERT_NEAR(above[i], expected[i], 1e-4);
}

TEST(a_log_axis_has_ticks_at_powers_of_ten) {
    Ticks ticks = axis_ticks(&(Axis){.range = {0.05, 200}, .spacing = SPACING_LOG}, 0.2);
    ck_assert_uint_eq(ticks.count, 4);
    ck_assert_str_eq(ticks.numerals[0].text, "0.1");
    ck_assert_str_eq(ticks.numerals[3].text, "100");
}

TEST(labels_have_the_digits_that_tell_ticks_apart) {
    static const struct {
        double value, step;
        const char *text;
    } cases[] = {{0.1 + 0.2, 0.1, "0.3"},   {-1e-17, 0.5, "0.0"},         {1e8 + 2, 2, "100000002"},
                 {1.5e12, 5e11, "1.5e+12"}, {-2e-150, 1e-150, "-2e-150"}, {0, 1e20, "0"}};
    for (size_t i = 0; i < LENGTH(cases); i++) {
        Numeral label = axis_numeral(cases[i].value, cases[i].step);
        ck_assert_str_eq(label.text, cases[i].text);
    }
}
