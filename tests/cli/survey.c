/* Units, sampling weights and clusters, against closed forms and equivalent models. */
#include <math.h>

#include "support/command.h"

/* Three rows for each of 300 units, which span blocks, and come in no order. */
static void write_panel(void) {
    command_output(
        "awk 'BEGIN { print \"id,x\"; for (i = 0; i < 900; i++) { u = i * 7 %% 300; "
        "print \"u\" u \",\" (u %% 3 ? i %% 4 : 3 + i %% 7) } }' >panel.csv; "
        "awk -F, 'NR > 1 { s[$1] += $2 } END { print \"x,t\"; for (u in s) print s[u] \",3\" }' "
        "panel.csv >sums.csv");
}

/* A unit's sum is sufficient for its rate. */
TEST(a_unit_of_counts_is_its_sum) {
    write_panel();
    const cJSON *units = command_json("emfit panel.csv -m poisson -c x --unit id --se -f json");
    const cJSON *sums = command_json("emfit sums.csv -m poisson -c x --exposure t --se -f json");
    ASSERT_NEAR(json_number_at(units, "n"), 300, 0);
    const char *const paths[] = {"components/0/weight", "components/1/rate",
                                 "components/0/se/rate"};
    for (size_t i = 0; i < 3; i++)
        ASSERT_NEAR(json_number_at(units, paths[i]), json_number_at(sums, paths[i]), 1e-5);
}

TEST(rows_have_their_units_posteriors_and_share_its_likelihood) {
    write_panel();
    const cJSON *fit =
        command_json("emfit panel.csv -m poisson -c x --unit id --save m.json -f json");
    const cJSON *rows =
        command_json("cat panel.csv | emfit predict m.json -f json | jq -sc "
                     "'[(map([.id, .\"posterior.1\"]) | unique | length), (map(.loglik) | add)]'");
    ASSERT_NEAR(json_number_at(rows, "0"), 300, 0);
    ASSERT_NEAR(json_number_at(rows, "1"), json_number_at(fit, "loglik"), 1e-8);
}

TEST(a_frequency_repeats_a_row_within_its_unit) {
    command_write("d.csv", "id,x,n\na,1,2\nb,5,1\na,4,1\n");
    const cJSON *fit = command_json("emfit d.csv -m poisson -k 1 -c x --unit id --freq n -f json");
    ASSERT_NEAR(json_number_at(fit, "components/0/rate"), 11.0 / 4, 1e-9);
    ASSERT_NEAR(json_number_at(fit, "n"), 2, 0);
}

TEST(a_unit_has_one_label_and_one_weight) {
    command_write("d.csv", "id,x,g,w\na,1,p,1\na,2,q,2\nb,3,,1\n");
    ASSERT_CONTAINS(command_refusal(1, "emfit d.csv -m poisson -c x --unit id --label g"),
                    "--label");
    ASSERT_CONTAINS(
        command_refusal(1, "emfit d.csv -m poisson -c x --unit id --sampling-weights w"),
        "--sampling-weights");
}

static const char SURVEY[] = "x,w,school\n1,100,a\n1,100,b\n2,300,a\n6,200,c\n3,100,c\n";

/* The weighted mean is 2.875, and its linearised variance is G / (G - 1) times the sum of the
 * clusters' squared sums of w (x - mean), over the squared sum of w. */
TEST_EACH(a_weighted_mean_has_the_linearised_error, 2) {
    command_write("d.csv", SURVEY);
    const cJSON *fit =
        command_json("emfit d.csv -m poisson -k 1 -c x --sampling-weights w %s -f json",
                     _i ? "--se-cluster school" : "--se");
    double by_row = 2 * pow(1.875, 2) + pow(3 * 0.875, 2) + pow(2 * 3.125, 2) + pow(0.125, 2);
    double by_school = pow(1.875 + 3 * 0.875, 2) + pow(1.875, 2) + pow(2 * 3.125 + 0.125, 2);
    ASSERT_NEAR(json_number_at(fit, "n"), 5, 1e-12);
    ASSERT_NEAR(json_number_at(fit, "components/0/rate"), 2.875, 1e-9);
    ASSERT_NEAR(json_number_at(fit, "components/0/se/rate"),
                sqrt(_i ? by_school * 3 / 2 : by_row * 5 / 4) / 8, 1e-5);
}

/* The estimate solves mean = rate / (1 - exp(-rate)), so the delta method gives its error. */
TEST(a_truncated_fit_has_a_sandwich_too) {
    command_write("d.csv", "x,w\n1,1\n1,1\n2,1\n4,1\n");
    const cJSON *fit = command_json(
        "emfit d.csv -m poisson -k 1 -c x --sampling-weights w --truncate 1: --se -f json");
    double rate = json_number_at(fit, "components/0/rate");
    double slope = (-expm1(-rate) - rate * exp(-rate)) / pow(expm1(-rate), 2);
    ASSERT_NEAR(json_number_at(fit, "components/0/se/rate"), sqrt(6.0 / 3 / 4) / slope, 1e-4);
}

TEST(frequencies_that_look_like_weights_are_warned_of) {
    command_output("awk 'BEGIN { print \"x,f\"; for (i = 0; i < 90; i++) print i %% 7 \",\" 900 + "
                   "i * 13 %% 500 }' >d.csv");
    ASSERT_CONTAINS(command_run("emfit d.csv -m poisson -k 1 -c x --freq f --se").err,
                    "--sampling-weights");
    ck_assert_str_eq(
        command_run("emfit data/death_notices.csv -m poisson -c notices --freq freq --se").err, "");
}
