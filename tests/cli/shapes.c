/* The fourteen covariance structures, through whole commands. */
#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "support/command.h"

#define IRIS "emfit -m gaussian -c 1-4 -k 3 data/iris.csv"
#define FAITHFUL "emfit -m gaussian -k 2 data/faithful.csv"

/* From mclust 6.0.0, the best of many starts. Its VVE stops short, and that one was climbed on. */
static const struct {
    const char *command, *code;
    double loglik, n_params;
} KNOWN[] = {
    {IRIS, "EII", -401.8021758, 15},      {IRIS, "VII", -384.3140951, 17},
    {IRIS, "EEI", -361.4255220, 18},      {IRIS, "VEI", -339.4687273, 20},
    {IRIS, "EVI", -338.7888483, 24},      {IRIS, "VVI", -306.8604605, 26},
    {IRIS, "EEE", -256.3540431, 24},      {IRIS, "VEE", -237.5601628, 26},
    {IRIS, "EVE", -233.3326006, 30},      {IRIS, "VEV", -186.0732834, 38},
    {IRIS, "EVV", -205.5358808, 42},      {IRIS, "VVV", -180.1854771, 44},
    {FAITHFUL, "EII", -1709.6813729, 6},  {FAITHFUL, "VII", -1709.5292822, 7},
    {FAITHFUL, "EEI", -1157.6800123, 7},  {FAITHFUL, "VEI", -1152.8801964, 8},
    {FAITHFUL, "EVI", -1153.8855682, 8},  {FAITHFUL, "VVI", -1147.8063525, 9},
    {FAITHFUL, "EEE", -1140.1867594, 8},  {FAITHFUL, "VEE", -1136.2598541, 9},
    {FAITHFUL, "EVE", -1136.9102607, 9},  {FAITHFUL, "VVE", -1132.1126425, 10},
    {FAITHFUL, "EEV", -1139.3315987, 9},  {FAITHFUL, "VEV", -1134.6792035, 10},
    {FAITHFUL, "EVV", -1135.7699039, 10}, {FAITHFUL, "VVV", -1130.2639602, 11},
};

static const char *const JOINED[] = {"VEI", "EVI", "VEE", "EVE", "VVE", "EEV", "VEV", "EVV"};

TEST_EACH(the_known_maximum_is_reached, LENGTH(KNOWN)) {
    const cJSON *fit =
        command_json("%s --covariance %s --format json", KNOWN[_i].command, KNOWN[_i].code);
    ASSERT_NEAR(json_number_at(fit, "loglik"), KNOWN[_i].loglik, 1e-5);
    ck_assert_double_eq(json_number_at(fit, "n_params"), KNOWN[_i].n_params);
}

TEST(four_codes_are_reported_as_words_and_the_rest_need_format_2) {
    const cJSON *tied = command_json(FAITHFUL " --covariance eee --format json");
    ck_assert_str_eq(json_text_at(tied, "covariance"), "tied");
    ck_assert_double_eq(json_number_at(tied, "format"), 1);
    const cJSON *equal = command_json(FAITHFUL " --covariance eei --format json");
    ck_assert_str_eq(json_text_at(equal, "covariance"), "EEI");
    ck_assert_double_eq(json_number_at(equal, "format"), 2);
}

/* One component has nothing to share, and the error of its variance is variance * sqrt(2 / n).
 * These columns have equal variances, 2.5, so that neither is the longer axis. */
TEST_EACH(one_component_has_the_sample_covariance, LENGTH(JOINED)) {
    command_write("d.csv", "x,y\n1,2\n2,1\n-1,-2\n-2,-1\n");
    const cJSON *fit =
        command_json("emfit -m gaussian -k 1 d.csv --covariance %s --se --format json", JOINED[_i]);
    ASSERT_NEAR(json_number_at(fit, "components/0/cov/0/0"), 2.5, 1e-9);
    ASSERT_NEAR(json_number_at(fit, "components/0/cov/0/1"), JOINED[_i][2] == 'I' ? 0 : 2, 1e-9);
    ASSERT_NEAR(json_number_at(fit, "components/0/se/cov/1/1"), 2.5 * sqrt(2.0 / 4), 1e-5);
}

TEST_EACH(one_column_has_only_a_volume, LENGTH(JOINED)) {
    const cJSON *fit =
        command_json(FAITHFUL " -c waiting --covariance %s --format json", JOINED[_i]);
    ck_assert_double_eq(json_number_at(fit, "n_params"), JOINED[_i][0] == 'E' ? 4 : 5);
}

TEST_EACH(a_fit_of_another_structure_is_a_start, LENGTH(KNOWN)) {
    if (strcmp(KNOWN[_i].command, FAITHFUL) != 0)
        return;
    command_output(FAITHFUL " --covariance %s --save m.json", _i % 2 ? "full" : "EVE");
    const cJSON *fit = command_json(
        "emfit data/faithful.csv --init-from m.json --covariance %s --format json", KNOWN[_i].code);
    ASSERT_NEAR(json_number_at(fit, "loglik"), KNOWN[_i].loglik, 1e-5);
}

/* Equal volumes, and a shape and orientation taken together, do not depend on the columns' units.
 */
TEST(units_far_apart_lose_no_precision) {
    command_output("awk -F, 'NR > 1 {print $1 \"e-6,\" $2 \"e6\"}' data/faithful.csv > d.csv");
    for (size_t i = 0; i < LENGTH(KNOWN); i++)
        if (strcmp(KNOWN[i].command, FAITHFUL) == 0 && strstr("VEI EVI VEE EVV", KNOWN[i].code))
            ASSERT_NEAR(
                json_number_at(command_json("emfit -m gaussian d.csv --covariance %s --format json",
                                            KNOWN[i].code),
                               "loglik"),
                KNOWN[i].loglik, 1e-5);
}

TEST_EACH(a_constant_column_is_named_and_the_model_still_opens, LENGTH(JOINED)) {
    command_output("sed '1s/$/,flag/; 2,$s/$/,7/' data/faithful.csv > d.csv");
    Command fit =
        command_run("emfit -m gaussian -c 1-3 d.csv --covariance %s --save m.json", JOINED[_i]);
    ASSERT_CONTAINS(fit.err, "the column flag, which is constant in it");
    command_output("emfit predict m.json d.csv");
}

TEST(only_the_whole_of_a_joined_covariance_can_be_held) {
    ASSERT_CONTAINS(command_run(FAITHFUL " --covariance VEV --equal cov").err,
                    "--equal cov clashes with --covariance VEV");
    ASSERT_CONTAINS(command_run(FAITHFUL " --covariance VEI --fix cov.waiting.waiting.1=30").err,
                    "clashes with --covariance VEI");
    command_output(FAITHFUL " --covariance VEV --save m.json");
    const cJSON *fit =
        command_json("emfit data/faithful.csv --init-from m.json --fix cov --format json");
    ck_assert_double_eq(json_number_at(fit, "n_params"), 5);
}

TEST(a_saved_model_must_have_the_structure_that_it_names) {
    command_output(FAITHFUL
                   " --covariance VEV --save m.json && sed s/VEV/EEV/ m.json > wrong.json");
    ASSERT_CONTAINS(command_refusal(1, "emfit sample wrong.json -n 1"),
                    "does not have the structure");
}

TEST(a_kept_model_still_opens) {
    char *kept = realpath("tests/cli/saved/gaussian_vev.json", NULL);
    const cJSON *fit =
        command_json("emfit data/iris.csv --init-from '%s' --tol 0 --max-iter 0 -f json", kept);
    free(kept);
    ASSERT_NEAR(json_number_at(fit, "loglik"), -186.0732834, 1e-5);
    ck_assert_double_eq(json_number_at(fit, "n_params"), 38);
}

/* Three of the components hold one value of x each, so the common shape flattens without end. */
TEST_EACH(a_common_shape_that_collapses_is_degenerate, 3) {
    const char *const codes[] = {"VEI", "VEE", "VEV"};
    command_output("awk 'BEGIN {for (i = 0; i < 80; i++) print (i < 60 ? i %% 3 * 50 : 200 + i * 7 "
                   "%% 31) \",\" i * 5 %% 13}' > d.csv");
    const cJSON *fit = command_json("emfit d.csv -m gaussian -k 4 --covariance VII -f json | emfit "
                                    "d.csv --init-from - --covariance %s -f json",
                                    codes[_i]);
    ck_assert_str_eq(json_text_at(fit, "warnings/0/code"), "degenerate");
}

/* From scipy: differences of the log-likelihood in volumes, shapes and angles, and the delta
 * method. */
static const struct {
    const char *code;
    double first, between, last;
} ERRORS[] = {{"VEE", 0.012959, 0.11951, 4.2427}, {"EVE", 0.012695, 0.18804, 2.9578},
              {"VVE", 0.011456, 0.14822, 3.8444}, {"EEV", 0.011905, 0.2243, 3.0192},
              {"VEV", 0.011935, 0.14794, 4.3224}, {"EVV", 0.013163, 0.25733, 2.9326}};

TEST_EACH(standard_errors_are_those_of_the_structure, LENGTH(ERRORS)) {
    const cJSON *fit = command_json(FAITHFUL " --covariance %s --se -f json", ERRORS[_i].code);
    ASSERT_NEAR(json_number_at(fit, "components/0/se/cov/0/0"), ERRORS[_i].first, 1e-6);
    ASSERT_NEAR(json_number_at(fit, "components/0/se/cov/0/1"), ERRORS[_i].between, 1e-5);
    ASSERT_NEAR(json_number_at(fit, "components/1/se/cov/1/1"), ERRORS[_i].last, 1e-4);
}
