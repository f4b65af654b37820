/* Reading, as whole commands see it: pipes, compression and scarce memory. */
#include <math.h>

#include "base/memory.h"
#include "support/command.h"

#define MAKE_ROWS                                                                                  \
    "awk 'BEGIN { print \"heads,tails\"; for (i = 0; i < 200000; i++) print i % 7 \",\" 6 - i % "  \
    "7 }' >rows.csv"

static const char *const ROUTES[] = {
    "emfit -j 1 <rows.csv",
    "cat rows.csv | emfit -j 3",
    "gzip -c rows.csv >any.name && emfit <any.name",
    "(head -c 1001 rows.csv | gzip; tail -c +1002 rows.csv | gzip; gzip </dev/null) | emfit",
    "(gzip <rows.csv; echo; head -c 512 /dev/zero) | emfit",
    "jq -Rn '[inputs / \",\"]' rows.csv | gzip | emfit",
};

/* The heads go round 0 to 6: 28571 whole rounds, then 0, 1 and 2. */
TEST_EACH(every_route_gives_all_the_rows, LENGTH(ROUTES)) {
    const cJSON *fit = command_json("%s; %s -k 1 -f json", MAKE_ROWS, ROUTES[_i]);
    ASSERT_NEAR(json_number_at(fit, "n"), 200000, 0);
    ASSERT_NEAR(json_number_at(fit, "components/0/p"), (28571 * 21 + 3) / 1200000.0, 1e-12);
}

TEST(a_pipe_is_read_twice_for_rows) {
    command_output("%s", MAKE_ROWS);
    command_output(
        "gzip -c rows.csv | emfit -k 1 -f csv --show rows | cut -d, -f1,2 | cmp - rows.csv");
    ASSERT_CONTAINS(command_refusal(1, "cat rows.csv | TMPDIR=absent emfit -f csv --show rows"),
                    "TMPDIR");
}

TEST(broken_gzip_is_refused) {
    command_output("%s; gzip -c rows.csv >rows.gz", MAKE_ROWS);
    ASSERT_CONTAINS(command_refusal(1, "head -c -3 rows.gz | emfit"), "truncated");
    ASSERT_CONTAINS(command_refusal(1, "(head -c -8 rows.gz; printf 12345678) | emfit"), "damaged");
    ASSERT_CONTAINS(command_refusal(1, "(cat rows.gz; echo 1,5) | emfit"),
                    "follow the end of the gzip");
}

/* A bgzip member is a gzip member with one more field in its header. */
TEST(bgzip_cut_between_blocks_is_refused) {
    const char *member =
        "member() { printf '\\37\\213\\10\\4\\0\\0\\0\\0\\0\\377\\6\\0BC\\2\\0\\0\\0'; "
        "printf \"$1\" | gzip -n | tail -c +11; }";
    command_output("%s; member 'x\\n1\\n' >cut.gz; (cat cut.gz; member 12; member '') >whole.gz",
                   member);
    ASSERT_CONTAINS(command_refusal(1, "emfit -m poisson -k 1 cut.gz"), "truncated");
    ASSERT_CONTAINS(command_refusal(1, "cat whole.gz cut.gz | emfit -m poisson"), "truncated");
    const cJSON *fit = command_json("emfit -m poisson -k 1 -f json whole.gz");
    ASSERT_NEAR(json_number_at(fit, "components/0/rate"), 6.5, 1e-12);
}

/* With one thread, the pipe is opened only after the file has been read. */
TEST(a_file_that_changes_before_its_rows_are_shown_is_refused) {
    Command done = command_run("cp data/coins.csv in.csv; mkfifo slow; "
                               "(exec >slow; echo 1,9 >>in.csv; cat data/coins.csv) & "
                               "emfit -j 1 in.csv slow -f csv --show rows");
    ck_assert_int_eq(done.status, 1);
    ASSERT_CONTAINS(done.err, "in.csv: the file changed");
    ck_assert_ptr_null(strstr(done.out, "\n1,9,"));
}

TEST(a_guarded_formula_is_read_as_it_was_meant) {
    command_write("in.csv", "@user,site,=q\n@ann,=a,@y\n@ann,=a,'tis\n");
    command_output("emfit in.csv -m categorical -k 1 -c 3 --by 1,2 --save m.json");
    ck_assert_str_eq(command_output("emfit sample m.json -n 50 | emfit predict m.json --strict | "
                                    "cut -d, -f1-3,5 | LC_ALL=C sort -u"),
                     "'@ann,'=a,'@y,1\n'@ann,'=a,'tis,1\n'@user,site,'=q,component\n");
}

TEST(a_saved_model_knows_its_tick_boxes) {
    command_write("in.csv", "a,b\nx,\n,\n,x\n,x\n");
    command_output("emfit in.csv -m categorical -k 1 --tick-boxes a,b --save m.json");
    const cJSON *row =
        command_json("printf 'b,a\\n,\\nx,x\\n' | emfit predict m.json -f json | head -1");
    ASSERT_NEAR(json_number_at(row, "loglik"), log(0.75 * 0.5), 1e-12);
}

TEST(endless_input_without_records_is_refused) {
    ASSERT_CONTAINS(command_refusal(1, "emfit /dev/zero"), "binary");
    ASSERT_CONTAINS(command_refusal(1, "yes | tr -d '\\n' | emfit"), "16 MiB");
    ASSERT_CONTAINS(command_refusal(1, "emfit data"), "directory");
}

TEST(unlabelled_components_go_by_their_numbers) {
    command_write("m.json", "{\"model\":\"binomial\",\"components\":[{\"p\":0.1},{\"p\":0.9}]}");
    command_write("new.csv", "heads,tails,coin\n0,5,2\n0,5,\n0,5,3\n");
    ck_assert_str_eq(command_output("emfit predict m.json new.csv --label coin | cut -d, -f4"),
                     "component\n2\n1\n\n");
}

static const struct {
    const char *first, *second;
    bool alike;
} SPELLINGS[] = {
    {"Yes", "yes", true},      {"No", "no", true},  {"not sure", "not\u00a0sure", true},
    {"agree", "agree.", true}, {"Aa", "aa", false}, {"A", "a", false},
    {"1.5", "15", false}};

TEST_EACH(levels_that_look_alike_are_pointed_out, LENGTH(SPELLINGS)) {
    Command done =
        command_run("printf 'answer\\n%1$s\\n%2$s\\n%1$s\\n' | emfit -m categorical -k 1",
                    SPELLINGS[_i].first, SPELLINGS[_i].second);
    ck_assert_int_eq(done.status, 0);
    ck_assert_int_eq(strstr(done.err, "similar-levels") != NULL, SPELLINGS[_i].alike);
}

TEST(tosses_must_agree_with_the_size) {
    command_write("tosses.txt", "HHT\nTTT\n");
    const cJSON *fit = command_json("emfit tosses.txt -k 1 --size 3 -f json");
    ASSERT_NEAR(json_number_at(fit, "components/0/p"), 2.0 / 6, 1e-12);
    const char *message = command_refusal(1, "emfit tosses.txt -k 1 --size 5");
    ASSERT_CONTAINS(message, "HHT");
    ASSERT_CONTAINS(message, "--size");
}
