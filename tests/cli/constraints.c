/* --fix, --equal and --ratio. Labelled rows give closed forms, and the public fits are SciPy's. */
#include <math.h>

#include "base/memory.h"
#include "support/command.h"

#define LABELLED "--label g -f json"

static double number(const cJSON *fit, int k, const char *path) {
    return json_number_at(cJSON_GetArrayItem(json_at(fit, "components"), k), path);
}

/* With rates r and 2r, r = all events / (rows of the first + twice those of the second). */
TEST(rates_in_a_ratio) {
    command_write("d.csv", "x,g\n1,a\n4,a\n2,a\n9,b\n5,b\n");
    const cJSON *fit = command_json("emfit d.csv -m poisson -c x --ratio rate=1:2 --se " LABELLED);
    ASSERT_NEAR(number(fit, 0, "rate"), 21.0 / 7, 1e-7);
    ASSERT_NEAR(number(fit, 1, "rate"), 42.0 / 7, 1e-7);
    ASSERT_NEAR(number(fit, 0, "se/rate"), sqrt(21) / 7, 1e-5);
    ASSERT_NEAR(number(fit, 1, "se/rate"), 2 * sqrt(21) / 7, 1e-5);
    ASSERT_NEAR(json_number_at(fit, "n_params"), 2, 0);
}

/* The other mean is then its regression on the held column, at the held value. */
TEST(one_mean_of_two_held) {
    command_write("d.csv", "x,y\n0,1\n1,1\n2,4\n3,4\n");
    const cJSON *fit = command_json("emfit d.csv -m gaussian -k 1 -c x,y --fix mean.x=0 -f json");
    ASSERT_NEAR(number(fit, 0, "mean/0"), 0, 0);
    ASSERT_NEAR(number(fit, 0, "mean/1"), 2.5 - 1.2 * 1.5, 1e-6);
    ASSERT_NEAR(number(fit, 0, "cov/0/0"), 14.0 / 4, 1e-6);
    ASSERT_NEAR(json_number_at(fit, "n_params"), 4, 0);
    ck_assert_str_eq(json_text_at(fit, "held/0"), "mean.x.1");
    ASSERT_NEAR(json_number_at(fit, "format"), 2, 0);
}

TEST(a_covariance_held_at_zero_is_the_diagonal_model) {
    const cJSON *held =
        command_json("emfit data/faithful.csv -m gaussian --fix cov.eruptions.waiting=0 -f json");
    const cJSON *diagonal =
        command_json("emfit data/faithful.csv -m gaussian --covariance diag -f json");
    ASSERT_NEAR(json_number_at(held, "loglik"), json_number_at(diagonal, "loglik"), 1e-6);
    ASSERT_NEAR(json_number_at(held, "n_params"), 9, 0);
}

TEST_EACH(equal_covariances_are_the_tied_model, 2) {
    const cJSON *fit = command_json("emfit data/faithful.csv -m gaussian -k 3 %s -f json",
                                    _i ? "--equal cov" : "--ratio cov=1:1:1");
    ASSERT_NEAR(json_number_at(fit, "loglik"), -1126.3159278, 1e-6);
    ASSERT_NEAR(json_number_at(fit, "n_params"), 11, 0);
}

static const char ANSWERS[] = "q,g\nx,a\nx,a\nx,a\ny,a\nz,a\nz,a\nx,b\ny,b\ny,b\ny,b\nz,b\n";

/* The tied level gets its pooled share, and each class divides the rest by its own counts. */
TEST(one_level_of_three_tied) {
    command_write("d.csv", ANSWERS);
    const cJSON *fit = command_json("emfit d.csv -m categorical --equal probs.q.x " LABELLED);
    ASSERT_NEAR(number(fit, 1, "probs/q/x"), 4.0 / 11, 1e-7);
    ASSERT_NEAR(number(fit, 0, "probs/q/y"), 7.0 / 11 / 3, 1e-7);
    ASSERT_NEAR(number(fit, 1, "probs/q/y"), 7.0 / 11 * 3 / 4, 1e-7);
    ASSERT_NEAR(json_number_at(fit, "n_params"), 4, 0);
}

TEST(one_level_held_at_a_fraction) {
    command_write("d.csv", ANSWERS);
    const cJSON *fit = command_json("emfit d.csv -m categorical --fix probs.q.x.1=1/4 " LABELLED);
    ASSERT_NEAR(number(fit, 0, "probs/q/z"), 0.75 * 2 / 3, 1e-7);
    ASSERT_NEAR(number(fit, 1, "probs/q/x"), 0.2, 1e-7);
    ASSERT_NEAR(json_number_at(fit, "n_params"), 4, 0);
}

static const struct {
    const char *arguments;
    double loglik, n_params;
} KNOWN[] = {
    {"epil.csv -m negbinomial --equal dispersion", -732.9160150, 4},
    {"iris.csv -m gaussian -k 4 --fix weight.1=0", -180.1854771, 44},
};

TEST_EACH(the_search_reaches_constrained_maxima, LENGTH(KNOWN)) {
    for (int seed = 1; seed <= 3; seed++) {
        const cJSON *fit =
            command_json("emfit data/%s --seed %d -f json", KNOWN[_i].arguments, seed);
        ASSERT_NEAR(json_number_at(fit, "loglik"), KNOWN[_i].loglik, 1e-6);
        ASSERT_NEAR(json_number_at(fit, "n_params"), KNOWN[_i].n_params, 0);
    }
}

/* The mode of a Dirichlet(2) adds one row to each weight that is free. */
TEST(a_prior_leaves_held_weights_alone) {
    command_write("d.csv", "x,g\n1,a\n2,b\n3,b\n4,b\n9,c\n");
    const cJSON *fit =
        command_json("emfit d.csv -m poisson -c x --fix weight.1=0.4 --weight-prior 2 " LABELLED);
    ASSERT_NEAR(number(fit, 1, "weight"), 0.6 * 4 / 6, 1e-9);
    ASSERT_NEAR(json_number_at(fit, "objective") - json_number_at(fit, "loglik"),
                log(6 * 4.0 / 6 * 2 / 6), 1e-9);
}

TEST(a_point_mass_has_no_dispersion) {
    const cJSON *fit = command_json("emfit data/quine.csv -m negbinomial --fix mean.1=0 -f json");
    ASSERT_NEAR(json_number_at(fit, "n_params"), 3, 0);
}

TEST(k_reaches_the_highest_component_named) {
    const cJSON *fit = command_json("emfit data/coins.csv --fix p.1=1/3,p.3=2/3 -f json");
    ASSERT_NEAR(json_number_at(fit, "k"), 3, 0);
    ASSERT_NEAR(number(fit, 2, "p"), 2.0 / 3, 0);
}

TEST(each_group_obeys_the_ties_and_its_model_opens) {
    command_write("d.csv", "x,site\n1,a\n2,a\n9,a\n8,a\n0,b\n3,b\n14,b\n12,b\n");
    const char *ratios = command_output(
        "emfit d.csv -m poisson -c x --by site --ratio rate=1:4 --save m.json -f json | "
        "jq '.components[1].rate / .components[0].rate'");
    ck_assert_str_eq(ratios, "4\n4\n");
    ASSERT_CONTAINS(command_output("emfit predict m.json d.csv -f csv"), "14,b,2,");
}

TEST(names_and_values_that_cannot_be_are_refused) {
    ASSERT_CONTAINS(command_refusal(1, "emfit data/faithful.csv -m gaussian --fix mean.wait.1=5"),
                    "mean.waiting");
    ASSERT_CONTAINS(
        command_refusal(1,
                        "emfit data/faithful.csv -m gaussian --fix "
                        "cov.eruptions.eruptions=1,cov.waiting.waiting=1,cov.eruptions.waiting=2"),
        "positive definite");
    command_write("m.json",
                  "{\"model\": \"poisson\", \"components\": [{\"rate\": 2, \"wieght\": 1}]}");
    ASSERT_CONTAINS(command_refusal(1, "emfit predict m.json data/quine.csv"), "wieght");
}
