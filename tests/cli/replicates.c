/* --test-k and --bootstrap. */
#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "support/command.h"

/* Hasselblad's statistic is far beyond chance. For Agresti's ratings, a separate implementation in
 * numpy gave a p-value of 0.135. */
TEST(known_tests) {
    const cJSON *fit = command_json("emfit data/death_notices.csv -m poisson -c notices --freq "
                                    "freq -k 1-2 --test-k 99 -f json");
    ck_assert(cJSON_IsNull(json_at(fit, "selection/0/p_value")));
    ASSERT_NEAR(json_number_at(fit, "selection/1/lrt"), 22.903975, 1e-4);
    ASSERT_NEAR(json_number_at(fit, "selection/1/p_value"), 0.01, 1e-12);
    fit = command_json("emfit data/carcinoma.csv -m categorical -k 3-4 --test-k 99 -f json");
    ASSERT_NEAR(json_number_at(fit, "selection/1/lrt"), 8.838260, 1e-4);
    ASSERT_NEAR(json_number_at(fit, "selection/1/p_value"), 0.135, 0.1);
}

/* Each prints the cells of row r from one component. z is a standard normal number. */
static const struct {
    const char *header, *cells, *options;
} NULLS[] = {
    {"x", "z", "-m gaussian -c x --covariance tied"},
    {"heads,trials", "tosses(2 + r), 2 + r", "--successes heads --trials trials"},
    {"heads,trials,who", "tosses(6), 6, r % 10", "--successes heads --trials trials --unit who"},
    {"heads,trials,dose", "tosses(8), 8, r",
     "--successes heads --trials trials --covariates dose --equal coef.dose"},
    {"x,seen", "(z < (c = 2 * u()) ? z : c), (z < c)",
     "-m gaussian -c x --event seen --covariance tied --starts 2"},
};

/* With 9 replicates, p is at most 0.1 only if the data beats them all, which a true null does in a
 * tenth of the data sets, or less often where gains tie. The generator is Park and Miller's. */
TEST_EACH(true_nulls_are_rejected_at_the_stated_rate, LENGTH(NULLS)) {
    enum { DATA_SETS = 150 };
    const char *rejected = command_output(
        "echo '%s' >cells && awk -v OFS=, \""
        "function u() { return (s = s * 16807 %% 2147483647) / 2147483647 }"
        "function tosses(n, h) { for (h = 0; n-- > 0;) h += u() < 0.4; return h }"
        "BEGIN { s = 4711; print \\\"set,%s\\\"; for (g = 0; g < %d; g++) for (r = 0; r < 30; r++) "
        "{"
        "z = sqrt(-2 * log(u())) * cos(6.283185307 * u()); print g, $(cat cells) } }\" |"
        "emfit %s --by set -k 1-2 --test-k 9 --show selection -f csv -q |"
        "awk -F, 'NR > 1 && $NF != \"\" && $NF <= 0.1' | wc -l",
        NULLS[_i].cells, NULLS[_i].header, DATA_SETS, NULLS[_i].options);
    ASSERT_NEAR(strtod(rejected, NULL) / DATA_SETS, 0.1, 2.6 * sqrt(0.1 * 0.9 / DATA_SETS));
}

TEST(threads_change_nothing) {
#define REPLICATED                                                                                 \
    "emfit data/faithful.csv -m gaussian -k 1-3 --test-k 20 --bootstrap 20 -f json -j "
    ck_assert(strcmp(command_output(REPLICATED "1"), command_output(REPLICATED "3")) == 0);
}

/* The bootstrap's error of a mean tends to the plug-in standard deviation over the root of n. */
TEST(the_bootstrap_of_a_mean) {
    const cJSON *fit =
        command_json("emfit data/faithful.csv -m gaussian -k 1 --bootstrap 2000 -f json");
    double se = sqrt(184.1438 / 272);
    ASSERT_NEAR(json_number_at(fit, "components/0/se/mean/1"), se, 0.05 * se);
    ASSERT_NEAR(json_number_at(fit, "components/0/lower/mean/1"), 70.897 - 1.96 * se, 0.2 * se);
    ASSERT_NEAR(json_number_at(fit, "components/0/upper/mean/1"), 70.897 + 1.96 * se, 0.2 * se);
    ASSERT_NEAR(json_number_at(fit, "components/0/se/cov/1/0"),
                json_number_at(fit, "components/0/se/cov/0/1"), 0);
    ck_assert(cJSON_IsNull(json_at(fit, "components/0/se/weight")));
}

/* Each value is there ten times. Those of 1 to 20 have the variance 33.25. */
TEST_EACH(units_and_clusters_are_resampled_whole, 2) {
    const cJSON *fit =
        command_json("awk 'BEGIN { print \"who,x\"; for (i = 0; i < 200; i++) print i %% 20 \",\" "
                     "i %% 20 + 1 }' |"
                     "emfit -m poisson -c x -k 1 -q --%s who --bootstrap 1000 -f json",
                     _i ? "unit" : "se-cluster");
    ASSERT_NEAR(json_number_at(fit, "components/0/se/rate"), sqrt(33.25 / 20), 0.1);
}

/* Were these overlapping components left to trade places, each interval would span both. */
TEST(components_are_matched_to_the_estimate) {
    const cJSON *fit = command_json(
        "emfit data/death_notices.csv -m poisson -c notices --freq freq --bootstrap 200 -f json");
    ck_assert_double_lt(json_number_at(fit, "components/0/upper/rate"),
                        json_number_at(fit, "components/1/lower/rate"));
}

/* The directions are 1, 2 and 3 degrees on either side of north. */
TEST(an_interval_may_span_the_end_of_a_cycle) {
    command_write("in.csv", "x\n1\n2\n3\n359\n358\n357\n");
    const cJSON *fit =
        command_json("emfit in.csv -m vonmises -c x --period 360 -k 1 --bootstrap 500 -q -f json");
    ASSERT_NEAR(json_number_at(fit, "components/0/se/direction"), sqrt(14.0 / 3 / 6), 0.1);
}

TEST(what_cannot_be_replicated_is_refused) {
    command_write("in.csv", "x,w,low,high\n1,0.5,0,2\n2,1.5,1,3\n7,2.5,5,9\n");
    ASSERT_CONTAINS(command_refusal(2, "emfit data/coins.csv --test-k 9"), "range");
    ASSERT_CONTAINS(command_refusal(1, "emfit in.csv -m poisson -c x --freq w --bootstrap 9"),
                    "fractions");
    ASSERT_CONTAINS(
        command_refusal(1, "emfit in.csv -m poisson --lower low --upper high -k 1-2 --test-k 9"),
        "overlap");
}
