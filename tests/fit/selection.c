/* The criteria, the choice of K, and the warnings about rows. */
#include "fit/selection.h"

#include <math.h>

#include "base/memory.h"
#include "support/command.h"
#include "support/groups.h"

/* From an EM written with numpy. */
TEST(icl_adds_twice_the_entropy) {
    ASSERT_NEAR(json_number_at(command_json("emfit data/coins.csv -f json"), "icl"), 27.89686,
                1e-4);
}

static const struct {
    const char *arguments, *criterion;
} CHOICES[] = {
    {"data/faithful.csv -m gaussian --covariance tied -k 1-4", "aic"},
    {"data/faithful.csv -m gaussian --covariance tied -k 1-4", "bic"},
    {"data/faithful.csv -m gaussian --covariance tied -k 1-4", "icl"},
    {"data/betablocker.csv --successes deaths --trials total -k auto", "bic"},
    {"data/betablocker.csv --successes deaths --trials total -k auto", "icl"},
};

/* On each file, every criterion has its lowest value at another K. */
TEST_EACH(the_named_criterion_chooses_k, LENGTH(CHOICES)) {
    const char *criterion = CHOICES[_i].criterion;
    const cJSON *fit =
        command_json("emfit %s --criterion %s -f json", CHOICES[_i].arguments, criterion);
    const cJSON *row = NULL;
    cJSON_ArrayForEach(row, json_at(fit, "selection"))
        ck_assert_double_ge(json_number_at(row, criterion), json_number_at(fit, criterion));
}

static const struct {
    double bic, evidence;
    Warning warning;
    Preference prefer;
    bool wins;
} LARGER[] = {
    {90, NAN, WARNING_OUTLIERS, PREFER_EVIDENCE, true},
    {110, NAN, WARNING_OUTLIERS, PREFER_EVIDENCE, false},
    {90, NAN, WARNING_UNIDENTIFIABLE, PREFER_EVIDENCE, false},
    {90, NAN, WARNING_REDUNDANT_COMPONENT, PREFER_EVIDENCE, false},
    {90, -45, WARNING_OUTLIERS, PREFER_EVIDENCE, true},
    {110, -45, WARNING_OUTLIERS, PREFER_EVIDENCE, false},
    {90, -49.9, WARNING_OUTLIERS, PREFER_EVIDENCE, false},
    {90, -55, WARNING_OUTLIERS, PREFER_LIKELIHOOD, true},
    {110, -45, WARNING_DEGENERATE, PREFER_EVIDENCE, true},
    {90, -55, WARNING_DEGENERATE, PREFER_EVIDENCE, false},
    {90, -45, WARNING_DEGENERATE, PREFER_LIKELIHOOD, false},
};

TEST_EACH(a_larger_k_must_be_sound_and_better, LENGTH(LARGER)) {
    FitOptions options = {.prefer = LARGER[_i].prefer};
    Summary best = {
        .n_params = 2, .criteria = {100}, .evidence = isnan(LARGER[_i].evidence) ? NAN : -50};
    Summary larger = {.n_params = 5, .criteria = {LARGER[_i].bic}, .evidence = LARGER[_i].evidence};
    larger.warnings[LARGER[_i].warning] = (char[]){"warned"};
    ck_assert_int_eq(selection_prefers(&larger, &best, &options, 100), LARGER[_i].wins);
}

static const struct {
    Group groups[4];
    size_t columns, k;
    Warning warning;
    const char *message;
} WARNED[] = {
    {{{300, 0, 0, 1}, {1, 40, 0, 0}}, 1, 1, WARNING_OUTLIERS, "1 row is wildly"},
    {{{50000, 0, 0, 1}, {3, 12, 0, 1}, {50000, 0, 30, 0.01}}, 5, 1, WARNING_OUTLIERS, "3 rows are"},
    {{{200, 0, 0, 1}, {9, 30, 0, 1}},
     5,
     2,
     WARNING_SMALL_COMPONENT,
     "2 has about 9 rows for its 20"},
    {{{200, 0, 0, 1}, {2, 30, 0, 1}},
     1,
     2,
     WARNING_SMALL_COMPONENT,
     "2 has about 2 rows for its 2"},
    {{{50, 0, 0, 1}, {50, 6, 0, 1}}, 10, 2, N_WARNINGS, NULL},
    {{{20000, 0, 0, 1}, {20000, 9, 0, 1e-3}}, 8, 2, N_WARNINGS, NULL},
    {{{500, 0, 0, 1}, {500, 30, 0, 1}}, 60, 2, N_WARNINGS, NULL},
};

TEST_EACH(only_rows_that_deserve_it_are_warned_of, LENGTH(WARNED)) {
    Problem *problem = groups_new(WARNED[_i].groups, WARNED[_i].columns, 1);
    Result result = groups_fit(problem, WARNED[_i].k);
    for (Warning warning = 0; warning < N_WARNINGS; warning++) {
        const char *message = result.summary.warnings[warning];
        ck_assert_pstr_eq(warning == WARNED[_i].warning ? NULL : message, NULL);
        if (warning == WARNED[_i].warning)
            ASSERT_CONTAINS(message ? message : "", WARNED[_i].message);
    }
    result_free(&result);
    problem_free(problem);
}

/* Lifetimes in seconds have densities near 1e-9, and most rows here have a chance near 1. */
TEST(the_few_events_among_censored_rows_are_no_outliers) {
    const cJSON *fit = command_json("seq 300 | awk 'BEGIN {print \"t,died\"} {print ($1 %% 30 ? "
                                    "3e7 : $1 * 9e4) \",\" !($1 %% 30)}' | "
                                    "emfit -m exponential -k 1 -c t --event died -f json");
    ck_assert_int_eq(cJSON_GetArraySize(json_at(fit, "warnings")), 0);
}

/* Two evenly filled triangles, far apart, and one wild value. */
TEST(a_wild_value_does_not_hide_two_groups_on_any_seed) {
    command_output("seq 0 199 | awk 'BEGIN {print \"x\\n1e12\"} "
                   "{print $1 %% 2 * 60 + int($1 / 2) %% 10 + int($1 / 20) * 1.01}' > in.csv");
    ck_assert_str_eq(command_output("for seed in $(seq 40); do emfit in.csv -q -m gaussian -k auto "
                                    "--seed $seed -f csv --show summary --omit-header; done | "
                                    "cut -d, -f3 | uniq"),
                     "3\n");
}

TEST(only_a_family_with_robust_rivals_advises_them_for_a_stray_value) {
    command_output("(echo x; seq 50; echo 1e12) > in.csv");
    ASSERT_CONTAINS(command_output("emfit in.csv -m gaussian 2>&1"),
                    "If they are errors, try -m uniform+gaussian or -m t\n");
    const char *other = command_output("emfit in.csv -m lognormal 2>&1");
    ASSERT_CONTAINS(other, "or --prior 1\n");
}
