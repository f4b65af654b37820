#include <stdlib.h>

#include "base/memory.h"
#include "support/command.h"

static const struct {
    const char *arguments, *header;
} HEADERS[] = {
    {"data/coins.csv", "file,component,weight,p,status,warnings,"},
    {"data/coins.csv --se",
     "file,component,weight,p,se.weight,lower.weight,upper.weight,se.p,lower.p,upper.p,status,"},
    {"data/coins.csv --show trace", "file,iter,step,loglik,weight.1,p.1,weight.2,p.2\n"},
    {"data/coins.csv --show bound --prior 2,2",
     "file,iter,step,loglik,objective,q,bound,weight.1,"},
    {"data/coins.csv --show summary", "file,model,k,n,loglik,n_params,aic,bic,icl,max_gain,"
                                      "iterations,starts,starts_agreeing,status,warnings,"},
    {"data/coins.csv --show estep", "file,row,successes,failures,freq,posterior.1,posterior.2,"
                                    "successes.1,failures.1,successes.2,failures.2\n"},
    {"data/coins.csv --show rows",
     "heads,tails,component,posterior.1,posterior.2,loglik,estimate\n"},
    {"data/faithful.csv -m gaussian",
     "file,component,weight,mean.eruptions,mean.waiting,cov.eruptions.eruptions,"
     "cov.eruptions.waiting,cov.waiting.waiting,status,"},
    {"data/faithful.csv -m gaussian -k 3 --show trace", "file,iter,step,loglik\n"},
    {"data/values.csv -m categorical -c A,B,C --freq freq",
     "file,component,weight,probs.A.1,probs.A.2,probs.B.1,"},
};

TEST_EACH(csv_has_the_documented_columns, LENGTH(HEADERS)) {
    const char *out = command_output("emfit %s -f csv", HEADERS[_i].arguments);
    ck_assert_msg(strncmp(out, HEADERS[_i].header, strlen(HEADERS[_i].header)) == 0, "%.300s", out);
    ck_assert_str_eq(
        command_output("emfit %s -f tsv --omit-header | tr '\\t' ,", HEADERS[_i].arguments),
        strchr(out, '\n') + 1);
}

static const char *const VIEWS[] = {
    "data/coins.csv --se",
    "data/coins.csv --init 0.6,0.5 --show estep,trace,bound",
    "data/death_notices.csv -m poisson -c notices --freq freq -k 1-4",
    "data/iris.csv -m gaussian -k 3",
    "data/gss82.csv -m categorical --freq freq -k 3",
    "data/housing.csv -m multinomial",
};

TEST_EACH(text_tables_are_narrow_and_each_block_splits_evenly, LENGTH(VIEWS)) {
    ck_assert_str_eq(command_output("emfit %s --show params,summary,selection >out && awk 'length "
                                    "> 80 || (NF && last && NF != last)"
                                    "{ print } { last = NF }' out",
                                    VIEWS[_i]),
                     "");
}

TEST(csv_and_json_carry_the_same_doubles) {
    const cJSON *fit = command_json("emfit data/coins.csv -f json");
    const char *p = command_output("emfit data/coins.csv -f csv | awk -F, 'NR == 2 { print $4 }'");
    ASSERT_NEAR(strtod(p, NULL), json_number_at(fit, "components/0/p"), 0);
}

TEST(a_long_trace_is_thinned_only_by_default) {
#define LONG_RUN "emfit data/coins.csv --init 0.6,0.5 --plain --tol 0 --max-iter 234"
    ck_assert_str_eq(
        command_output(LONG_RUN " | awk '$2 == \"em\" && $1 > 8 { printf \"%%s \", $1 }'"),
        "9 10 20 30 40 50 60 70 80 90 100 200 234 ");
    ck_assert_str_eq(command_output(LONG_RUN " --show trace --omit-header | wc -l"), "235\n");
}

TEST(the_trace_of_a_search_is_thinned_sooner) {
#define COUNT_STEPS "emfit data/coins.csv --plain --tol 0 --max-iter 45 %s | grep -c ' em '"
    ck_assert_str_eq(command_output(COUNT_STEPS, "--starts 4"), "3\n");
    ck_assert_str_eq(command_output(COUNT_STEPS, "--init 0.6,0.5"), "45\n");
}

/* p is 0.5 with a standard error of 0.5 / sqrt(trials), and the limits are 1.96 of those away. */
TEST(limits_have_the_decimals_that_show_the_interval) {
#define LIMITS                                                                                     \
    "echo %s | emfit --successes 1 --failures 2 -k 1 --se --show params --omit-header | awk '{ "   \
    "print $3, $8, $9 }'"
    ck_assert_str_eq(command_output(LIMITS, "500000,500000"), "0.5000 0.4990 0.5010\n");
    ck_assert_str_eq(command_output(LIMITS, "5000000000,5000000000"),
                     "0.5000 0.4999902 0.5000098\n");
}

TEST(selection_marks_the_lowest_criterion) {
    const cJSON *fit = command_json("emfit data/faithful.csv -m gaussian -k 1-3 -f json");
    ck_assert_int_eq(cJSON_GetArraySize(json_at(fit, "selection")), 3);
    for (const cJSON *row = json_at(fit, "selection/0"); row; row = row->next) {
        ck_assert_double_ge(json_number_at(row, "bic"), json_number_at(fit, "bic"));
        ck_assert(cJSON_IsTrue(json_at(row, "chosen")) == (json_number_at(row, "k") == 2));
    }
    ASSERT_CONTAINS(command_output("emfit data/faithful.csv -m gaussian -k 1-3"), "chosen");
}

TEST(a_diagonal_covariance_is_a_full_matrix_in_json) {
    const cJSON *fit =
        command_json("emfit data/faithful.csv -m gaussian --covariance diag --se -f json");
    ck_assert_str_eq(json_text_at(fit, "covariance"), "diag");
    ck_assert_str_eq(json_text_at(fit, "columns/data/1"), "waiting");
    ASSERT_NEAR(json_number_at(fit, "components/0/cov/0/1"), 0, 0);
    ck_assert(cJSON_IsNull(json_at(fit, "components/0/se/cov/0/1")));
    ck_assert_double_gt(json_number_at(fit, "components/0/se/cov/1/1"), 0);
}

TEST(text_keeps_the_digits_of_a_far_mean) {
    command_write("far.csv", "x\n100000001\n100000002\n100000003\n");
    ASSERT_CONTAINS(command_output("emfit far.csv -m gaussian -k 1 --show params"),
                    "100000002.0000");
}

TEST(the_e_step_counts_levels) {
    command_write("in.csv", "a,b\nx,u\nx,u\ny,\n");
    ck_assert_str_eq(
        command_output("emfit -m categorical -c a,b -k 1 --show estep -f csv <in.csv | "
                       "sed -n '1p;$p'"),
        "file,row,a,b,freq,posterior.1,a.x.1,a.y.1,b.u.1\n-,total,,,3,3,2,1,2\n");
}

TEST(only_json_needs_utf8) {
    command_write("in.csv", "town,heads,tails\nN\xEEmes,5,5\n");
    ASSERT_CONTAINS(command_output("emfit in.csv -k 1 --by town -f csv"), "N\xEEmes");
    ASSERT_CONTAINS(command_output("emfit in.csv -k 1 --by town"), "N\\xeemes");
    ASSERT_CONTAINS(command_refusal(1, "emfit in.csv -k 1 --by town -f json"), "UTF-8");
    ASSERT_CONTAINS(command_refusal(1, "emfit in.csv -k 1 --show rows -f json"), "UTF-8");
    ASSERT_NEAR(json_number_at(command_json("emfit in.csv -k 1 -f json"), "n"), 1, 0);
}

TEST(a_lone_failed_fit_has_a_status_for_scripts) {
    command_write("none.csv", "heads,tails\n0,0\n");
    ASSERT_CONTAINS(command_refusal(1, "emfit none.csv"), "none.csv");
    Command done = command_run("emfit none.csv -f json");
    const cJSON *fit = json_lines(done.out)->child;
    ck_assert_int_eq(done.status, 1);
    ck_assert_str_eq(json_text_at(fit, "status"), "failed");
    ck_assert_str_ne(json_text_at(fit, "error"), "");
    ck_assert(!cJSON_HasObjectItem(fit, "components"));
}

TEST(warnings_go_to_stderr_and_strict_makes_them_count) {
    command_write("gap.csv", "heads,tails\n5,5\nNA,3\n");
    Command plain = command_run("emfit gap.csv -k 1 -f json");
    ck_assert_int_eq(plain.status, 0);
    ASSERT_CONTAINS(plain.err, "rows-skipped");
    ck_assert_str_eq(json_text_at(json_lines(plain.out), "0/warnings/0/code"), "rows-skipped");
    Command strict = command_run("emfit gap.csv -k 1 -f json --strict -q");
    ck_assert_int_eq(strict.status, 3);
    ck_assert_str_eq(strict.err, "");
    ck_assert_str_eq(strict.out, plain.out);
}

TEST(stopping_short_exits_with_3) {
    Command done = command_run("emfit data/coins.csv --init 0.6,0.5 --max-iter 2");
    ck_assert_int_eq(done.status, 3);
    ASSERT_CONTAINS(done.out, "max-iter");
    ASSERT_CONTAINS(done.err, "--max-iter");
}
