/* Components of different families, angles and exposures, as users meet them. */
#include <math.h>

#include "base/memory.h"
#include "support/command.h"

static const struct {
    int status;
    const char *command, *said;
} REFUSED[] = {
    {2, "emfit data/coal.csv -m uniform", "uniform+gaussian"},
    {2, "emfit data/coal.csv -m poisson+zero -k 3", "name it first"},
    {2, "emfit data/geyser.csv -m gamma+weibull --equal shape", "different families"},
    {2, "emfit data/geyser.csv -m gamma --period 360", "does not apply"},
    {2, "emfit data/coins.csv --fix p=1/3,2/3", "as in p.1=1/3,p.2=2/3"},
    {1, "sed 's/<4/0/' data/titres_sim.csv | emfit -m lognormal", "detection limit"},
    {1, "sed 's/<4/ND/' data/titres_sim.csv | emfit -m lognormal", "detection limit"},
    {1, "sed 's/<4/<LOD/' data/titres_sim.csv | emfit -m lognormal", "detection limit"},
    {1, "emfit data/geyser.csv -m vonmises", "--period 360"},
    {1, "printf 'p\\n0.2\\n1\\n1.5\\n' | emfit -m uniform+beta", "line 4"},
    {1, "printf 'x\\n2\\n0\\n-1\\n' | emfit -m exponential+gamma", "line 4"},
};

TEST_EACH(misuse_names_its_cause, LENGTH(REFUSED)) {
    ASSERT_CONTAINS(command_refusal(REFUSED[_i].status, "%s", REFUSED[_i].command),
                    REFUSED[_i].said);
}

/* mclust's two-Gaussian maximum. Fits that use the noise are all far lower. */
TEST(noise_that_is_not_needed_stays_empty) {
    const cJSON *fit = command_json("emfit data/faithful.csv -m uniform+gaussian -k 3 -f json");
    ASSERT_NEAR(json_number_at(fit, "loglik"), -1130.2639602, 1e-6);
    ASSERT_NEAR(json_number_at(fit, "components/0/weight"), 0, 1e-9);
}

TEST(each_group_keeps_its_box_which_also_holds_outside) {
    command_write("in.csv", "g,x\na,0\na,5\na,5.1\na,4.8\na,10\nb,0\nb,50\nb,51\nb,48\nb,100\n");
    command_output("emfit in.csv -m uniform+gaussian -c x --by g --ratio weight=1:1 --save m.json");
    const cJSON *rows = json_lines(
        command_output("printf 'g,x\\na,1e4\\nb,1e4\\n' | emfit predict m.json -f json"));
    ASSERT_NEAR(json_number_at(rows, "0/loglik"), log(0.5 / 10), 1e-9);
    ASSERT_NEAR(json_number_at(rows, "1/loglik"), log(0.5 / 100), 1e-9);
}

TEST(beside_a_beta_the_noise_needs_no_box_and_takes_the_ends) {
    command_write("m.json", "{\"model\": \"uniform+beta\", \"components\": [{\"weight\": 0.75}, "
                            "{\"weight\": 0.25, \"mean\": 0.25, \"precision\": 4}]}");
    const cJSON *rows =
        json_lines(command_output("printf 'p\\n1\\n0.5\\n' | emfit predict m.json -f json"));
    ASSERT_NEAR(json_number_at(rows, "0/loglik"), log(0.75), 1e-9);
    ASSERT_NEAR(json_number_at(rows, "1/loglik"), log(0.75 + 0.25 * 3 * 0.25), 1e-9);
}

/* Evenly spaced quantiles of 80% nulls and 20% of Beta(0.2, 1), an eighth of which round to 0. */
#define ROUNDED_P_VALUES                                                                           \
    "awk 'BEGIN {for (i = 0.5; i < 20000; i++) "                                                   \
    "printf \"%%.4f\\n\", i < 16000 ? i / 16000 : ((i - 16000) / 4000) ^ 5}'"

TEST(p_values_rounded_to_zero_are_not_nulls) {
    command_output(ROUNDED_P_VALUES " | sort -r > p.csv");
    command_output("sort p.csv | sed 's/^0.0000/<0.00005/' > bounds.csv");
    double loglik =
        json_number_at(command_json("emfit bounds.csv -m uniform+beta -f json"), "loglik");
    const cJSON *fit = command_json("emfit p.csv -m uniform+beta --save m.json -f json");
    ASSERT_NEAR(json_number_at(fit, "components/0/weight"), 0.8, 0.03);
    ASSERT_NEAR(json_number_at(fit, "loglik"), loglik, 1e-5);
    ASSERT_NEAR(
        json_number_at(command_json("sort p.csv | emfit -m uniform+beta -f json"), "loglik"),
        loglik, 1e-5);
    ck_assert_str_eq(command_output("emfit predict m.json p.csv | tail -1 | cut -d, -f1,2"),
                     "0.0000,2\n");
}

/* The turtles in hours, turned so that the larger group lies across midnight. The radians' maximum
 * is movMF's. */
TEST(a_period_changes_only_the_unit) {
    command_output("awk 'NR > 1 {printf \"%%.12f\\n\", ($1 * 24 / 6.283185307179586 + 19.5) %% "
                   "24}' data/turtles.csv > hours.csv");
    const cJSON *fit =
        command_json("emfit hours.csv -m vonmises --period 24 --save m.json -f json");
    double loglik = -105.410441244 - 76 * log(24 / (2 * M_PI));
    ASSERT_NEAR(json_number_at(fit, "loglik"), loglik, 1e-6);
    ASSERT_NEAR(json_number_at(fit, "components/1/direction"), 1.10778859 * 12 / M_PI + 19.5, 1e-5);
    ASSERT_NEAR(
        json_number_at(command_json("emfit hours.csv --init-from m.json -f json"), "loglik"),
        loglik, 1e-6);
    ck_assert_str_eq(command_output("emfit sample m.json -n 500 | awk -F, 'NR > 1 {n += $1 >= 0 && "
                                    "$1 < 24; late += $1 > 7} END {print n, (late > 100)}'"),
                     "500 1\n");
    fit = command_json("emfit hours.csv -m vonmises --period 24 --show cutoffs -f json");
    ck_assert_int_eq(cJSON_GetArraySize(json_at(fit, "cutoffs")), 2);
}

/* Bins too narrow to matter: each has its density times its width. */
TEST(angles_may_be_intervals) {
    const cJSON *fit =
        command_json("awk 'NR > 1 {printf \"%%.10f,%%.10f\\n\", $1 - 5e-4, $1 + 5e-4}' "
                     "data/turtles.csv | emfit -m vonmises --lower 1 --upper 2 -f json");
    ASSERT_NEAR(json_number_at(fit, "loglik"), -105.410441244 + 76 * log(1e-3), 1e-4);
}

TEST(an_exposure_divides_the_negative_binomials_mean) {
    command_write(
        "m.json",
        "{\"model\": \"negbinomial\", \"components\": [{\"mean\": 2.5, \"dispersion\": 0.5}]}");
    const cJSON *row =
        command_json("printf 'y,t\\n7,2\\n' | emfit predict m.json -c y --exposure t -f json");
    ASSERT_NEAR(json_number_at(row, "loglik"), log(8 * pow(2.0 / 7, 2) * pow(5.0 / 7, 7)), 1e-9);
    const cJSON *fit = command_json(
        "printf 'y,t\\n0,4\\n9,4\\n3,4\\n' | emfit -m negbinomial -k 1 -c y --exposure t -f json");
    ASSERT_NEAR(json_number_at(fit, "components/0/mean"), 1, 1e-6);
    ASSERT_NEAR(json_number_at(fit, "format"), 2, 0);
}

/* coal.csv has one wait of 0 days, on which no component may sit. Sixty more are a real group. */
TEST(an_exponential_sits_on_zeros_only_if_they_are_many) {
    const cJSON *fit =
        command_json("(cat data/coal.csv; yes 0 | head -60) | emfit -m exponential -f json");
    ASSERT_CONTAINS(json_text_at(fit, "warnings/0/message"), "61 rows equal to 0");
}

TEST(a_component_on_a_typing_error_points_to_noise) {
    const cJSON *fit =
        command_json("sed '2s/.*/360,79/' data/faithful.csv | emfit -m gaussian -k 3 -q -f json");
    ASSERT_CONTAINS(json_text_at(fit, "warnings/0/message"), "-m uniform+gaussian");
}
