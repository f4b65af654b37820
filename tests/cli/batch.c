#include "base/memory.h"
#include "support/command.h"

/* Rows of many groups, interleaved. */
static void write_groups(const char *name, int groups, int rows) {
    command_output("awk 'BEGIN { print \"g,successes,trials\"; for (i = 0; i < %d; i++) "
                   "print \"g\" i %% %d \",\" (i * i %% 7 + (i %% 11 < 4) * 12) \",20\" }' >%s",
                   groups * rows, groups, name);
}

TEST(groups_come_in_order_of_first_appearance) {
    command_write("in.csv", "a,b,heads,tails\nz,1,1,3\ny,1,2,2\nz,2,3,1\nz,1,1,3\n");
    ck_assert_str_eq(command_output("emfit in.csv --by a,b -k 1 -f csv | cut -d, -f1-6"),
                     "file,a,b,component,weight,p\n"
                     "in.csv,z,1,1,1,0.25\nin.csv,y,1,1,1,0.5\nin.csv,z,2,1,1,0.75\n");
}

static const char *const OUTPUTS[] = {"",
                                      "-f json",
                                      "-f csv --show trace",
                                      "-f tsv --show rows",
                                      "-f csv -k 1-3 --show selection",
                                      "-f json --show rows"};

TEST_EACH(threads_change_no_byte, LENGTH(OUTPUTS)) {
    write_groups("many.csv", 150, 12);
    write_groups("few.csv", 3, 40);
    Command one = command_run("emfit many.csv few.csv --by g -j 1 %s", OUTPUTS[_i]);
    Command five = command_run("emfit many.csv few.csv --by g -j 5 %s", OUTPUTS[_i]);
    ck_assert_int_eq(one.status, 0);
    ck_assert(strcmp(one.out, five.out) == 0);
    ck_assert_str_eq(one.err, five.err);
}

TEST(a_group_fits_as_it_would_alone) {
    write_groups("all.csv", 1100, 10);
    ck_assert_str_eq(
        command_output("emfit all.csv --by g --init 0.2,0.7 -f csv | grep ,g1077, | cut -d, -f3-6"),
        command_output(
            "grep -E '^(g|g1077),' all.csv | emfit --init 0.2,0.7 -f csv --omit-header | "
            "cut -d, -f2-5"));
}

TEST(a_broken_file_gets_a_row_of_its_own) {
    command_write("bad.csv", "heads,tails\n1,x\n");
    Command done = command_run("emfit bad.csv data/coins.csv absent.csv -k 1 -f csv >out");
    ck_assert_int_eq(done.status, 1);
    ASSERT_CONTAINS(done.err, "2 of 3 fits failed");
    ck_assert_str_eq(command_output("cut -d, -f1-5 out"),
                     "file,component,weight,p,status\nbad.csv,,,,failed\n"
                     "data/coins.csv,1,1,0.66,converged\nabsent.csv,,,,failed\n");
    ck_assert_str_eq(command_output("head -1 out"),
                     command_output("emfit data/coins.csv -f csv | head -1"));
}

TEST(a_broken_group_spares_the_rest_and_outranks_max_iter) {
    command_write("in.csv", "g,heads,tails\na,5,5\na,9,1\nb,0,0\nc,-1,2\n");
    Command done = command_run("emfit in.csv --by g --init 0.6,0.5 --max-iter 1 -f json");
    const cJSON *fits = json_lines(done.out);
    ck_assert_int_eq(done.status, 1);
    ck_assert_str_eq(json_text_at(fits, "0/status"), "max-iter");
    ck_assert_str_eq(json_text_at(fits, "1/status"), "failed");
    ck_assert_str_eq(json_text_at(fits, "2/group/g"), "c");
    ASSERT_CONTAINS(json_text_at(fits, "2/error"), "-1");
    ASSERT_CONTAINS(done.err, "in.csv, g=b: ");
}

TEST(warnings_are_summed_up) {
    command_output("(echo g,heads,tails; seq 300 | sed 's/.*/&,5,5\\n&,NA,1/') >in.csv");
    Command done = command_run("emfit in.csv --by g -k 1 -f csv");
    ck_assert_int_eq(done.status, 0);
    ASSERT_CONTAINS(done.err, "rows-skipped in 300 of 300 fits, first in in.csv, g=1: ");
    ck_assert_str_eq(strchr(done.err, '\n'), "\n");
}

TEST(files_with_different_levels_share_one_header) {
    command_write("a.csv", "q\nx\nx\n");
    command_write("b.csv", "q\nx\ny\nx\ny\n");
    ck_assert_str_eq(command_output("emfit a.csv b.csv -m categorical -k 1 -f csv | cut -d, -f4-6"),
                     "probs.q.x,probs.q.y,status\n1,,converged\n0.5,0.5,converged\n");
}

TEST(a_group_column_cannot_hide_a_result) {
    command_write("in.csv", "p,heads,tails\nx,1,3\n");
    ck_assert_str_eq(command_output("emfit in.csv --by p -k 1 -f csv | cut -d, -f2-5"),
                     "input.p,component,weight,p\nx,1,1,0.25\n");
}

TEST(more_files_than_descriptors) {
    ck_assert_str_eq(command_output("for i in $(seq 1100); do echo \"heads,tails\n$i,1\" >$i.csv; "
                                    "done; ulimit -n 40; emfit $(seq -f %%g.csv 1100) -k 1 "
                                    "--show rows -f csv | awk -F, '$1 == NR - 1' | wc -l"),
                     "1100\n");
}

TEST(a_saved_model_starts_each_group) {
    command_write("old.csv", "g,heads,tails\na,1,3\nb,3,1\n");
    command_write("new.csv", "g,heads,tails\nb,5,5\nc,5,5\n");
    command_output(
        "emfit old.csv --by g -k 1 --save each.json; emfit old.csv -k 1 --save all.json");
    Command each = command_run("emfit new.csv --init-from each.json --fix p -f json");
    ck_assert_int_eq(each.status, 1);
    ASSERT_NEAR(json_number_at(json_lines(each.out), "0/components/0/p"), 0.75, 1e-12);
    ASSERT_CONTAINS(json_text_at(json_lines(each.out), "1/error"), "no model");
    const char *all = command_output("emfit new.csv --by g --init-from all.json --fix p -f json");
    ASSERT_NEAR(json_number_at(json_lines(all), "1/components/0/p"), 0.5, 1e-12);
}

TEST(a_frequency_table_from_sql_fits_as_the_rows_do) {
    write_groups("rows.csv", 1, 5000);
    const cJSON *whole = command_json("emfit rows.csv -f json");
    const cJSON *tallied = command_json("sqlite3 -csv -header :memory: '.import rows.csv t' "
                                        "'SELECT successes, trials, count(*) AS m "
                                        "FROM t GROUP BY 1, 2' | emfit --freq m -f json");
    const char *const paths[] = {"n", "loglik", "bic", "components/0/weight", "components/1/p"};
    for (size_t i = 0; i < LENGTH(paths); i++)
        ASSERT_NEAR(json_number_at(tallied, paths[i]), json_number_at(whole, paths[i]), 1e-6);
}

TEST(a_start_that_is_grouped_otherwise_names_its_column) {
    command_write("in.csv", "a,b,heads,tails\nx,1,1,3\ny,2,2,2\n");
    command_output("emfit in.csv -k 1 --by a --save m.json");
    Command run = command_run("emfit in.csv --init-from m.json --by b");
    ck_assert_int_eq(run.status, 1);
    ASSERT_CONTAINS(run.err, "grouped by 'a'");
    ck_assert_str_eq(strchr(run.err, '\n'), "\n");
}

TEST(a_broken_file_leaves_the_table_plain_text) {
    command_write("bad.csv", "heads,tails\n1,2\n\"\xe9\033\n3\",4\n");
    Command run = command_run("emfit data/coins.csv bad.csv -f csv > out.csv");
    ck_assert_int_eq(run.status, 1);
    ASSERT_CONTAINS(command_read("out.csv"), "\\xe9\\x1b");
    ck_assert_str_eq(command_output("LC_ALL=C tr -d ' -~' < out.csv"), "\n\n\n\n");
}
