/* The tables by which a fit is checked, and --tail. The figures are from R's distribution functions
 * and root finder, and for the values data from poLCA. */
#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "support/command.h"

#define VALUES "emfit data/values.csv -m categorical -c A,B,C,D --freq freq "
#define AS_GIVEN "emfit in.csv --init-from m.json --tol 0 --max-iter 0 -f json "

static const char TWO_NORMALS[] =
    "{\"model\": \"gaussian\", \"components\": [{\"weight\": 0.7, \"mean\": 0, \"cov\": 1},"
    "{\"weight\": 0.3, \"mean\": 5, \"cov\": 4}]}";

TEST(the_figures_of_a_latent_class_model) {
    const cJSON *fit = command_json(VALUES "--show fit,residuals -f json");
    ASSERT_NEAR(json_number_at(fit, "sabic"), 2 * 504.46767 + 9 * log(218.0 / 24), 1e-4);
    ASSERT_NEAR(json_number_at(fit, "entropy"), 0.719298, 1e-5);
    ASSERT_NEAR(json_number_at(fit, "smallest"), 0.279246, 1e-5);
    ASSERT_NEAR(json_number_at(fit, "fit/0/g2"), 2.719922, 1e-5);
    ASSERT_NEAR(json_number_at(fit, "fit/0/x2"), 2.719762, 1e-4);
    ASSERT_NEAR(json_number_at(fit, "fit/0/df"), 6, 0);
    ASSERT_NEAR(json_number_at(fit, "fit/0/p_value"), 0.843089, 1e-5);
    ck_assert_int_eq(cJSON_GetArraySize(json_at(fit, "residuals")), 6);
    ck_assert_str_eq(json_text_at(fit, "residuals/0/second"), "B");
    ASSERT_NEAR(json_number_at(fit, "residuals/0/residual"), 1.172174, 1e-4);
}

TEST(empty_cells_count_in_the_fit_of_counts) {
    const cJSON *fit = command_json("emfit data/coins.csv -k 1 --show fit -f json");
    ASSERT_NEAR(json_number_at(fit, "fit/0/g2"), 4.462617, 1e-5);
    ASSERT_NEAR(json_number_at(fit, "fit/0/x2"), 3.964530, 1e-5);
    ASSERT_NEAR(json_number_at(fit, "fit/0/df"), 9, 0);
    fit = command_json("emfit data/housing.csv -m multinomial --show fit -f json");
    ck_assert(cJSON_IsNull(json_at(fit, "fit/0/g2")));
    ASSERT_CONTAINS(json_text_at(fit, "fit/0/note"), "size");
}

/* The posteriors are those of the tutorial: 0.352 and 0.449, then 0.647, 0.733 and 0.805. */
TEST(classification_averages_the_posteriors) {
    const cJSON *fit = command_json(
        "emfit data/coins.csv --init 0.6,0.5 --tol 0 --max-iter 0 --show classification -f json");
    ASSERT_NEAR(json_number_at(fit, "classification/0/rows"), 3, 0);
    ASSERT_NEAR(json_number_at(fit, "classification/0/posterior.1"), 0.7286, 5e-4);
    ASSERT_NEAR(json_number_at(fit, "classification/1/rows"), 2, 0);
    ASSERT_NEAR(json_number_at(fit, "classification/1/posterior.1"), 0.4007, 5e-4);
}

TEST(estimates_have_a_row_for_each_number) {
    const cJSON *fit = command_json("emfit data/coins.csv -k 1 --se --show estimates -f json");
    ck_assert_str_eq(json_text_at(fit, "estimates/1/parameter"), "p");
    ASSERT_NEAR(json_number_at(fit, "estimates/1/estimate"), 0.66, 1e-12);
    ASSERT_NEAR(json_number_at(fit, "estimates/1/se"), sqrt(0.66 * 0.34 / 50), 1e-6);
}

/* The wider normal takes the lead again on the far side, which matters only if rows lie there. */
TEST(cutoffs_of_unequal_normals) {
    command_write("m.json", TWO_NORMALS);
    command_write("in.csv", "x\n-1\n2\n7\n");
    const cJSON *fit = command_json(AS_GIVEN "--show cutoffs");
    ck_assert_int_eq(cJSON_GetArraySize(json_at(fit, "cutoffs")), 1);
    ASSERT_NEAR(json_number_at(fit, "cutoffs/0/cutoff"), 2.2344824658, 1e-8);
    ASSERT_NEAR(json_number_at(fit, "cutoffs/0/error.below"), 0.0127256725, 1e-8);
    ASSERT_NEAR(json_number_at(fit, "cutoffs/0/error.above"), 0.0833694229, 1e-8);
    command_write("in.csv", "x\n-6\n2\n7\n");
    fit = command_json(AS_GIVEN "--show cutoffs");
    ck_assert_str_eq(json_text_at(fit, "cutoffs/0/below"), "2");
    ASSERT_NEAR(json_number_at(fit, "cutoffs/0/cutoff"), -5.567815799, 1e-8);
}

/* The logarithms are those two normals. A bound does not show that any row lies far below it. */
TEST(a_detection_limit_adds_no_far_cutoff) {
    command_write("m.json",
                  "{\"model\": \"lognormal\", \"components\": [{\"weight\": 0.7, \"meanlog\": 0, "
                  "\"sdlog\": 1}, {\"weight\": 0.3, \"meanlog\": 5, \"sdlog\": 2}]}");
    command_write("in.csv", "x\n<1\n7\n900\n");
    const cJSON *fit = command_json(AS_GIVEN "--show cutoffs");
    ck_assert_int_eq(cJSON_GetArraySize(json_at(fit, "cutoffs")), 1);
    ASSERT_NEAR(json_number_at(fit, "cutoffs/0/cutoff"), exp(2.2344824658), 1e-6);
}

/* The densities cross at 10 / log 6 = 5.58. */
TEST(a_cutoff_lies_between_two_counts) {
    command_write("m.json",
                  "{\"model\": \"poisson\", \"components\": [{\"rate\": 2}, {\"rate\": 12}]}");
    command_write("in.csv", "x\n1\n12\n3\n");
    const cJSON *fit = command_json(AS_GIVEN "--show cutoffs");
    ASSERT_NEAR(json_number_at(fit, "cutoffs/0/cutoff"), 5.5, 0);
    ASSERT_NEAR(json_number_at(fit, "cutoffs/0/error.below"), 0.0165636085, 1e-9);
    ASSERT_NEAR(json_number_at(fit, "cutoffs/0/error.above"), 0.0203410294, 1e-9);
}

/* Like components on opposite sides meet a quarter turn from each, so neither is favoured. */
TEST(cutoffs_go_round_a_circle) {
    command_write("m.json",
                  "{\"model\": \"vonmises\", \"period\": 360, \"components\": [{\"direction\": 10,"
                  "\"concentration\": 2}, {\"direction\": 190, \"concentration\": 2}]}");
    command_write("in.csv", "x\n5\n20\n200\n");
    const cJSON *fit = command_json(AS_GIVEN "--show cutoffs");
    ck_assert_int_eq(cJSON_GetArraySize(json_at(fit, "cutoffs")), 2);
    ASSERT_NEAR(json_number_at(fit, "cutoffs/0/cutoff"), 100, 1e-6);
    ASSERT_NEAR(json_number_at(fit, "cutoffs/1/cutoff"), 280, 1e-6);
    ASSERT_NEAR(json_number_at(fit, "cutoffs/1/error.above"), 0.075046883, 1e-7);
}

TEST(a_table_that_does_not_suit_the_model_is_refused) {
    ASSERT_CONTAINS(command_refusal(2, "emfit data/coins.csv --show residuals"), "answers");
    ASSERT_CONTAINS(command_refusal(2, "emfit data/quine.csv -m poisson --show fit"), "trials");
    ASSERT_CONTAINS(command_refusal(2, VALUES "--show cutoffs"), "one number");
    ASSERT_CONTAINS(command_refusal(1, "emfit data/iris.csv -m gaussian --show cutoffs"),
                    "one number");
    ASSERT_CONTAINS(command_refusal(2, "emfit data/coins.csv --tail"), "--show rows");
}

static const struct {
    const char *model, *rows;
    double tolerance; /* relative */
    double tails[5];
} TAILS[] = {
    {TWO_NORMALS,
     "x\n1\n2.9\n5\n-3\n25\n",
     1e-6,
     {0.5232823971, 0.08038435965, 0.3259791121, 0.003217569871, 4.571911814e-24}},
    {"{\"model\": \"poisson\", \"components\": [{\"rate\": 4}, {\"rate\": 40}]}",
     "x\n0\n15\n40\n90\n",
     1e-8,
     {7.662141067e-02, 3.283564543e-05, 0.5644948086, 3.884686209e-12}},
    {"{\"model\": \"binomial\", \"components\": [{\"p\": 0.5}]}",
     "successes,trials\n1,10\n9,10\n5,10\n0,3\n",
     1e-9,
     {22.0 / 1024, 22.0 / 1024, 1, 0.25}},
    /* The squared distance is chi-square on 2 degrees of freedom, so the tail is exp(-r^2 / 2). */
    {"{\"model\": \"gaussian\", \"components\": [{\"mean\": [0, 0], \"cov\": [[1, 0], [0, 4]]}]}",
     "a,b\n1,0\n0,4\n",
     0.025,
     {0.60653066, 0.13533528}},
    {"{\"model\": \"categorical\", \"components\": [{\"probs\": {\"a\": {\"x\": 0.9, \"y\": 0.1},"
     "\"b\": {\"u\": 0.7, \"v\": 0.3}}}]}",
     "a,b\ny,v\ny,u\nx,v\n,v\n",
     1e-9,
     {0.03, 0.1, 0.37, 0.3}},
};

TEST_EACH(tails_are_right, LENGTH(TAILS)) {
    command_write("m.json", TAILS[_i].model);
    command_write("in.csv", TAILS[_i].rows);
    const cJSON *row =
        json_lines(command_output("emfit predict m.json in.csv --tail -f json"))->child;
    for (size_t i = 0; i < LENGTH(TAILS->tails) && TAILS[_i].tails[i] > 0; i++, row = row->next)
        ASSERT_NEAR(json_number_at(row, "tail") / TAILS[_i].tails[i], 1, TAILS[_i].tolerance);
}

/* A row has the same tail whatever its unit, its label, or the groups beside its own. */
TEST(a_tail_depends_on_its_row_alone) {
#define LAST_CELLS " --tail | awk -F, '{ print $NF }'"
    command_write("m.json", TWO_NORMALS);
    command_write("in.csv", "x,who\n1,1\n2.9,1\n5,2\n");
    ck_assert_str_eq(command_output("emfit predict m.json in.csv -c x --unit who" LAST_CELLS),
                     "tail\n0.523282\n0.0803844\n0.325979\n");
    command_write("in.csv", "g,heads,tails\na,0,2\nb,0,2\na,2,0\nb,1,1\n");
    ck_assert_str_eq(command_output("emfit in.csv --by g -k 1 --show rows -f csv" LAST_CELLS),
                     "tail\n0.5\n1\n0.5\n0.4375\n");
}

static const struct {
    const char *fit, *sample;
} CALIBRATED[] = {
    {"data/galaxies.csv -m gaussian -k 3", ""},
    {"data/faithful.csv -m gaussian", ""},
    {"data/lirat.csv -m betabinomial --successes dead --trials litter", "--size 5000"},
    {"data/housing.csv -m multinomial", "--size 200"},
    {"data/faithful.csv -m gamma -c eruptions", ""},
    {"data/faithful.csv -m weibull -c waiting", ""},
    {"data/galaxies.csv -m lognormal -k 3", ""},
    {"data/galaxies.csv -m t -k 1", ""},
    {"data/faithful.csv -m exponential+gaussian -c eruptions", ""},
    {"data/faithful.csv -m vonmises -c eruptions --period 4.4", ""},
    {"data/faithful.csv --part gaussian:eruptions --part poisson:waiting", ""},
};

/* Of 4000 rows from the model itself, a share p has a tail up to p, within 3.5 standard errors. */
TEST_EACH(tails_are_calibrated, LENGTH(CALIBRATED)) {
    static const double LEVELS[] = {0.01, 0.1, 0.5};
    command_output("emfit %s -q --save m.json && emfit sample m.json -n 4000 %s | emfit predict "
                   "m.json --tail >out",
                   CALIBRATED[_i].fit, CALIBRATED[_i].sample);
    for (const double *p = LEVELS; p < LEVELS + LENGTH(LEVELS); p++)
        ASSERT_NEAR(strtod(command_output("awk -F, 'NR > 1 && $NF <= %g' out | wc -l", *p), NULL) /
                        4000,
                    *p, 3.5 * sqrt(*p * (1 - *p) / 4000));
}
