/* Which maximum is reported, and which K, where components have a free spread. */
#include <math.h>

#include <string.h>

#include "base/memory.h"
#include "family/shared/spread.h"
#include "support/command.h"
#include "support/groups.h"

/* From eleven rows, by chaining scipy's Student predictive densities row after row. */
TEST(the_occam_factor_matches_a_chain_of_predictions) {
    const Scale scales[] = {{.unit = 5, .resolution = 0.5, .range = 20},
                            {.unit = 5, .resolution = 0.5, .range = 18}};
    const double variances[] = {5.0 / 3, 7.0 / 6, 7.0 / 6, 89.0 / 36, 18, -7.2, -7.2, 18.96};
    Spreads spreads = {2, 2, true, 1, scales, (double[]){6, 5}, variances, 0};
    ASSERT_NEAR(spreads_occam(&spreads), -15.38597053381611, 1e-5);
}

/* Ten rows at one value. With their spread known to be that of rounding, only the mean is left to
 * integrate, and the likelihood that is given up is that at the floor. */
TEST(a_point_mass_has_the_evidence_of_its_rounding) {
    const Scale scale = {.unit = 1, .resolution = 0.1, .range = 5};
    Spreads spreads = {1, 1, false, 1, &scale, (double[]){10}, (double[]){SPREAD_FLOOR}, 0};
    double rounding = 0.01 / 12;
    double evidence = -5 * (log(2 * M_PI * rounding) + 1) + log(sqrt(2 * M_PI * rounding / 10) / 5);
    ASSERT_NEAR(spreads_occam(&spreads), evidence + 5 * log(2 * M_PI * SPREAD_FLOOR), 1e-3);
}

TEST_EACH(a_mild_outlier_does_not_take_the_component_of_a_group, 4) {
    Problem *problem =
        groups_new(GROUPS({50, 0, 0, 1}, {50, 3, 0, 1}, {1, 9, 0, 0}), 1, (uint64_t)_i);
    Result result = groups_fit(problem, 2);
    ck_assert_pstr_eq(result.summary.warnings[WARNING_DEGENERATE], NULL);
    result_free(&result);
    problem_free(problem);
}

/* The evidence, less a constant, for a narrow component beside one of variance 1. */
static double evidence_if_narrow(double rows, double variance) {
    const Scale scale = {.unit = 1, .resolution = 1e-6, .range = 5};
    Spreads spreads = {2, 1, false, 1, &scale, (double[]){500, rows}, (double[]){1, variance}, 0};
    return spreads_occam(&spreads) - rows / 2 * log(variance);
}

TEST(narrowness_is_evidence_only_in_more_than_a_few_rows) {
    ck_assert_double_lt(evidence_if_narrow(4, 1e-6) - evidence_if_narrow(4, 1e-2), 1);
    ck_assert_double_gt(evidence_if_narrow(8, 1e-6) - evidence_if_narrow(8, 1e-2), 10);
}

static double mean_found(const Group *groups, size_t columns, size_t k, size_t problems) {
    double sum = 0;
    for (size_t seed = 0; seed < problems; seed++) {
        Problem *problem = groups_new(groups, columns, seed);
        Result result = groups_fit(problem, k);
        sum += groups_found(groups, problem, &result.mixture);
        result_free(&result);
        problem_free(problem);
    }
    return sum / (double)problems;
}

TEST(slivers_lose_to_overlapping_groups) {
    size_t slivers = 0;
    for (uint64_t seed = 0; seed < 20; seed++) {
        Problem *problem = groups_new(GROUPS({50, 0, 0, 1}, {50, 3, 0, 1}), 2, seed);
        Result result = groups_fit(problem, 2);
        slivers += fabs(mixture_weight(&result.mixture, 0) - 0.5) > 0.38;
        result_free(&result);
        problem_free(problem);
    }
    ck_assert_uint_le(slivers, 1);
}

TEST(groups_are_found_in_ten_columns) {
    ck_assert_double_gt(mean_found(GROUPS({50, 0, 0, 1}, {50, 5, 0, 1}), 10, 2, 4), 0.96);
}

TEST_EACH(one_group_stays_one, 3) {
    const Group *one = GROUPS({(size_t[]){12, 40, 40}[_i], 0, 0, 1});
    size_t split = 0;
    for (uint64_t seed = 0; seed < 40; seed++) {
        Problem *problem = groups_new(one, 1 + (size_t)_i / 2, seed);
        Result result = groups_fit(problem, 0);
        split += result.summary.k > 1;
        result_free(&result);
        problem_free(problem);
    }
    ck_assert_uint_le(split, 2);
}

static const struct {
    Group groups[5];
    size_t columns, k;
    const char *seat;
} EVIDENT[] = {
    {{{30, 0, 0, 0}, {30, 6, 0, 1}, {30, 14, 0, 1}},
     1,
     3,
     "component 1 sits on 30 rows equal to 0."},
    {{{100, 0, 0, 1}, {100, 10, 0, 1}, {1, 999, 0, 0}}, 1, 3, "1 row equal to 999."},
    {{{25, 0, 0, 1}, {25, 7, 0, 1}, {1, 1e30, 0, 0}}, 2, 3, "1 row with x1 equal to"},
    {{{60, 0, 0, 1}, {60, 8, 0, 1}, {20, 20, 5, 0}}, 3, 3, "20 identical rows"},
    /* Narrow groups beside wide ones. */
    {{{50, 0, 0, 1}, {50, 8, 0, 1}, {50, 5000, 0, 1000}}, 1, 3, NULL},
    {{{300, 0, 0, 1}, {10, 3, 0, 0.01}}, 2, 2, NULL},
};

TEST_EACH(evident_groups_are_found_however_narrow, LENGTH(EVIDENT)) {
    Problem *problem = groups_new(EVIDENT[_i].groups, EVIDENT[_i].columns, 1);
    for (size_t given = 0; given <= EVIDENT[_i].k; given += EVIDENT[_i].k) {
        Result result = groups_fit(problem, given);
        const char *warning = result.summary.warnings[WARNING_DEGENERATE];
        ck_assert_uint_eq(result.summary.k, EVIDENT[_i].k);
        ck_assert_double_gt(groups_found(EVIDENT[_i].groups, problem, &result.mixture), 0.99);
        ck_assert_int_eq(!warning, !EVIDENT[_i].seat);
        if (warning)
            ASSERT_CONTAINS(warning, EVIDENT[_i].seat);
        result_free(&result);
    }
    problem_free(problem);
}

typedef enum { FLAG, ROUNDED, CORRELATED, REPEATED, N_TWISTS } Twist;

static void twist(Dataset *data, Twist kind) {
    for (size_t i = 0; i < data->rows; i++) {
        double *row = data->values + 2 * i;
        if (kind == FLAG)
            row[1] = 2 * i >= data->rows;
        else if (kind == ROUNDED)
            memcpy(row, (double[]){round(row[0]), round(row[1])}, 2 * sizeof(double));
        else if (kind == CORRELATED)
            row[0] += row[1] *= 1000;
        else if (i < 3)
            memcpy(row, data->values + 6, 2 * sizeof(double));
    }
}

TEST_EACH(awkward_columns_neither_hide_groups_nor_make_them, N_TWISTS) {
    const Group *groups = GROUPS({100, 0, 0, 1}, {100, 6, 0, 1});
    Problem *problem = groups_new(groups, 2, 1);
    twist(&problem->data, (Twist)_i);
    Result result = groups_fit(problem, 0);
    ck_assert_uint_eq(result.summary.k, 2);
    ck_assert_double_gt(groups_found(groups, problem, &result.mixture), 0.98);
    if (_i == FLAG)
        ASSERT_CONTAINS(result.summary.warnings[WARNING_DEGENERATE],
                        "the column x2, which is constant");
    result_free(&result);
    problem_free(problem);
}

TEST(the_highest_maximum_is_passed_over_or_preferred) {
    size_t passed = 0;
    for (uint64_t seed = 0; seed < 8; seed++) {
        Problem *problem = groups_new(GROUPS({50, 0, 0, 1}, {50, 2, 0, 1}), 2, seed);
        FitOptions options = default_options(2);
        options.prefer = PREFER_LIKELIHOOD;
        Result highest = fit_dataset(&problem->model, &problem->data, &options);
        Result sensible = groups_fit(problem, 2);
        ck_assert(isnan(highest.summary.passed_over));
        ck_assert(!(sensible.summary.passed_over <= sensible.summary.loglik));
        passed += sensible.summary.passed_over > sensible.summary.loglik + 1 &&
                  highest.summary.loglik > sensible.summary.loglik + 1;
        result_free(&highest);
        result_free(&sensible);
        problem_free(problem);
    }
    ck_assert_uint_ge(passed, 5);
}
