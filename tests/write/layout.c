#include "write/layout.h"

#include <stdlib.h>

#include "support/suite.h"

/* Frees the table. */
static void assert_prints(Table *table, Layout layout, const char *want) {
    char *text = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&text, &length);
    layout_print(stream, table, &layout);
    fclose(stream);
    ck_assert_str_eq(text, want);
    free(text);
    table_free(table);
}

/* Each letter is a column, whose cell is `value`. */
static void add_row(Table *table, const char *letters, double value) {
    for (; *letters; letters++)
        table_number(table, NAMED(((char[]){*letters, '\0'})), value, CELL_AS_READ);
    table_end_row(table);
}

TEST(rows_that_differ_make_one_rectangle) {
    Table table = table_new(FORMAT_CSV);
    add_row(&table, "az", 1);
    add_row(&table, "abcz", 2);
    add_row(&table, "acdz", 3);
    assert_prints(&table, (Layout){.header = true}, "a,b,c,d,z\n1,,,,1\n2,2,2,,2\n3,,3,3,3\n");
}

TEST(an_appended_part_adds_only_the_columns_that_it_uses) {
    Table table = table_new(FORMAT_TSV);
    Table part = table_new(FORMAT_TSV);
    add_row(&table, "az", 1);
    add_row(&part, "axz", 9);
    table_clear(&part);
    add_row(&part, "abz", 2);
    table_append(&table, &part);
    table_free(&part);
    assert_prints(&table, (Layout){.header = true}, "a\tb\tz\n1\t\t1\n2\t2\t2\n");
}

TEST(no_two_columns_share_a_title) {
    Table table = table_new(FORMAT_CSV);
    table_text(&table, INPUT_NAMED("gene"), "a");
    table_text(&table, INPUT_NAMED("k"), "b");
    table_text(&table, NAMED("k"), "c");
    table_text(&table, (Heading){"se", "p", 2}, "d");
    table_text(&table, NAMED("se.p.2"), "e");
    table_end_row(&table);
    assert_prints(&table, (Layout){.header = true}, "gene,input.k,k,se.p.2,se.p.2_2\na,b,c,d,e\n");
}

TEST(text_aligns_words_left_and_numbers_right) {
    Table table = table_new(FORMAT_TEXT);
    table_text(&table, NAMED("who"), "Zoë B");
    add_row(&table, "n", 1000);
    table_text(&table, NAMED("who"), NULL);
    add_row(&table, "n", 7);
    assert_prints(&table, (Layout){.header = true}, "who       n\nZoë_B  1000\n-         7\n");
}

#define LONG_A "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"
#define LONG_B "bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb"
#define PADDING "                                       "

static Table wide_table(void) {
    Table table = table_new(FORMAT_TEXT);
    table_text(&table, NAMED("k"), "1");
    table_text(&table, NAMED(LONG_A), "2");
    table_text(&table, NAMED(LONG_B), "3");
    table_end_row(&table);
    return table;
}

TEST(a_folded_table_repeats_its_keys) {
    Table table = wide_table();
    assert_prints(&table, (Layout){.header = true, .wide = WIDE_FOLD, .n_keys = 1},
                  "k  " LONG_A "\n1  2\n\nk  " LONG_B "\n1  3\n");
}

TEST(a_turned_table_has_a_line_a_column) {
    Table table = wide_table();
    assert_prints(&table, (Layout){.header = true, .wide = WIDE_TURN},
                  "k" PADDING "  1\n" LONG_A "  2\n" LONG_B "  3\n");
}

TEST(without_a_header_a_row_stays_one_line) {
    Table table = wide_table();
    assert_prints(&table, (Layout){.wide = WIDE_TURN}, "1  2" PADDING "  3\n");
}

TEST(json_has_an_object_a_row) {
    Table table = table_new(FORMAT_JSON);
    Buffer out = {0};
    add_row(&table, "ab", 1);
    table_flag(&table, NAMED("\""), true);
    table_end_row(&table);
    layout_json(&out, &table);
    ck_assert_str_eq(buffer_string(&out), "[{\"a\":1,\"b\":1},{\"\\\"\":true}]");
    buffer_free(&out);
    table_free(&table);
}
