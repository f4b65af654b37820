#include <math.h>

#include "base/memory.h"
#include "support/command.h"

/* For 2 successes in 2 trials the joint chances are 0.25 * 0.04 and 0.75 * 0.36. */
static void write_model(void) {
    command_write("m.json", "{\"model\": \"binomial\", \"components\": "
                            "[{\"weight\": 0.25, \"p\": 0.2}, {\"weight\": 0.75, \"p\": 0.6}]}");
}

#define RESULTS "component,posterior.1,posterior.2,loglik,estimate\n"
#define TWO_OF_TWO "2,0.0357143,0.964286,-1.27297,0.585714\n"

TEST(every_row_stays_with_its_cells) {
    write_model();
    command_write("in.csv", "note,successes,trials\n\"a, \"\"b\"\"\",2,2\ngap,NA,2\n=none,0,0\n");
    Command done = command_run("emfit predict m.json in.csv");
    ck_assert_int_eq(done.status, 0);
    ck_assert_str_eq(done.out, "note,successes,trials," RESULTS "\"a, \"\"b\"\"\",2,2," TWO_OF_TWO
                               "gap,NA,2,,,,,\n'=none,0,0,,0.25,0.75,0,0.5\n");
    ASSERT_CONTAINS(done.err, "rows-skipped");
    ck_assert_int_eq(command_run("emfit predict m.json in.csv --strict").status, 3);
}

TEST(a_repeated_row_gets_the_same_results) {
    write_model();
    command_write("in.csv", "successes,trials\n2,2\n0,0\nNA,2\n2,2\n0,0\n");
    ck_assert_str_eq(command_output("emfit predict m.json in.csv --omit-header"),
                     "2,2," TWO_OF_TWO "0,0,,0.25,0.75,0,0.5\nNA,2,,,,,\n2,2," TWO_OF_TWO
                     "0,0,,0.25,0.75,0,0.5\n");
}

TEST(json_rows_are_exact_and_keep_codes_as_text) {
    write_model();
    command_write("in.csv", "zip,successes,trials\n007,2,2\n");
    const cJSON *row = command_json("emfit predict m.json in.csv -f json");
    ck_assert_str_eq(json_text_at(row, "zip"), "007");
    ASSERT_NEAR(json_number_at(row, "trials"), 2, 0);
    ASSERT_NEAR(json_number_at(row, "loglik"), log(0.28), 1e-14);
}

TEST(text_rows_are_aligned) {
    write_model();
    command_write("in.csv", "who,successes,trials\nA Name,2,2\n");
    ck_assert_str_eq(
        command_output("emfit predict m.json in.csv -f text"),
        "who     successes  trials  component  posterior.1  posterior.2   loglik  estimate\n"
        "A_Name          2       2          2       0.0357       0.9643  -1.2730    0.5857\n");
}

TEST(files_with_different_columns_make_one_table) {
    write_model();
    command_write("a.csv", "successes,trials,loglik\n2,2,old\n");
    command_write("b.csv", "trials,site,successes\n2,s,2\n");
    ck_assert_str_eq(command_output("cat b.csv | emfit predict m.json a.csv -"),
                     "successes,trials,input.loglik,site," RESULTS "2,2,old,," TWO_OF_TWO
                     "2,2,,s," TWO_OF_TWO);
}

TEST(repeated_column_names_are_numbered) {
    write_model();
    command_write("in.csv", "x,x_2,x,successes,x,trials\na,b,c,2,d,2\n");
    ck_assert_str_eq(command_output("emfit predict m.json in.csv"),
                     "x,x_2,x_3,successes,x_4,trials," RESULTS "a,b,c,2,d,2," TWO_OF_TWO);
}

/* A sheet that was formatted to its last column is saved so. */
TEST(thousands_of_unnamed_columns_get_short_titles) {
    write_model();
    command_write("in.csv", "successes,trials\n2,2\n");
    ck_assert_str_eq(command_output("sed \"s/$/$(printf %%16382s | tr ' ' ,)/\" in.csv | "
                                    "emfit predict m.json | cut -d, -f1,16384,16385"),
                     "successes,_16382,component\n2,,2\n");
}

TEST(a_late_json_key_is_kept_where_the_roles_come_from_the_numbers) {
    write_model();
    command_output("yes '{\"a\":1,\"b\":2}' | head -n 40000 >in.json; "
                   "echo '{\"a\":2,\"b\":2,\"note\":\"late\"}' >>in.json");
    ck_assert_str_eq(command_output("cat in.json | emfit predict m.json | tail -n 1"),
                     "2,2,late," TWO_OF_TWO);
}

TEST(a_bad_row_leaves_no_output) {
    write_model();
    command_write("in.csv", "successes,trials\n1,2\n3,2\n");
    ASSERT_CONTAINS(command_refusal(1, "emfit predict m.json in.csv"), "in.csv");
}

TEST(a_fit_and_its_saved_model_give_the_same_rows) {
    command_output("awk 'BEGIN { print \"id,g,heads,tails\"; for (i = 0; i < 60000; i++) "
                   "print i \",\" int(i / 7) %% 3 \",\" i * i %% 17 \",\" i %% 5 + 1 }' >in.csv");
    command_output("emfit in.csv --by g --save m.json --show rows -f csv -q >file.out && "
                   "cat in.csv | emfit --by g --show rows -f csv -q -j 3 | cmp - file.out && "
                   "emfit predict m.json in.csv -j 1 | cmp - file.out && "
                   "cut -d, -f1-4 file.out | cmp - in.csv");
}

TEST(each_fit_in_json_carries_its_own_rows) {
    command_write("in.csv", "g,heads,tails\na,1,3\nb,2,2\na,3,1\n");
    const cJSON *fits = json_lines(command_output("emfit in.csv --by g -k 1 --show rows -f json"));
    ck_assert_int_eq(cJSON_GetArraySize(json_at(fits, "0/rows")), 2);
    ASSERT_NEAR(json_number_at(fits, "0/rows/1/heads"), 3, 0);
    ASSERT_NEAR(json_number_at(fits, "1/rows/0/loglik"), log(6.0 / 16), 1e-12);
}

TEST(an_unseen_group_fails_and_the_rest_are_scored) {
    command_write("old.csv", "g,heads,tails\na,1,1\n");
    command_write("new.csv", "g,heads,tails\nnovel,1,0\na,1,0\n");
    Command done = command_run("emfit old.csv --by g -k 1 --save m.json >/dev/null && "
                               "emfit predict m.json new.csv --omit-header");
    ck_assert_int_eq(done.status, 1);
    ck_assert_str_eq(done.out, "novel,1,0,,,,\na,1,0,1,1,-0.693147,0.5\n");
    ASSERT_CONTAINS(done.err, "novel");
}

TEST(groups_in_the_data_share_a_global_model) {
    write_model();
    command_write("in.csv", "g,successes,trials\na,2,2\nb,2,2\n");
    ck_assert_str_eq(command_output("emfit predict m.json in.csv --by g --omit-header"),
                     "a,2,2," TWO_OF_TWO "b,2,2," TWO_OF_TWO);
}

TEST(unseen_levels_and_impossible_rows_are_told_apart) {
    command_write("m.json", "{\"model\": \"categorical\", \"components\": "
                            "[{\"weight\": 1, \"probs\": {\"q\": {\"yes\": 1, \"no\": 0}}}]}");
    command_write("in.csv", "q\nyes\nno\nmaybe\n");
    Command done = command_run("emfit predict m.json in.csv --omit-header");
    ck_assert_int_eq(done.status, 0);
    ck_assert_str_eq(done.out, "yes,1,1,0\nno,,,-inf\nmaybe,,,\n");
    ASSERT_CONTAINS(done.err, "unseen-level");
    ASSERT_CONTAINS(done.err, "maybe");
    ASSERT_CONTAINS(done.err, "impossible-row");
}

TEST(an_answer_to_an_item_with_no_levels_is_unseen) {
    command_write("m.json",
                  "{\"model\": \"categorical\", \"components\": [{\"probs\": "
                  "{\"a\": {\"y\": 1, \"n\": 1}, \"b\": {}, \"c\": {\"y\": 1, \"n\": 1}}}]}");
    command_write("in.csv", "a,b,c\ny,y,y\n");
    Command done = command_run("emfit predict m.json in.csv --omit-header");
    ck_assert_int_eq(done.status, 0);
    ck_assert_str_eq(done.out, "y,y,y,,,\n");
    ASSERT_CONTAINS(done.err, "unseen-level");
}

TEST(rows_in_json_keep_their_types) {
    command_write("in.json",
                  "[{\"x\":1e1,\"a\":true,\"b\":\"7\",\"c\":\"\",\"d\":NaN,\"e\":\"\\t\","
                  "\"f\":[1, {\"g \\\"\":\nNaN}]}]");
    ASSERT_CONTAINS(command_output("emfit in.json -m poisson -c x -k 1 --show rows -f json"),
                    "{\"x\":1e1,\"a\":true,\"b\":\"7\",\"c\":\"\",\"d\":null,\"e\":\"\\t\",\"f\":["
                    "1,{\"g \\\"\":null}],");
    command_write("in.csv", "x,y,code\n1e1,NA,NA\n2,3,1e5\n3,4,ZA\n");
    const char *rows = command_output("emfit in.csv -m poisson -c x -k 1 --show rows -f json");
    ASSERT_CONTAINS(rows, "{\"x\":1e1,\"y\":null,\"code\":\"NA\",");
    ASSERT_CONTAINS(rows, "\"code\":\"1e5\"");
}
