/* Bounds, intervals and truncation. The public fits are SciPy's, and the rest have closed forms. */
#include <gsl/gsl_cdf.h>
#include <math.h>

#include "base/memory.h"
#include "support/command.h"

static const struct {
    const char *arguments;
    double loglik, n_params;
} KNOWN[] = {
    {"crabs.csv -m gaussian --freq freq --lower lower --upper upper", -2952.6959025, 5},
    {"veteran.csv -m exponential -c time --event event", -746.9943089, 3},
    {"butterfly.csv -m poisson -c count --freq freq --truncate 1:24 -k 3", -1360.0293371, 5},
};

TEST_EACH(defaults_reach_the_maximum_on_any_seed, LENGTH(KNOWN)) {
    for (int seed = 1; seed <= 3; seed++) {
        const cJSON *fit =
            command_json("emfit data/%s --seed %d -f json", KNOWN[_i].arguments, seed);
        ASSERT_NEAR(json_number_at(fit, "loglik"), KNOWN[_i].loglik, 1e-6);
        ASSERT_NEAR(json_number_at(fit, "n_params"), KNOWN[_i].n_params, 0);
        ck_assert_int_eq(cJSON_GetArraySize(json_at(fit, "warnings")), 0);
    }
}

/* Three of five counts are 0, so exp(-rate) = 3/5, however the other two are written. */
static const char *const SOME_OR_NONE[][2] = {
    {"x\n0\n0\n0\n>0\n>=1\n", ""},
    {"x\n<1\n<= 0\n0\n> 0.5\n\u22651\n", ""},
    {"x,seen\n0,1\n0,TRUE\n0,yes\n0,0\n0,false\n", "--event seen"},
    {"a,b\n0,0\n,0\n-Inf,0\n1,\n1,Inf\n", "--lower a --upper b"},
};

TEST_EACH(every_way_to_write_a_bound, LENGTH(SOME_OR_NONE)) {
    command_write("d.csv", SOME_OR_NONE[_i][0]);
    const cJSON *fit = command_json("emfit d.csv -m poisson -k 1 %s -f json", SOME_OR_NONE[_i][1]);
    ASSERT_NEAR(json_number_at(fit, "components/0/rate"), -log(0.6), 1e-6);
    ASSERT_NEAR(json_number_at(fit, "rows_censored"), 2, 0);
    ASSERT_NEAR(json_number_at(fit, "format"), 2, 0);
}

#define LONG_FILE "(echo x; yes 0 | head -n 900000; yes '>0' | head -n 100000) >d.csv; "

TEST(a_bound_may_first_come_late) {
    const cJSON *fit = command_json(LONG_FILE "emfit d.csv -m poisson -k 1 -f json");
    ASSERT_NEAR(json_number_at(fit, "components/0/rate"), -log(0.9), 1e-6);
    ASSERT_CONTAINS(command_refusal(1, "cat d.csv | emfit -m poisson -k 1"), "--censored");
    fit = command_json("cat d.csv | emfit -m poisson -k 1 --censored -f json");
    ASSERT_NEAR(json_number_at(fit, "rows_censored"), 100000, 0);
}

TEST(a_model_of_exact_values_scores_bounds) {
    command_write("m.json",
                  "{\"model\": \"gaussian\", \"components\": [{\"mean\": 1, \"cov\": 4}]}");
    const cJSON *rows =
        json_lines(command_output("printf 'x\\n<2\\n>90\\n' | emfit predict m.json -f json"));
    ASSERT_NEAR(json_number_at(rows, "0/loglik"), log(gsl_cdf_ugaussian_P(0.5)), 1e-12);
    ASSERT_NEAR(json_number_at(rows, "1/loglik"), -44.5 * 44.5 / 2 - log(44.5 * sqrt(2 * M_PI)),
                1e-3);
}

/* A zero-truncated Poisson's mean is rate / (1 - exp(-rate)). */
TEST(truncation_leaves_rows_out_and_is_saved) {
    command_write("d.csv", "x\n0\n1\n1\n2\n4\n0\n");
    const cJSON *fit =
        command_json("emfit d.csv -m poisson -k 1 --truncate 1: --save m.json -f json");
    double rate = json_number_at(fit, "components/0/rate");
    ASSERT_NEAR(rate / -expm1(-rate), 2, 1e-6);
    ASSERT_NEAR(json_number_at(fit, "in_range"), -expm1(-rate), 1e-9);
    ASSERT_NEAR(json_number_at(fit, "rows_outside"), 2, 0);
    const cJSON *rows = json_lines(command_output("emfit predict m.json d.csv -f json"));
    ck_assert(cJSON_IsNull(json_at(rows, "0/loglik")));
    ASSERT_NEAR(json_number_at(rows, "1/loglik"), log(rate / expm1(rate)), 1e-9);
    ck_assert_str_eq(
        command_output(
            "emfit sample m.json -n 500 --omit-header | cut -d, -f1 | sort -n | head -1"),
        "1\n");
}

TEST(zeros_are_drawn_with_their_trials) {
    command_write("m.json", "{\"model\": \"zero+binomial\", \"components\": [{}, {\"p\": 1}]}");
    ck_assert_str_eq(command_output("emfit sample m.json -n 50 --size 7 --omit-header | sort -u"),
                     "0,7,1\n7,7,2\n");
}

/* Of two trials with at least one success, both succeed with chance p / (2 - p). */
TEST(truncation_follows_each_rows_size) {
    command_write("d.csv", "successes,trials\n1,1\n1,2\n1,2\n2,2\n0,2\n");
    const cJSON *fit = command_json("emfit d.csv -k 1 --truncate 1: -f json");
    ASSERT_NEAR(json_number_at(fit, "components/0/p"), 0.5, 1e-6);
}

TEST(a_heap_at_a_limit_is_warned_of) {
    command_write("m.json",
                  "{\"model\": \"gaussian\", \"components\": [{\"mean\": 5, \"cov\": 4}]}");
    command_output("emfit sample m.json -n 400 | awk -F, 'NR == 1 { print \"x\"; next } "
                   "{ printf \"%%.1f\\n\", $1 }' >d.csv");
    ck_assert_str_eq(command_run("emfit d.csv -m gaussian -k 1").err, "");
    ASSERT_CONTAINS(
        command_run("awk 'NR > 1 && $1 < 3 { $1 = 3 } 1' d.csv | emfit -m gaussian -k 1").err,
        "<3");
}

static const char *const REFUSED[][3] = {
    {"a,b\n3,2\n", "-m gaussian --lower a --upper b", "line 2"},
    {"x,e\n3,2\n", "-m gaussian --event e", "neither 1"},
    {"x\n<0\n1\n", "-m poisson", "support"},
    {"x,y\n1,2\n<2,3\n", "-m gaussian", "one column"},
    {"x,y\n1,2\n2,3\n", "-m gaussian --truncate 0:", "one column"},
};

TEST_EACH(what_cannot_be_a_bound_is_refused, LENGTH(REFUSED)) {
    command_write("d.csv", REFUSED[_i][0]);
    ASSERT_CONTAINS(command_refusal(1, "emfit d.csv -k 1 %s", REFUSED[_i][1]), REFUSED[_i][2]);
}
