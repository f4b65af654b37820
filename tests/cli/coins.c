/* The two coins of Do and Batzoglou, Nature Biotechnology 26 (2008). The rounded figures are the
 * paper's, and the longer ones are from a separate implementation in numpy. */
#include <math.h>

#include "base/memory.h"
#include "support/command.h"

#define COINS "emfit data/coins.csv --init 0.6,0.5"

TEST(known_coins_need_no_iteration) {
    const cJSON *fit = command_json("emfit data/coins_labelled.csv --label coin -f json");
    ck_assert_str_eq(json_text_at(fit, "components/0/label"), "A");
    ck_assert_str_eq(json_text_at(fit, "components/1/label"), "B");
    ASSERT_NEAR(json_number_at(fit, "components/0/p"), 24.0 / 30, 1e-12);
    ASSERT_NEAR(json_number_at(fit, "components/1/p"), 9.0 / 20, 1e-12);
}

TEST(one_coin_is_the_share_of_heads) {
    const cJSON *fit = command_json("emfit data/coins.csv -k 1 -f json");
    ASSERT_NEAR(json_number_at(fit, "components/0/p"), 33.0 / 50, 1e-12);
}

TEST(the_first_e_step) {
    static const double POSTERIOR_BY_HEADS[] = {
        [5] = 0.449, [9] = 0.805, [8] = 0.733, [4] = 0.352, [7] = 0.647};
    const cJSON *fit = command_json(COINS " --tol 0 --max-iter 0 --show estep -f json");
    ck_assert_str_eq(json_text_at(fit, "status"), "max-iter");
    ck_assert_int_eq(cJSON_GetArraySize(json_at(fit, "estep")), 6);
    for (const cJSON *row = json_at(fit, "estep/0"); row->next; row = row->next)
        ASSERT_NEAR(json_number_at(row, "posterior.1"),
                    POSTERIOR_BY_HEADS[(int)json_number_at(row, "successes")], 5e-4);
    const cJSON *total = json_at(fit, "estep/5");
    ck_assert_str_eq(json_text_at(total, "row"), "total");
    ASSERT_NEAR(json_number_at(total, "successes.1"), 21.3, 0.05);
    ASSERT_NEAR(json_number_at(total, "failures.1"), 8.6, 0.05);
    ASSERT_NEAR(json_number_at(total, "successes.2"), 11.7, 0.05);
    ASSERT_NEAR(json_number_at(total, "failures.2"), 8.4, 0.05);
}

TEST(weights_held_at_a_half) {
    const cJSON *fit = command_json(COINS " --fix weights -f json");
    ASSERT_NEAR(json_number_at(fit, "trace/0/loglik"), -11.3206, 5e-5);
    ASSERT_NEAR(json_number_at(fit, "trace/1/loglik"), -10.0860, 5e-5);
    ASSERT_NEAR(json_number_at(fit, "trace/1/p.1"), 0.7130, 5e-5);
    ASSERT_NEAR(json_number_at(fit, "trace/1/p.2"), 0.5813, 5e-5);
    ASSERT_NEAR(json_number_at(fit, "components/0/p"), 0.796789, 2e-6);
    ASSERT_NEAR(json_number_at(fit, "components/1/p"), 0.519583, 2e-6);
    ASSERT_NEAR(json_number_at(fit, "loglik"), -9.796924, 2e-6);
    ck_assert_str_eq(json_text_at(fit, "held/1"), "weight.2");
    ck_assert_str_eq(json_text_at(fit, "estimated/0"), "p.1");
}

TEST(weights_estimated) {
    const cJSON *fit = command_json(COINS " -f json");
    ASSERT_NEAR(json_number_at(fit, "components/0/p"), 0.793368, 2e-6);
    ASSERT_NEAR(json_number_at(fit, "components/1/p"), 0.513917, 2e-6);
    ASSERT_NEAR(json_number_at(fit, "components/0/weight"), 0.522751, 2e-6);
    ASSERT_NEAR(json_number_at(fit, "loglik"), -9.795419, 2e-6);
    ASSERT_NEAR(json_number_at(fit, "aic"), 2 * 9.795419 + 6, 4e-6);
    ASSERT_NEAR(json_number_at(fit, "bic"), 2 * 9.795419 + 3 * log(5), 4e-6);
    ck_assert_int_eq(cJSON_GetArraySize(json_at(fit, "held")), 0);
}

TEST(the_bound_lies_between_two_log_likelihoods) {
    const cJSON *fit = command_json(COINS " --fix weights --plain --show trace,bound -f json");
    ck_assert(cJSON_IsNull(json_at(fit, "trace/0/bound")));
    ASSERT_NEAR(json_number_at(fit, "trace/1/q"), -13.283032, 1e-5);
    for (const cJSON *row = json_at(fit, "trace/1"); row; row = row->next) {
        ck_assert_double_ge(json_number_at(row, "bound"),
                            json_number_at(row->prev, "loglik") - 1e-9);
        ck_assert_double_le(json_number_at(row, "bound"), json_number_at(row, "loglik") + 1e-9);
    }
}

TEST(a_prior_adds_the_objective) {
    const cJSON *fit = command_json(COINS " --fix weights --prior 2,2 -f json");
    ASSERT_NEAR(json_number_at(fit, "components/0/p"), 0.763242, 1e-5);
    ASSERT_NEAR(json_number_at(fit, "prior/1"), 2, 0);
    ck_assert_double_gt(json_number_at(fit, "trace/1/objective"),
                        json_number_at(fit, "trace/0/objective"));
}

TEST(the_default_text_fits_a_screen) {
    Command done = command_run(COINS);
    ck_assert_int_eq(done.status, 0);
    ck_assert_str_eq(done.err, "");
    ASSERT_CONTAINS(done.out, "   0  start  ");
    ASSERT_CONTAINS(done.out, "  -11.3206    0.5000  0.6000    0.5000  0.5000\n");
    ASSERT_CONTAINS(done.out, "1          0.5228  0.7934\n");
    ASSERT_CONTAINS(done.out, "heads and tails");
    ck_assert_str_eq(command_output(COINS " | awk 'length > 80 || NR > 30'"), "");
}
