/* The choice among families, covariance structures and K. */
#include <math.h>

#include "base/memory.h"
#include "support/command.h"

#define IRIS "emfit -m gaussian -c 1-4 data/iris.csv"
#define BY_KIND "emfit d.csv -c y --by kind -m poisson,negbinomial -k 1"

/* In mclust's order, with the codes of the four that are reported as words. */
static const struct {
    const char *name, *code;
} STRUCTURES[] = {{"EII", "EII"}, {"spherical", "VII"}, {"EEI", "EEI"},  {"VEI", "VEI"},
                  {"EVI", "EVI"}, {"diag", "VVI"},      {"tied", "EEE"}, {"VEE", "VEE"},
                  {"EVE", "EVE"}, {"VVE", "VVE"},       {"EEV", "EEV"},  {"VEV", "VEV"},
                  {"EVV", "EVV"}, {"full", "VVV"}};

static const char *code_of(const cJSON *row) {
    size_t i = 0;
    while (strcmp(STRUCTURES[i].name, json_text_at(row, "covariance")) != 0)
        i++;
    return STRUCTURES[i].code;
}

static bool is_nested(const cJSON *inner, const cJSON *outer) {
    static const char ORDER[] = "IEV";
    bool nested = json_number_at(inner, "k") <= json_number_at(outer, "k");
    for (size_t i = 0; i < 3; i++)
        nested &= strchr(ORDER, code_of(inner)[i]) <= strchr(ORDER, code_of(outer)[i]);
    return nested;
}

static void assert_none_is_below_one_nested_in_it(const cJSON *selection) {
    for (const cJSON *inner = selection->child; inner; inner = inner->next)
        for (const cJSON *outer = selection->child; outer; outer = outer->next)
            if (is_nested(inner, outer) && cJSON_IsNull(json_at(inner, "warnings")))
                ck_assert_msg(json_number_at(outer, "loglik") >
                                  json_number_at(inner, "loglik") - 1e-5,
                              "%s at K = %g is below %s", code_of(outer),
                              json_number_at(outer, "k"), code_of(inner));
}

/* Mclust() chooses VEV with 2 components, at a BIC of 561.7285 (Scrucca et al. 2016). */
TEST(iris_gets_the_model_that_mclust_chooses) {
    const cJSON *fit = command_json(IRIS " --covariance auto -k 1-5 --se -f json");
    ck_assert_str_eq(json_text_at(fit, "covariance"), "VEV");
    ck_assert_double_eq(json_number_at(fit, "k"), 2);
    ASSERT_NEAR(json_number_at(fit, "bic"), 561.7285, 1e-3);
    ck_assert_double_gt(json_number_at(fit, "components/0/se/cov/0/1"), 0);
    ck_assert_int_eq(cJSON_GetArraySize(json_at(fit, "selection")), 70);
    assert_none_is_below_one_nested_in_it(json_at(fit, "selection"));
}

/* So many rows that most fits only climb from another's. The groups share a centre. */
TEST(the_structure_that_made_large_data_is_chosen) {
    command_write("m.json",
                  "{\"model\": \"gaussian\", \"components\": ["
                  "{\"mean\": [0, 0, 0], \"cov\": [[2, 1, 0], [1, 2, 1], [0, 1, 2]]},"
                  "{\"mean\": [0, 0, 0], \"cov\": [[18, 9, 0], [9, 18, 9], [0, 9, 18]]}]}");
    command_output("emfit sample m.json -n 20000 | cut -d, -f1-3 > d.csv");
    const cJSON *fit =
        command_json("emfit d.csv -m gaussian -c 1-3 --covariance auto -k auto -f json");
    ck_assert_str_eq(json_text_at(fit, "covariance"), "VEE");
    ck_assert_double_eq(json_number_at(fit, "k"), 2);
    assert_none_is_below_one_nested_in_it(json_at(fit, "selection"));
    ASSERT_NEAR(
        json_number_at(fit, "loglik"),
        json_number_at(command_json("emfit d.csv --init-from m.json --covariance VEE -f json"),
                       "loglik"),
        1e-5);
}

TEST(one_column_has_two_structures) {
    ck_assert_str_eq(command_output("emfit data/faithful.csv -m gaussian -c waiting --covariance "
                                    "auto -f json | jq -r '.selection[].covariance' | xargs"),
                     "tied full\n");
}

/* The maxima are those of tests/cli/saved.c. A negative binomial can imitate a Poisson. */
TEST(families_share_one_table) {
    const cJSON *fit = command_json("emfit data/death_notices.csv -c notices --freq freq -m "
                                    "poisson,negbinomial -k 1-2 -f json");
    ck_assert_int_eq(cJSON_GetArraySize(json_at(fit, "selection")), 4);
    ASSERT_NEAR(json_number_at(fit, "selection/1/loglik"), -1989.945859883, 1e-5);
    ck_assert_str_eq(json_text_at(fit, "selection/3/model"), "negbinomial");
    ck_assert_double_ge(json_number_at(fit, "selection/3/loglik"), -1989.94587);
    ck_assert_str_eq(json_text_at(fit, "model"), "negbinomial");
    ck_assert(cJSON_IsTrue(json_at(fit, "selection/2/chosen")));
    ck_assert(cJSON_IsFalse(json_at(fit, "selection/0/chosen")));
}

TEST(a_constraint_is_for_the_models_that_have_its_parameter) {
    const cJSON *fit =
        command_json("emfit data/epil.csv -m poisson,negbinomial --equal dispersion -f json");
    ck_assert_double_eq(json_number_at(fit, "selection/0/n_params"), 3);
    ck_assert_double_eq(json_number_at(fit, "selection/1/n_params"), 4);
}

/* Both kinds have a mean of 5. The even counts vary less than a Poisson's, and the wild far more.
 */
static void write_kinds(void) {
    command_output("(echo kind,y; for y in 4 5 6 5 4 6 5 5; do echo even,$y; done; for y in 0 0 0 "
                   "1 0 20 2 17; do echo wild,$y; done) > d.csv");
}

TEST(groups_choose_their_own_models) {
    write_kinds();
    const cJSON *fits = json_lines(command_output(BY_KIND " --save m.json -f json"));
    ASSERT_NEAR(json_number_at(fits, "0/components/0/rate"), 5, 1e-9);
    ASSERT_NEAR(json_number_at(fits, "1/components/0/mean"), 5, 1e-6);
    const char *params = command_output(BY_KIND " -f csv");
    ASSERT_CONTAINS(params, ",poisson,\n");
    ASSERT_CONTAINS(params, ",negbinomial,\n");
    ASSERT_CONTAINS(command_output(BY_KIND " --plot p.svg"), "negbinomial");
    ck_assert_str_eq(command_output("emfit predict m.json d.csv"),
                     command_output(BY_KIND " --show rows -f csv"));
    ck_assert_str_eq(command_output("emfit sample m.json -n 3 | cut -d, -f1 | uniq | xargs"),
                     "kind even wild\n");
    fits = json_lines(command_output("emfit d.csv --by kind --init-from m.json -f json"));
    ck_assert_str_eq(json_text_at(fits, "0/model"), "poisson");
    ck_assert_str_eq(json_text_at(fits, "1/model"), "negbinomial");
}

TEST(threads_change_nothing) {
    ck_assert(
        strcmp(command_output(IRIS " --covariance EVE,VEV,full -k 2-4 -f json --threads 1"),
               command_output(IRIS " --covariance EVE,VEV,full -k 2-4 -f json --threads 3")) == 0);
}

static const struct {
    const char *options, *message;
} REFUSED[] = {
    {"-m poisson,gaussian", "one is discrete and the other continuous"},
    {"-m poisson,binomial", "rows are of different kinds"},
    {"-m gaussian,vonmises", "rows are of different kinds"},
    {"-m poisson,", "'' is not one of"},
    {"-m gaussian --covariance tied,round", "'round' is not one of"},
    {"-m poisson,negbinomial --covariance auto", "--covariance does not apply"},
    {"-m poisson,negbinomial --init 1,2", "clashes with --model"},
    {"-m poisson,negbinomial --equal shape", "no parameter 'shape'"},
};

TEST_EACH(a_list_that_has_no_meaning_is_refused, LENGTH(REFUSED)) {
    ASSERT_CONTAINS(command_refusal(2, "emfit data/epil.csv %s", REFUSED[_i].options),
                    REFUSED[_i].message);
}

TEST(a_value_that_one_model_cannot_explain_is_an_error) {
    command_write("d.csv", "x\n0.5\n-1\n2\n3\n1.5\n");
    ASSERT_CONTAINS(command_refusal(1, "emfit d.csv -m gaussian,exponential -k 1"), "line 3");
}
