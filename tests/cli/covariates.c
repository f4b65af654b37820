/* Regressions and weights that depend on covariates. The maxima and standard errors of the public
 * data sets are from independent fits with R and SciPy. */
#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "support/command.h"

#define SHIPS "-m poisson -k 1 -c incidents --exposure service --covariates type,year,period"
#define PATENTS "data/patent.csv -m poisson -c Patents --covariates lgRD"
#define EXPERTS PATENTS " -k 3 --weight-covariates RDS"
#define QUINE "quine_pupils.csv -c Days --covariates Eth,Sex,Age,Lrn"

static const struct {
    const char *arguments;
    double loglik, n_params;
    const char *name; /* of a coefficient in the last component */
    double estimate, se;
} KNOWN[] = {
    {"data/ships.csv " SHIPS, -68.2807714296, 9, "type=C", -0.687401647, 0.3290472},
    {"data/" QUINE " -m negbinomial -k 1", -546.575509145, 8, "Eth=N", -0.569371697, 0.1576087},
    {"data/co2.csv -m gaussian -c CO2 --covariates GNP", -66.9397677928, 7, "GNP", -0.0233434646,
     0.04260399},
    {PATENTS " -k 3", -203.5332077965, 8, "lgRD", 0.668630108, 0.05746381},
    {EXPERTS, -197.6750214303, 10, "lgRD", 0.671928889, 0.04562327},
    {"data/betablocker_arms.csv -k 3 --successes Deaths --trials Total --covariates Treatment "
     "--equal coef.Treatment",
     -168.7287226078, 6, "Treatment=Treated", -0.318381075, 0.06576679},
};

static double last_component(const cJSON *fit, const char *field, const char *name) {
    const cJSON *last = json_at(fit, "components")->child->prev;
    return json_number_at(json_at(last, field), name);
}

TEST_EACH(defaults_reach_the_known_fit_on_any_seed, LENGTH(KNOWN)) {
    for (int seed = 1; seed <= 5; seed++) {
        const cJSON *fit =
            command_json("emfit %s --seed %d --se -f json", KNOWN[_i].arguments, seed);
        ASSERT_NEAR(json_number_at(fit, "loglik"), KNOWN[_i].loglik, 1e-6);
        ASSERT_NEAR(json_number_at(fit, "n_params"), KNOWN[_i].n_params, 0);
        ASSERT_NEAR(last_component(fit, "coef", KNOWN[_i].name), KNOWN[_i].estimate, 1e-5);
        ASSERT_NEAR(last_component(fit, "se/coef", KNOWN[_i].name), KNOWN[_i].se, 1e-5);
        ASSERT_NEAR(json_number_at(fit, "format"), 2, 0);
        ck_assert_int_eq(cJSON_GetArraySize(json_at(fit, "warnings")), 0);
    }
}

TEST(zeros_may_be_inflated) {
    const cJSON *fit = command_json("emfit data/" QUINE " -m zero+negbinomial --se -f json");
    ASSERT_NEAR(json_number_at(fit, "loglik"), -545.8109615499, 1e-6);
    ASSERT_NEAR(json_number_at(fit, "n_params"), 9, 0);
    ASSERT_NEAR(last_component(fit, "se/coef", "Eth=N"), 0.1536331, 1e-5);
}

/* Rows lie 0.1 to either side of y = 2x, but for three. */
TEST(noise_keeps_outliers_off_a_line) {
    const cJSON *fit = command_json(
        "seq 0 79 | awk 'BEGIN {print \"x,y\\n1,70\\n2,55\\n38,3\"} {x = int($1 / 2); print x "
        "\",\" 2 * x + $1 %% 2 / 5 - 0.1}' | emfit -m uniform+gaussian --covariates x -f json");
    ASSERT_NEAR(last_component(fit, "coef", "x"), 2, 1e-6);
}

/* Hurn, Justel and Robert (2003) find two lines, and so does BIC. */
TEST(two_lines_are_chosen_among_few_countries) {
    const cJSON *fit =
        command_json("emfit data/co2.csv -m gaussian -c CO2 --covariates GNP -k auto -f json");
    ASSERT_NEAR(json_number_at(fit, "loglik"), -66.9397677928, 1e-5);
}

/* The reference has the middle component as its baseline. */
TEST(the_first_component_is_the_baseline_after_sorting) {
    const cJSON *fit = command_json("emfit " EXPERTS " -f json");
    ASSERT_NEAR(json_number_at(fit, "components/0/weight_coef/intercept"), 0, 0);
    ASSERT_NEAR(json_number_at(fit, "components/0/weight_coef/RDS"), 0, 0);
    ASSERT_NEAR(json_number_at(fit, "components/1/weight_coef/RDS"), -40.3410344, 1e-3);
    ASSERT_NEAR(json_number_at(fit, "components/2/weight_coef/RDS"), 41.0839239 - 40.3410344, 1e-3);
    ASSERT_NEAR(json_number_at(fit, "components/1/weight"), 0.615940148, 1e-6);
}

/* With every label known, the weights are a logistic regression on a two by two table: 30 and 10
 * rows at x = 0, and 15 and 45 at x = 1. The mean weight varies as the sum of two binomials. */
TEST(labels_make_the_weights_a_logistic_regression) {
    command_write("in.csv", "y,x,kind,n\n1,0,a,30\n5,0,b,10\n2,1,a,15\n6,1,b,45\n");
    const cJSON *fit = command_json(
        "emfit in.csv -m poisson -c y --weight-covariates x --label kind --freq n --se -f json");
    ASSERT_NEAR(json_number_at(fit, "components/1/weight_coef/intercept"), log(1.0 / 3), 1e-6);
    ASSERT_NEAR(json_number_at(fit, "components/1/weight_coef/x"), log(9), 1e-6);
    ASSERT_NEAR(json_number_at(fit, "components/1/se/weight_coef/x"),
                sqrt(1.0 / 30 + 1.0 / 10 + 1.0 / 15 + 1.0 / 45), 1e-6);
    ASSERT_NEAR(json_number_at(fit, "components/1/weight"), 0.55, 1e-7);
    ASSERT_NEAR(json_number_at(fit, "components/1/se/weight"), sqrt(100 * 0.25 * 0.75) / 100, 1e-6);
}

TEST(weight_coefficients_can_be_held_and_shared) {
    const cJSON *fit = command_json("emfit " EXPERTS " --fix weight_coef.RDS=0 -f json");
    ASSERT_NEAR(json_number_at(fit, "loglik"), -203.5332077965, 1e-6);
    ASSERT_NEAR(json_number_at(fit, "n_params"), 8, 0);
    fit = command_json("emfit " EXPERTS " --equal weight_coef.RDS -f json");
    ASSERT_NEAR(json_number_at(fit, "n_params"), 9, 0);
    ASSERT_NEAR(json_number_at(fit, "components/0/weight_coef/RDS"), 0, 0);
    ASSERT_NEAR(json_number_at(fit, "components/1/weight_coef/RDS"),
                json_number_at(fit, "components/2/weight_coef/RDS"), 0);
    ASSERT_NEAR(json_number_at(fit, "loglik"), -197.6750214303 - 0.25, 0.25);
}

TEST(plain_steps_never_fall) {
    ck_assert_str_eq(command_output("emfit " EXPERTS
                                    " --plain --starts 1 -f json | jq '[.trace[].loglik * 1e9 "
                                    "| round] | length > 9 and . == sort'"),
                     "true\n");
}

/* The line through (1, 1), (2, 3) and (4, 2) leaves squares of 25/14. */
TEST(one_step_of_a_normal_regression_is_least_squares) {
    command_write("m.json", "{\"model\": \"gaussian\", \"components\": [{\"coef\": {\"intercept\": "
                            "90, \"x\": -9}, \"cov\": 0.01}]}");
    const cJSON *fit = command_json("printf 'x,y\\n1,1\\n2,3\\n4,2\\n' | emfit --init-from m.json "
                                    "--plain --tol 0 --max-iter 1 -f json");
    ASSERT_NEAR(json_number_at(fit, "components/0/coef/x"), 3.0 / 14, 1e-9);
    ASSERT_NEAR(json_number_at(fit, "components/0/cov/0/0"), 25.0 / 14 / 3, 1e-9);
}

TEST(the_origin_and_unit_of_a_covariate_do_not_matter) {
    const cJSON *fit =
        command_json("awk -F, 'NR == 1 {print; next} {printf \"%%s,%%.2f,%%.2f\\n\", $1, 2e9 + 1e6 "
                     "* $2, 2e9 + 86400 * $3}' data/patent.csv | emfit -m poisson -c Patents "
                     "--covariates lgRD --weight-covariates RDS -k 3 --se -f json");
    ASSERT_NEAR(json_number_at(fit, "loglik"), -197.6750214303, 1e-6);
    ASSERT_NEAR(86400 * last_component(fit, "se/coef", "lgRD"), 0.04562327, 1e-5);
    ck_assert_int_eq(cJSON_GetArraySize(json_at(fit, "warnings")), 0);
}

/* ---- Factors */

/* A Poisson regression on one factor gives each level its own mean: here 2, 4 and 8. */
#define LEVELS "y,code,word\n1,9,b\n3,9,b\n4,10,B\n8,11,a\n7,,\n"

TEST(the_baseline_is_the_first_level_in_sorted_order) {
    command_write("in.csv", LEVELS);
    const cJSON *fit = command_json("emfit in.csv -m poisson -k 1 -c y --covariates word -f json");
    ASSERT_NEAR(json_number_at(fit, "components/0/coef/intercept"), log(4), 1e-6);
    ASSERT_NEAR(json_number_at(fit, "components/0/coef/word=a"), log(2), 1e-6);
    ASSERT_NEAR(json_number_at(fit, "rows_skipped"), 1, 0);
    fit = command_json("emfit in.csv -m poisson -k 1 --covariates code --factors code -f json");
    ASSERT_NEAR(json_number_at(fit, "components/0/coef/intercept"), log(2), 1e-6);
    ASSERT_NEAR(json_number_at(fit, "components/0/coef/code=11"), log(4), 1e-6);
    ASSERT_NEAR(json_number_at(fit, "n"), 4, 0);
}

TEST(a_skipped_row_brings_no_level) {
    const cJSON *fit = command_json(
        "printf 'y,f\\n1,b\\n2,b\\n,a\\n4,c\\n' | emfit -m poisson -k 1 --covariates f -f json");
    ck_assert_str_eq(json_text_at(fit, "columns/factors/f/0"), "b");
}

TEST(a_group_may_lack_a_level) {
    command_write("in.csv", "y,f,g\n2,a,1\n4,b,1\n8,c,1\n3,b,2\n9,c,2\n");
    const cJSON *fits = json_lines(
        command_output("emfit in.csv -m poisson -k 1 --covariates f --by g --save m.json -f json"));
    ASSERT_NEAR(json_number_at(fits, "0/n_params"), 3, 0);
    ASSERT_NEAR(json_number_at(fits, "1/n_params"), 2, 0);
    ASSERT_NEAR(json_number_at(fits, "1/components/0/coef/f=c"), log(3), 1e-6);
    ck_assert_str_eq(json_text_at(fits, "1/warnings/0/code"), "absent-level");
    Command predicted = command_run(
        "printf 'f,g\\na,1\\na,2\\nb,2\\nz,1\\n' | emfit predict m.json | cut -d, -f1,6 | xargs");
    ck_assert_str_eq(predicted.out, "f,fitted a,2 a, b,3 z,\n");
    ASSERT_CONTAINS(predicted.err, "unseen-level: 2 rows");
}

TEST(threads_change_nothing) {
    command_output("seq 200000 | awk 'BEGIN {print \"y,x,f\"} {print $1 * $1 %% 11 \",\" $1 %% 97 "
                   "\",l\" int((200000 - $1) / 70000)}' > in.csv");
    const char *fits[2];
    for (int i = 0; i < 2; i++)
        fits[i] = command_output("emfit in.csv -m poisson --covariates x,f --weight-covariates f "
                                 "--starts 2 --max-iter 9 -q -f json -j %d || :",
                                 1 + 3 * i);
    ASSERT_CONTAINS(fits[0], "\"f\":[\"l0\",\"l1\",\"l2\"]");
    ck_assert(strcmp(fits[0], fits[1]) == 0);
}

static const struct {
    int status;
    const char *options, *message;
} REFUSED[] = {
    {1, "-c y --covariates x,twice", "twice is collinear"},
    {1, "-c y --weight-covariates x,twice", "twice is collinear"},
    {1, "-c y --covariates one", "one is constant"},
    {1, "-c y --covariates same", "two levels"},
    {1, "-c y --covariates name", "another level in every row"},
    {1, "-c y --covariates mixed", "--factors"},
    {1, "-c y --covariates y", "used twice"},
    {1, "-c y --covariates x --factors one", "not among"},
    {1, "-m gaussian -c y,twice --covariates x", "clashes with gaussian on 2 columns"},
    {2, "-m categorical --covariates x", "clashes with the categorical"},
    {2, "-m vonmises --covariates x", "clashes with the vonmises"},
    {2, "--covariates x --init 1,2", "clashes with --covariates"},
    {2, "--covariates x --prior 1,1", "--prior is on rate"},
    {2, "--weight-covariates x --weight-prior 2", "clashes with --weight-covariates"},
    {2, "--weight-covariates x --equal weights", "clashes with --weight-covariates"},
    {2, "--factors x", "needs --covariates"},
};

#define AWKWARD "y,x,twice,one,same,name,mixed\n1,1,2,1,a,p,1\n3,2,4,1,a,q,2\n2,4,8,1,a,r,high\n"

TEST_EACH(refusals_name_their_cause, LENGTH(REFUSED)) {
    command_write("in.csv", AWKWARD);
    ASSERT_CONTAINS(command_refusal(REFUSED[_i].status, "emfit in.csv %s %s",
                                    strstr(REFUSED[_i].options, "-m ") ? "" : "-m poisson",
                                    REFUSED[_i].options),
                    REFUSED[_i].message);
}

TEST(a_held_coefficient_may_be_collinear) {
    command_write("in.csv", AWKWARD);
    const cJSON *fit = command_json(
        "emfit in.csv -m gaussian -k 1 -c y --covariates x,twice --fix coef.twice=1 -f json");
    ASSERT_NEAR(json_number_at(fit, "components/0/coef/x"), 3.0 / 14 - 2, 1e-6);
}

/* ---- Separation */

/* Rows of a new type with no incident leave the other estimates as they were. */
TEST_EACH(a_level_with_no_events_runs_to_infinity, 2) {
    const cJSON *fit =
        command_json("(cat data/ships.csv; echo 0,900,%s,y65,p60) | emfit " SHIPS " --se -f json",
                     _i ? "Z" : "0");
    ck_assert_int_eq(cJSON_GetArraySize(json_at(fit, "warnings")), 1);
    ck_assert_str_eq(json_text_at(fit, "warnings/0/code"), "separation");
    ck_assert(cJSON_IsNull(
        json_at(fit, _i ? "components/0/se/coef/type=Z" : "components/0/se/coef/intercept")));
    ASSERT_NEAR(last_component(fit, "se/coef", "period=p75"), 0.1182722, 1e-5);
}

TEST_EACH(a_sharp_divide_is_separation, 2) {
    const cJSON *fit = command_json("seq 20 | awk 'BEGIN {print \"x,y,z\"} {print $1 \",\" ($1 > "
                                    "8) \",\" 40 * ($1 > 8) + $1 %% 3}' | emfit %s -f json",
                                    _i ? "--successes y --size 1 -k 1 --covariates x"
                                       : "-m poisson -c z --weight-covariates x");
    ck_assert_str_eq(json_text_at(fit, "warnings/0/code"), "separation");
}

TEST(large_coefficients_may_be_finite) {
    const cJSON *fit = command_json("emfit data/trypanosome.csv --successes Dead --size 1 "
                                    "--covariates log_dose --equal coef.log_dose -f json");
    ASSERT_NEAR(json_number_at(fit, "loglik"), -177.368568064, 1e-6);
    ck_assert_int_eq(cJSON_GetArraySize(json_at(fit, "warnings")), 0);
}

/* ---- Saved models. Never write those in tests/cli/saved/ anew. */

static const struct {
    const char *model, *data;
    double loglik;
} KEPT[] = {{"regression", "ships", -68.2807714296}, {"experts", "patent", -197.6750214303}};

TEST_EACH(a_kept_model_still_opens, LENGTH(KEPT)) {
    char *folder = realpath("tests/cli/saved", NULL);
    const char *sum = command_output(
        "emfit predict '%s/%s.json' data/%s.csv -f json | jq -s 'map(.loglik) | add'", folder,
        KEPT[_i].model, KEPT[_i].data);
    free(folder);
    ASSERT_NEAR(strtod(sum, NULL), KEPT[_i].loglik, 1e-6);
}

TEST(a_start_needs_no_covariates_of_its_own) {
    command_output("emfit data/patent.csv -m poisson -c Patents --save m.json");
    const cJSON *plain = json_lines(command_read("m.json"))->child;
    const cJSON *fit =
        command_json("emfit " PATENTS
                     " --weight-covariates RDS --init-from m.json --tol 0 --max-iter 0 -f json");
    ASSERT_NEAR(json_number_at(fit, "loglik"), json_number_at(plain, "loglik"), 1e-9);
    fit = command_json(
        "emfit data/patent.csv --init-from m.json --fix rate --weight-covariates lgRD -f json");
    ASSERT_NEAR(json_number_at(fit, "n_params"), 2, 0);
    ASSERT_NEAR(json_number_at(fit, "components/1/rate"),
                json_number_at(plain, "components/1/rate"), 0);
}

TEST(a_start_matches_coefficients_by_name_and_may_change_the_baseline) {
    command_output("emfit data/ships.csv " SHIPS " --save m.json");
    const cJSON *fit = command_json("grep -v ,A, data/ships.csv | emfit --init-from m.json "
                                    "--covariates period,type,year --tol 0 --max-iter 0 -f json");
    ASSERT_NEAR(last_component(fit, "coef", "intercept"), -6.40590156 - 0.543344301, 1e-6);
    ASSERT_NEAR(last_component(fit, "coef", "type=E"), 0.325579456 + 0.543344301, 1e-6);
}

/* ---- predict and sample */

#define GATED_LINES                                                                                \
    "{\"model\": \"gaussian\", \"columns\": {\"data\": [\"y\"]}, \"components\": ["                \
    "{\"coef\": {\"intercept\": 0, \"x\": 1}, \"cov\": 0.25},"                                     \
    "{\"coef\": {\"intercept\": 4, \"x\": -1}, \"cov\": 1, \"weight_coef\": {\"intercept\": -1, "  \
    "\"x\": 0.5}}]}"

TEST_EACH(the_fitted_mean_needs_no_response, 3) {
    const char *const files[] = {"x,y\n6,-2\n", "x,y\n6,\n", "x\n6\n"};
    double second = 1 / (1 + exp(-2));
    command_write("m.json", GATED_LINES);
    command_write("in.csv", files[_i]);
    const cJSON *row = command_json("emfit predict m.json in.csv --tail -f json");
    ck_assert_int_eq(cJSON_IsNull(json_at(row, "tail")), _i > 0);
    ASSERT_NEAR(json_number_at(row, "fitted"), 6 * (1 - second) - 2 * second, 1e-12);
    if (_i != 1)
        ASSERT_NEAR(json_number_at(row, "posterior.2"), _i ? second : 1, 1e-12);
}

TEST(sample_keeps_each_row_and_its_trials) {
    command_output("emfit data/betablocker_arms.csv --successes Deaths --trials Total --covariates "
                   "Treatment --unit Center --save m.json");
    command_output("emfit sample m.json data/betablocker_arms.csv > drawn.csv");
    ck_assert_str_eq(command_output("awk -F, '{print $4 \",\" $1 \",\" $2}' drawn.csv"),
                     command_output("cut -d, -f2- data/betablocker_arms.csv"));
    ck_assert_str_eq(command_output("cut -d, -f1,5 drawn.csv | sort -u | wc -l | xargs"), "23\n");
    ASSERT_CONTAINS(command_refusal(1, "cut -d, -f2 drawn.csv | emfit sample m.json -"), "--size");
    ASSERT_CONTAINS(command_refusal(2, "emfit sample m.json -n 3"), "needs a file");
    ASSERT_CONTAINS(command_refusal(2, "emfit sample m.json drawn.csv -n 3"), "-n clashes");
}

/* 95% of 300 fits is 285, give or take 3.8. */
TEST(intervals_cover_the_truth) {
    static const struct {
        const char *path;
        double truth;
    } VALUES[] = {{"coef.x", -1}, {"coef.intercept", 4}, {"weight_coef.x", 0.5}, {"cov[0][0]", 1}};
    command_write("m.json", GATED_LINES);
    command_output(
        "seq 60000 | awk 'BEGIN {print \"g,x\"} {print int(($1 - 1) / 200) \",\" $1 %% 20 / 2 - "
        "3}' | emfit sample m.json - | emfit --init-from m.json --by g --se -f json > fits.json");
    for (size_t i = 0; i < LENGTH(VALUES); i++) {
        const char *covered =
            command_output("jq -s 'map(.components[1] | select(.lower.%s < %g and .upper.%s > %g)) "
                           "| length' fits.json",
                           VALUES[i].path, VALUES[i].truth, VALUES[i].path, VALUES[i].truth);
        ASSERT_NEAR(strtod(covered, NULL), 285, 12);
    }
}

/* Four pieces of a zigzag, each in its own stretch of x. */
TEST(experts_are_found_by_their_regions) {
    command_write("m.json",
                  "{\"model\": \"gaussian\", \"columns\": {\"data\": [\"y\"]}, \"components\": ["
                  "{\"coef\": {\"intercept\": 4, \"x\": 2}, \"cov\": 0.09, \"weight_coef\": "
                  "{\"intercept\": -9, \"x\": -9}},"
                  "{\"coef\": {\"intercept\": -2, \"x\": -2}, \"cov\": 0.09, \"weight_coef\": "
                  "{\"intercept\": 0, \"x\": -3}},"
                  "{\"coef\": {\"intercept\": -2, \"x\": 2}, \"cov\": 0.09, \"weight_coef\": "
                  "{\"intercept\": 0, \"x\": 3}},"
                  "{\"coef\": {\"intercept\": 4, \"x\": -2}, \"cov\": 0.09, \"weight_coef\": "
                  "{\"intercept\": -9, \"x\": 9}}]}");
    command_output("seq 6000 | awk 'BEGIN {print \"g,x\"} {print int(($1 - 1) / 300) \",\" $1 %% "
                   "300 / 50 - 3}' | emfit sample m.json - > in.csv");
    const char *fit =
        "emfit in.csv -m gaussian -c y --covariates x --weight-covariates x --by g -f json";
    command_output("%s --init-from m.json > truth.json; %s -k 4 --starts 4 > found.json", fit, fit);
    const char *missed =
        command_output("jq -n --slurpfile a truth.json --slurpfile b found.json '[range(20) | "
                       "select($b[.].loglik < $a[.].loglik - 0.01)] | length'");
    ck_assert_str_eq(missed, "0\n");
}
