/* The default text. The figures are worked out by hand from the data, or are published ones. */
#include <stdlib.h>

#include "base/memory.h"
#include "support/command.h"

/* With single spaces, so that a test does not depend on the widths of the columns. */
#define SQUEEZED(arguments) command_output("emfit " arguments " | tr -s ' '")

static const struct {
    const char *arguments;
    long most_lines;
} VIEWS[] = {
    {"data/coins.csv --init 0.6,0.5", 23},
    {"data/death_notices.csv -m poisson -c notices --freq freq -k auto --se", 23},
    {"data/carcinoma.csv -m categorical -k 3 --se", 23},
    {"data/faithful.csv -m gaussian -k 1-3 --se", 28},
    {"data/iris.csv -m gaussian -k 3 --se", 70},
    {"data/iris.csv -m gaussian -k 9 --covariance spherical --starts 2", 30},
    {"data/gss82.csv -m categorical --freq freq -k 3", 23},
    {"data/lirat.csv -m betabinomial --successes dead --trials litter --se", 23},
};

TEST_EACH(the_report_is_narrow_and_short, LENGTH(VIEWS)) {
    ck_assert_str_eq(
        command_output("emfit %s >out && awk 'length > 80 || / $/' out", VIEWS[_i].arguments), "");
    ck_assert_int_le(strtol(command_output("wc -l <out"), NULL, 10), VIEWS[_i].most_lines);
    ASSERT_CONTAINS(command_output("tail -n 1 out"), "BIC");
}

/* One normal has r = 0.9008, and Fisher's z has the error 1 / sqrt(272). The variance of waiting is
 * 184.144, so its root is 13.570, with the error 13.570 / sqrt(2 * 272). */
TEST(a_matrix_is_shown_as_deviations_and_correlations) {
    const char *out = SQUEEZED("data/faithful.csv -m gaussian -k 1 --se");
    ASSERT_CONTAINS(out, " waiting 13.570 0.582 (12.476, 14.760)\n");
    ASSERT_CONTAINS(out, "corr eruptions, waiting 0.901 0.011 (0.876, 0.921)\n");
    ck_assert_ptr_null(strstr(SQUEEZED("data/faithful.csv -m gaussian --covariance diag"), "corr"));
}

TEST(items_are_grouped_and_two_answers_take_one_line) {
    command_write("in.csv", "smokes,eyes\nyes,blue\nno,brown\nno,brown\nno,green\n");
    ASSERT_CONTAINS(command_output("emfit in.csv -m categorical -k 1"),
                    "probs smokes = yes    0.2500\n"
                    "      eyes = blue     0.2500\n"
                    "             brown    0.5000\n"
                    "             green    0.2500\n");
}

TEST(decimal_points_line_up) {
    command_write("in.csv", "big,small\n10000,0.001\n30000,0.003\n");
    ASSERT_CONTAINS(command_output("emfit in.csv -m gaussian -k 1 --covariance diag -c big,small"),
                    "mean big    20000\n"
                    "     small      0.00200\n");
}

/* Hasselblad's log-likelihoods are -2001.398 and -1989.946. */
TEST(the_choice_of_k_marks_the_winner) {
    const char *out = SQUEEZED("data/death_notices.csv -m poisson -c notices --freq freq -k 1-3");
    ASSERT_CONTAINS(out, "4009.80 +8.91\n");
    ASSERT_CONTAINS(out, "4000.89 chosen");
    ASSERT_CONTAINS(out, "Fitted 2 poisson components to notices in 1096 cases");
}

TEST(what_is_held_has_no_interval) {
    const char *out = SQUEEZED("data/coins.csv --fix weights --se");
    ASSERT_CONTAINS(out, "Held fixed: weight.");
    ASSERT_CONTAINS(out, "\n2 0.500 held 0.797 ");
}

TEST(a_long_parameter_keeps_what_tells_the_components_apart) {
    const char *out = command_output(
        "awk 'BEGIN { for (r = 0; r < 5; r++) { printf r ? r %% 2 : \"topic\";"
        "for (c = 1; c <= 200; c++) printf \",%%s\", r ? c == 150 && r %% 2 ? 201 : 1 : \"w\" c;"
        "print \"\" } }' | emfit -m multinomial --label topic | tr -s ' '");
    ASSERT_CONTAINS(out, " w150 0.0050 0.5025\n");
    ASSERT_CONTAINS(out, "185 more numbers");
}

TEST(small_fits_of_a_batch_share_a_table) {
    ASSERT_CONTAINS(SQUEEZED("data/coins_labelled.csv --by coin -k 1"),
                    "coin n component weight p loglik\n"
                    "B 2 1 1.0000 0.4500 -2.89\n"
                    "A 3 1 1.0000 0.8000 -4.12\n");
    ASSERT_CONTAINS(command_run("emfit data/coins.csv absent.csv | tr -s ' '").out,
                    "\nabsent.csv failed\n");
}

TEST(large_fits_of_a_batch_get_a_report_each) {
    ck_assert_str_eq(
        command_output("emfit data/faithful.csv data/iris.csv -m gaussian | grep '^==\\|^iter'"),
        "== data/faithful.csv\n== data/iris.csv\n");
}

TEST(a_long_question_is_cut_short_and_named_once) {
    command_write("in.csv", "\"How satisfied were you with the service at the front desk today?\"\n"
                            "good\nbad\nfair\ngood\n");
    ASSERT_CONTAINS(SQUEEZED("in.csv -m categorical -k 1 -c 1"),
                    "probs How sati...desk today? = bad 0.2500\n fair 0.2500\n good 0.5000\n");
}

TEST(the_report_names_its_warnings_even_if_quiet) {
    ASSERT_CONTAINS(command_output("emfit data/coins.csv -k 7 -q | tr '\\n' ' '"),
                    "Warnings: unidentifiable");
}

TEST(the_users_words_stay_text) {
    command_write("in.csv", "a\033[31m,b\nx\033[1m,u\ny,v\nz,v\n");
    const char *out = command_output("emfit in.csv -m categorical -k 1 -c 1,2");
    ck_assert_ptr_null(strchr(out, '\033'));
    ASSERT_CONTAINS(out, "a\\x1b[31m = x\\x1b[1m");
}
