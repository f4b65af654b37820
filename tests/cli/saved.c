/* tests/cli/saved/ holds what each family's first release wrote. Never write those files anew:
 * every later release must open them. The log-likelihoods are the maxima that numpy and R found. */
#include <stdlib.h>

#include "base/memory.h"
#include "family/table.h"
#include "support/command.h"

static const struct {
    const char *model, *data, *options;
    double loglik;
} KEPT[] = {
    {"binomial", "coins", "", -9.7954189562},
    {"betabinomial", "lirat", "--successes dead --trials litter", -121.7489347422},
    {"poisson", "death_notices", "-c notices --freq freq", -1989.945859883},
    {"negbinomial", "epil", "", -728.5257928658},
    {"multinomial", "housing", "", -152.3570939756},
    {"categorical", "gss82", "--freq freq -k 3", -2754.5454047874},
    {"gaussian", "faithful", "--covariance tied -k 3", -1126.3159278234},
    {"t", "t_sim", "", -2286.6513368264},
    {"dirichletmultinomial", "pollen", "-k 1", -507.8220631552},
    {"exponential", "coal", "", -1196.2575590309},
    {"gamma", "faithful", "-c eruptions", -276.8335746942},
    {"lognormal", "geyser", "", -1155.9234631525},
    {"weibull", "faithful", "-c waiting", -1040.2106267969},
    {"beta", "boston_lstat", "", 682.799561552},
    {"vonmises", "turtles", "", -105.410441244},
    {"uniform+gaussian", "faithful_outliers", "-k 3", -1439.5422411615},
    {"zero+poisson", "death_notices", "-c notices --freq freq", -1994.0515432102},
};

static const cJSON *score(const char *model, const char *data) {
    return command_json("emfit data/%s.csv --init-from %s --tol 0 --max-iter 0 -f json", data,
                        model);
}

TEST(every_family_has_a_kept_model) {
    ck_assert_uint_eq(LENGTH(KEPT), N_FAMILIES);
}

TEST_EACH(a_kept_model_still_opens, LENGTH(KEPT)) {
    char *folder = realpath("tests/cli/saved", NULL);
    command_output("cp '%s/%s.json' kept.json", folder, KEPT[_i].model);
    free(folder);
    const cJSON *kept = json_lines(command_read("kept.json"))->child;
    const cJSON *fit = score("kept.json", KEPT[_i].data);
    ASSERT_NEAR(json_number_at(fit, "loglik"), KEPT[_i].loglik, 1e-5);
    const char *const fields[] = {"model", "k", "columns", "covariance", "n_params"};
    for (size_t i = 0; i < LENGTH(fields); i++)
        ck_assert(cJSON_Compare(json_at(fit, fields[i]), json_at(kept, fields[i]), true));
}

/* Kinds of row that are not a family's. SciPy scored these rows under the saved parameters. */
static const struct {
    const char *model, *rows;
    double loglik;
} KEPT_KINDS[] = {
    {"bounds", "from,to\n1,2\n2,\n0.5,4\n3,3\n", -5.0667861768},
    {"events", "time,died\n1,1\n2,0\n3,1\n", -4.1972245773},
    {"truncated", "x\n0\n1\n1\n2\n4\n", -5.7443697350},
    {"units", "id,x,w\na,1,1\na,2,1\nb,6,2\nb,4,2\n", -8.0378351160},
};

TEST_EACH(a_kept_model_still_knows_its_kind_of_row, LENGTH(KEPT_KINDS)) {
    char *folder = realpath("tests/cli/saved", NULL);
    command_write("in.csv", KEPT_KINDS[_i].rows);
    const cJSON *fit =
        command_json("emfit in.csv --init-from '%s/%s.json' --tol 0 --max-iter 0 -f json", folder,
                     KEPT_KINDS[_i].model);
    free(folder);
    ASSERT_NEAR(json_number_at(fit, "loglik"), KEPT_KINDS[_i].loglik, 1e-9);
}

TEST_EACH(a_saved_model_scores_what_was_printed, LENGTH(KEPT)) {
    const char *printed = command_output("emfit data/%s.csv -m %s %s --save m.json -f json",
                                         KEPT[_i].data, KEPT[_i].model, KEPT[_i].options);
    ck_assert(strcmp(printed, command_read("m.json")) == 0);
    ASSERT_NEAR(json_number_at(score("m.json", KEPT[_i].data), "loglik"),
                json_number_at(json_lines(printed), "0/loglik"), 1e-9);
}

TEST(a_newer_format_is_refused) {
    command_write("m.json", "{\"format\": 3, \"model\": \"binomial\", \"components\": []}");
    ASSERT_CONTAINS(command_refusal(1, "emfit predict m.json data/coins.csv"), "format");
}

TEST(labels_survive_saving) {
    command_output("emfit data/coins_labelled.csv --label coin --save m.json");
    ck_assert_str_eq(command_output("emfit predict m.json data/coins.csv | cut -d, -f3 | xargs"),
                     "component B A A B A\n");
    ck_assert_str_eq(json_text_at(score("m.json", "coins"), "components/1/label"), "B");
}

/* Without 99 and ?, the counts are 1 and 3. */
TEST(missing_values_survive_saving) {
    command_write("in.csv", "x\n1\n99\n3\n?\n");
    command_output("emfit in.csv -m poisson -k 1 --na '99, ?' --save m.json");
    ck_assert_str_eq(command_output("emfit predict m.json in.csv | cut -d, -f1,2 | xargs"),
                     "x,component 1,1 99, 3,1 ?,\n");
    const cJSON *fit = command_json("emfit in.csv --init-from m.json -f json");
    ASSERT_NEAR(json_number_at(fit, "components/0/rate"), 2, 1e-9);
    ck_assert_str_eq(json_text_at(fit, "na/0"), "99");
    fit = command_json("emfit in.csv --init-from m.json --na '?' -f json");
    ASSERT_NEAR(json_number_at(fit, "components/0/rate"), 103.0 / 3, 1e-9);
}

TEST_EACH(malformed_missing_values_are_refused, 3) {
    const char *const values[] = {"\"99\"", "[99]", "[\"9,9\"]"};
    command_output("echo '{\"model\": \"poisson\", \"na\": %s, "
                   "\"components\": [{\"weight\": 1, \"rate\": 2}]}' > m.json",
                   values[_i]);
    ASSERT_CONTAINS(command_refusal(1, "emfit sample m.json -n 1"), "\"na\"");
}

TEST(starting_weights_replace_those_of_a_saved_start) {
    const cJSON *fit =
        command_json("emfit data/coins.csv -f json | emfit data/coins.csv --init-from - "
                     "--init-weights 1,3 --fix weights -f json");
    ASSERT_NEAR(json_number_at(fit, "components/0/weight"), 0.25, 0);
    ASSERT_NEAR(json_number_at(fit, "components/1/weight"), 0.75, 0);
}

TEST(a_start_finds_its_columns_and_levels_however_they_are_written) {
    command_write(
        "means.json",
        "{\"model\": \"gaussian\", \"columns\": {\"data\": [\"x\", \"X\"]}, \"components\": "
        "[{\"weight\": 1, \"mean\": [1, 9], \"cov\": [[1, 0], [0, 1]]}]}");
    const cJSON *fit = command_json("printf 'X,x\\n9,1\\n8,2\\n' | emfit -c 1,2 --init-from "
                                    "means.json --tol 0 --max-iter 0 -f json");
    ASSERT_NEAR(json_number_at(fit, "components/0/mean/0"), 9, 0);
    command_write("levels.json",
                  "{\"model\": \"categorical\", \"components\": "
                  "[{\"weight\": 1, \"probs\": {\"q\": {\"0.0\": 0.2, \"1.0\": 0.8}}}]}");
    fit = command_json(
        "printf 'q\\n0\\n1\\n1\\n' | emfit --init-from levels.json --tol 0 --max-iter 0 -f json");
    ASSERT_NEAR(json_number_at(fit, "components/0/probs/q/1"), 0.8, 0);
}
