/* The public data sets, whose maxima are known from independent fits with SciPy and R. */
#include <math.h>

#include "base/memory.h"
#include "support/command.h"

static const struct {
    const char *arguments;
    double loglik, n_params;
} KNOWN[] = {
    {"betablocker.csv -m binomial -k 4 --successes deaths --trials total", -168.2830206, 7},
    {"lirat.csv -m betabinomial -k 2 --successes dead --trials litter", -121.7489347, 5},
    {"death_notices.csv -m poisson -k 2 --columns notices --freq freq", -1989.9458599, 3},
    {"quine.csv -m negbinomial -k 1", -559.1334813, 2},
    {"epil.csv -m negbinomial -k 2", -728.5257929, 5},
    {"housing.csv -m multinomial -k 2", -152.3570940, 5},
    {"values.csv -m categorical -k 2 --freq freq", -504.4676701, 9},
    {"carcinoma.csv -m categorical -k 4", -289.2858488, 31},
    {"gss82.csv -m categorical -k 3 --freq freq", -2754.5454048, 20},
    {"faithful.csv -m gaussian -k 2 --columns waiting --covariance tied", -1034.0017604, 4},
    {"faithful.csv -m gaussian -k 3 --covariance tied", -1126.3159278, 11},
    {"galaxies.csv -m gaussian -k 3 --covariance full", -203.1792280, 8},
    {"iris.csv -m gaussian -k 3 --covariance full", -180.1854771, 44},
    {"coal.csv -m exponential", -1196.2575590, 3},
    {"faithful.csv -m gamma -c eruptions", -276.8335747, 5},
    {"geyser.csv -m lognormal", -1155.9234632, 5},
    {"faithful.csv -m weibull -c waiting", -1040.2106268, 5},
    {"boston_lstat.csv -m beta", 682.7995616, 5},
    {"turtles.csv -m vonmises", -105.4104412, 5},
    {"housing.csv -m dirichletmultinomial -k 1", -156.7245836, 3},
    {"pollen.csv -m dirichletmultinomial -k 1", -507.8220632, 4},
    {"quakes_depth.csv -m exponential+gaussian", -6412.5744521, 4},
    {"faithful_outliers.csv -m uniform+gaussian -k 3", -1439.5422412, 12},
};

TEST_EACH(defaults_reach_the_maximum_on_any_seed, LENGTH(KNOWN)) {
    for (int seed = 1; seed <= 5; seed++) {
        const cJSON *fit =
            command_json("emfit data/%s --seed %d -f json", KNOWN[_i].arguments, seed);
        ASSERT_NEAR(json_number_at(fit, "loglik"), KNOWN[_i].loglik, 1e-6);
        ASSERT_NEAR(json_number_at(fit, "n_params"), KNOWN[_i].n_params, 0);
        ck_assert_int_eq(cJSON_GetArraySize(json_at(fit, "warnings")), 0);
    }
}

#define NOTICES "emfit data/death_notices.csv -m poisson -c notices --freq freq -f json "

/* R's SQUAREM takes 72 passes from here, and plain EM thousands. */
TEST_EACH(a_slow_ascent_ends_at_its_limit, 2) {
    const cJSON *fit =
        command_json(NOTICES "--init 1,2.5 --init-weights 3,7 %s", _i ? "--plain" : "");
    ASSERT_NEAR(json_number_at(fit, "components/0/weight"), 0.3598853970, 4e-7);
    ASSERT_NEAR(json_number_at(fit, "components/0/rate"), 1.2560951012, 1.3e-6);
    ASSERT_NEAR(json_number_at(fit, "components/1/rate"), 2.6634043566, 2.7e-6);
    ck_assert(_i ? json_number_at(fit, "passes") > 1000 : json_number_at(fit, "passes") <= 36);
}

TEST(standard_errors) {
    const cJSON *fit = command_json(NOTICES "--se");
    ASSERT_NEAR(json_number_at(fit, "components/0/se/weight"), 0.194684, 1e-5);
    ASSERT_NEAR(json_number_at(fit, "components/1/se/rate"), 0.250478, 1e-5);
    fit = command_json("emfit data/quine.csv -m negbinomial -k 1 --se -f json");
    ASSERT_NEAR(json_number_at(fit, "components/0/se/dispersion"), 0.113548, 1e-5);
}

TEST(boundaries_are_exact) {
    const cJSON *fit = command_json("emfit data/epil.csv -m negbinomial -f json");
    ASSERT_NEAR(json_number_at(fit, "components/0/dispersion"), 0, 0);
    fit = command_json(
        "emfit data/lirat.csv -m betabinomial --successes dead --trials litter -f json");
    ASSERT_NEAR(json_number_at(fit, "components/0/rho"), 0, 0);
    const char *probs =
        command_output("emfit data/gss82.csv -m categorical --freq freq -k 3 -f json | "
                       "jq -c '[.components[].probs[][] | select(. < 1e-3)]'");
    ck_assert_str_eq(probs, "[0,0]\n");
}

/* Both clusters vary less than a Poisson does. */
TEST(every_dispersion_can_be_zero_at_once) {
    const char *dispersions = command_output(
        "echo [1,2,2,3,4,5,6,7,8,9,9,10,11] | emfit -m negbinomial --init 2,9 -f json | "
        "jq -c '[.components[].dispersion]'");
    ck_assert_str_eq(dispersions, "[0,0]\n");
}

TEST_EACH(a_start_on_a_boundary_leaves_it, 4) {
    const char *starts[] = {"0,0.5", "1,0.5", "0,1", "0.6,0.5 --init-weights 1,0"};
    const cJSON *fit = command_json("emfit data/coins.csv -f json --init %s", starts[_i]);
    ASSERT_NEAR(json_number_at(fit, "loglik"), -9.7954190, 1e-6);
}

static const struct {
    const char *code, *command;
} WARNED[] = {
    {"unidentifiable", "echo [0,1,1,0,1] | emfit"},
    {"unidentifiable", "emfit data/values.csv -m categorical --freq freq -k 3"},
    {"unidentifiable", "printf 'heads,tails\\n0,4\\n1,3\\n4,0\\n' | emfit -m betabinomial"},
    {"redundant-component", "emfit data/coins.csv --init 0.5,0.5"},
    {"redundant-component", "emfit data/coins.csv -k 3"},
    {"degenerate", "echo [1,1,5,5] | emfit -m gaussian"},
    {"degenerate", "seq 30 | awk '{print $1, 2 * $1}' | emfit -m gaussian -k 1"},
    {"more-components", "emfit data/epil.csv -m poisson"},
    {"more-components", "emfit data/galaxies.csv -m gaussian -k 1-2"},
};

TEST_EACH(warnings_name_what_is_wrong, LENGTH(WARNED)) {
    const cJSON *fit = command_json("%s -f json", WARNED[_i].command);
    ck_assert_str_eq(json_text_at(fit, "warnings/0/code"), WARNED[_i].code);
}

/* Each cluster is 1, 2, 3 from its origin, with variance 2/3, however far apart they are. */
TEST_EACH(far_clusters_keep_their_own_variances, 3) {
    double gap = pow(1e3, _i + 1);
    const cJSON *fit = command_json("echo [1,2,3,%.0f,%.0f,%.0f] | emfit -m gaussian -f json",
                                    gap + 1, gap + 2, gap + 3);
    ASSERT_NEAR(json_number_at(fit, "components/0/cov/0/0"), 2.0 / 3, 1e-6);
    ASSERT_NEAR(json_number_at(fit, "components/1/cov/0/0"), 2.0 / 3, 1e-6);
}

TEST(a_tiny_rate_is_not_taken_for_zero) {
    const cJSON *fit = command_json(
        "printf 'heads,tosses\\n0,1e10\\n2,1e10\\n1,1e10\\n9e5,1e10\\n' | emfit -f json");
    ASSERT_NEAR(json_number_at(fit, "components/0/p"), 1e-10, 1e-16);
}
