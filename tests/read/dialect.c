#include "base/memory.h"
#include "read/helper.h"

#pragma GCC diagnostic ignored "-Wmissing-field-initializers"

#define COINS "successes=heads failures=tails | 5 10, 9 10"
#define NUMBERED "successes=1 failures=2 | 5 10, 9 10"

static const ReadCase TEXT[] = {
    {&TRIALS, "heads,tails\n5,5\n9,1\n", COINS},
    {&TRIALS, "heads,tails\n5,5\n9,1", COINS},
    {&TRIALS, "heads,tails\r5,5\r9,1\r", COINS},
    {&TRIALS, "\xef\xbb\xbfheads ; tails\r\n 5; 5 \r\n\r\n;\r\n9;1\r\n;;;\r\n", COINS},
    {&TRIALS, "heads\ttails\n5\t5\n9\t1\n", COINS},
    {&TRIALS, "heads   tails\n    5       5 \n    9\t1\n  \n", COINS},
    {&TRIALS, "heads\ttails\n5\t\t5\n9\t\t1\n", COINS},
    {&TRIALS, "heads|tails\n5|5\n9|1\n", COINS, {.delimiter = '|'}},
    {&TRIALS, "\"heads\", \"tails\"\n\"5\",\"5\"\n \"9\" ,1\n", COINS},
    {&TRIALS, "heads,tails\n5.0,0.5e1\n+9,1.\n", COINS},
    {&TRIALS, "heads,tails,\n5,5\n9,1\n", COINS},
    {&TRIALS, "heads,tails\n5,5,\n9,1,\n", COINS},
    {&TRIALS, "sep=;\nheads;tails\n5;5\n9;1\n", COINS},
    {&TRIALS, "\"sep=|\"\r\nheads|tails\n5|5\n9|1\n", COINS},
    {&TRIALS, "# it's \"odd\n#run,3\nheads,tails\n# more, 2\n5,5\n9,1\n", COINS},
    {&TRIALS, "Two coins\n\nheads,tails\n5,5\n9,1\n", COINS},
    {&TRIALS, "Two coins,\n,\nheads,tails\n5,5\n9,1\n", COINS},
    {&TRIALS, "Coins; ten tosses\nheads, tails\n5, 5\n9, 1\n", COINS},
    {&TRIALS, "Coins,,\nYear,2024,\nset,heads,tails\na,5,5\nb,9,1\n", COINS},
    {&TRIALS, "Coins\nheads tails\n5 5\n9 1\n", COINS},
    {&TRIALS, "a,b,c\n\"x\nheads,tails\n5,5\n9,1\n", COINS, {.skip = 2}},
    {&TRIALS, "# heads tails\n5 5\n9 1\n", COINS},
    {&TRIALS, "#tails\theads\n5\t5\n1\t9\n", COINS},
    {&TRIALS, "#,heads,tails\n1,5,5\n2,9,1\n", COINS},
    {&TRIALS, "set,heads,tails\n#1,5,5\n#2,9,1\n", COINS},
    {&TRIALS, "\"heads\" \"tails\"\n\"a\" 5 5\n\"b\" 9 1\n", COINS},
    {&TRIALS, "heads\ttails\n1\t5\t5\n2\t9\t1\n", COINS},
    {&TRIALS, "note,heads,tails\na;b,5,5\nc;d,9,1\n", COINS},
    {&TRIALS, "note,heads,tails\n5\" nail,5,5\n\"Big\" caf\xe9,9,1\n", COINS},
    {&TRIALS, "note,heads,tails\n\"a\n\"\"b\"\",1,1\",5,5\n,9,1\n", COINS},
    {&TRIALS, "5,5\n9,1\n", NUMBERED},
    {&TRIALS, "# two coins\n5 5\n9 1\n", NUMBERED},
    {&TRIALS, "NA,3\n5,5\n9,1\n", NUMBERED " skipped 1"},
    {&TRIALS, "Coins\n5,5\n9,1\n", NUMBERED, {.skip = 1}},
    {&TRIALS, "a,5,5\nb,9,1\n", "successes=2 failures=3 | 5 10, 9 10"},
    {&REALS, ",0,1\n0,5,6\n1,7,8\n", "0 1 | 5 6, 7 8"},
    {&REALS, "1,2,source\n5,6,A\n7,8,B\n", "1 2 | 5 6, 7 8"},
    {&REALS, "height (cm)\n150\n\n\"\"\n160\n", "height (cm) | 150, 160 skipped 1"},
    {&REALS, "x\n1,5\n2,25\n", "x | 1.5, 2.25"},
    {&REALS, "1,5\n2,25\n", "1 2 | 1 5, 2 25"},
    {&REALS, "1,5\n2,25\n", "1 | 1.5, 2.25", {.decimal = ','}},
    {&REALS, "a b\n1,5 2,5\n3,5 4\n", "a b | 1.5 2.5, 3.5 4"},
    {&REALS, "Sizes, 2024\nname;x\na;1,5\nb;2\n", "x | 1.5, 2"},
    {&ANSWERS, "my answer\nvery good\nbad\nvery good\n", "my answer | bad, very good x2"},
    {&ANSWERS, ",q1,q2\na,y,n\nb,y,n\n", "q1 q2 | y n x2"},
    {&ANSWERS, "Survey,\nq1,q2\ny,n\ny,n\n", "q1 q2 | y n x2"},
    {&ANSWERS, "y,n\ny,n\n", "1 2 | y n x2", {.no_header = true}},
    {&ANSWERS, "y,n\nn,n\ny,y\n", "!--no-header"},
    {&ANSWERS, "y,n\nn,n\ny,y\n", "!--no-header", {.columns = "1-2"}},
    {&ANSWERS, "q,r\ny,n\nq,r\ny,n\n", "!repeated header"},
    {&ANSWERS, "a,b\na,a\na,a\n", "a b | a a x2"},
    {&COUNTS, "id,1,2\n1,5,6\n2,7,8\n", "1 2 | 5 6, 7 8"},
    {&TRIALS, "5,x\n9,1\n8,2\n", "!line 1|\"x\""},
    {&TRIALS, "X,5,5\n1,9,1\n", "successes=2 failures=3 | 5 10, 9 10", {.roles = {"2", "3"}}},
    {&TRIALS, "```csv\n5,5\n```\n", "!Markdown"},
    {&TRIALS, "", "!empty"},
    {&TRIALS, "# nothing\n\n", "!empty"},
    {&TRIALS, "heads,tails\n", "!no data"},
    {&TRIALS, "5,5\n", "!--skip", {.skip = 3}},
    {&TRIALS, "Coins\n5;5\n9;1\n", "!line 2|--skip"},
    {&TRIALS, "Coins\n5,5\n9,1\n", "!line 2|--skip"},
    {&TRIALS, "heads,tails\n5,5\n4\n", "!line 3|short"},
    {&TRIALS, "heads,tails\r\n5,5\r\n\r\n4,5,6\r\n", "!line 4|3 cells"},
    {&TRIALS, "heads,tails\n5,5,5\n4,6,1\n", "!line 2|3 cells"},
    {&TRIALS, "heads,tails\n5,5\n\"4,6\n3,7\n", "!line 3|quote"},
    {&TRIALS, "n,heads,tails\n\"a,5,5\n\"b\",9,1\nc,1,9\n", "!line 2|quote"},
    {&TRIALS, "n,heads,tails\n\"a\nb\",5,5\nc,x,1\n", "!line 4|\"x\""},
    {&TRIALS, "heads,tails\n5,5\n9,1\n# end\n", "!line 4|comments"},
};

TEST_EACH(text_tables, LENGTH(TEXT)) {
    helper_check(&TEXT[_i]);
}

static const ReadCase JSON[] = {
    {&TRIALS, "[{\"heads\":5,\"tails\":5},\n {\"tails\": \"1\", \"heads\": 9e0}]", COINS},
    {&TRIALS, "{\"heads\":5,\"tails\":5}\r\n\n{\"heads\":9,\"tails\":1}", COINS},
    {&TRIALS, "{\n\"heads\":5,\n\"tails\":5\n}\n{\n\"heads\":9,\n\"tails\":1\n}\n", COINS},
    {&TRIALS,
     "{\"h\\u0065ads\":5,\"x\":[[1],{\"a\":\"]\"}],\"tails\":5}\n{\"heads\":9,\"tails\":1}", COINS},
    {&TRIALS, "{\"title\":\"x\",\"heads\":[5, 9],\"tails\":[5,\"1\"]}", COINS},
    {&TRIALS, "{\"heads\":{\"0\":5,\"1\":9},\"tails\":{\"0\":5,\"1\":1}}", COINS},
    {&TRIALS, "{\"a\":[1],\"d\":[{\"heads\":5,\"tails\":5},{\"heads\":9,\"tails\":1}],\"z\":2}",
     COINS},
    {&TRIALS, "{\"columns\":[\"heads\",\"tails\"],\"index\":[0,1],\"data\":[[5,5],[9,1]]}", COINS},
    {&TRIALS, "[[\"heads\",\"tails\"],[5,5],[9,1]]", COINS},
    {&TRIALS, "\xef\xbb\xbf [[5,5],[9,1]]\n", NUMBERED},
    {&TRIALS, "[5,5]\n[9,1]\n", NUMBERED},
    {&TRIALS, "// saved today\n[[5,5],[9,1]]", NUMBERED},
    {&TRIALS, "[id],heads,tails\na,5,5\nb,9,1\n", COINS},
    {&TRIALS, "{\"heads\":5,\"tails\":5}", "successes=heads failures=tails | 5 10"},
    {&TRIALS, "[{\"heads\":5,\"tails\":5},{\"heads\":null,\"tails\":1},{},null,{\"tails\":NaN}]",
     "successes=heads failures=tails | 5 10 skipped 4"},
    {&TRIALS, "[0,1,null,1]", "successes=1 size=1 | 0 1, 1 1 x2 skipped 1"},
    {&TRIALS, "[\"HHT\",\"T\"]", "tosses=1 | 0 1, 2 3"},
    {&REALS, "{\"x\":[-1.5,2E-1]}", "x | -1.5, 0.2"},
    {&ANSWERS, "[{\"q\":true},{\"q\":\"\\u00e9\"},{\"q\":true}]", "q | true x2, \xc3\xa9"},
    {&COUNT,
     "[{\"g\":12345678901234567891,\"x\":1},{\"g\":12345678901234567892,\"x\":2,\"y\":{}}]",
     "x | [12345678901234567891] 1 1 | [12345678901234567892] 2 1",
     {.by = "g"}},
    {&REALS, "{\"0\":{\"x\":1,\"y\":2},\"1\":{\"x\":3,\"y\":4}}", "x y | 1 2, 3 4"},
    {&REALS, "{\"0\":1.5,\"1\":null,\"2\":3}\n", "1 | 1.5, 3 skipped 1"},
    {&COUNT, "{\"ann\":4,\"bo\":2}", "1 | 2 1, 4 1"},
    {&COUNT, "{\"ann\":4,\"bo\":2}", "bo | 2 1", {.columns = "bo"}},
    {&COUNTS, "{\"1\":4,\"2\":2}", "1 2 | 4 2"},
    {&TRIALS, "{\"0\":1,\"1\":0,\"2\":1,\"3\":1}", "successes=1 size=1 | 0 1, 1 1 x3"},
    {&REALS, "{\"x\":{\"a\":1,\"b\":2,\"c\":3},\"y\":{\"a\":4,\"b\":5,\"c\":6}}",
     "x y | 1 4, 2 5, 3 6"},
    {&REALS, "{\"x\":{\"a\":1,\"b\":2,\"c\":3},\"y\":{\"b\":4,\"a\":5,\"c\":6}}",
     "!no array of records"},
    {&REALS, "{\"a\":{\"x\":1},\"b\":{\"x\":2}}", "!rows or columns|--columns"},
    {&REALS, "{\"a\":{\"x\":1},\"b\":{\"x\":2}}", "x | 1, 2", {.columns = "x"}},
    {&TRIALS, "{\"a\":{\"heads\":5,\"tails\":5},\"b\":{\"tails\":1,\"heads\":9}}", COINS},
    {&TRIALS,
     "{\"m\":NaN,\"d\":[{\"t\":\"\\u00fc\",\"z\":NaN,\"heads\":5,\"tails\":5},{\"z\":[-Infinity],"
     "\"heads\":9,\"tails\":1}],\"s\":NaN}",
     COINS},
    {&COUNT, "[{\"g\":\"C:\\users\",\"x\":1}]", "!JSON|backslash"},
    {&COUNT, "[{\"g\":\"C:\\\\users\",\"x\":1}]", "x | [C:\\users] 1 1", {.by = "g"}},
    {&COUNT, "[{\"g\":\"a\\u0000b\",\"x\":1}]", "!\\u0000"},
    {&COUNT, "[{\"g\":[1 2],\"x\":1}]", "!not valid JSON"},
    {&TRIALS, "[]", "!no data"},
    {&TRIALS, "{}", "!JSON"},
    {&TRIALS, "[[5,5],[9,1]", "!JSON|truncated"},
    {&TRIALS, "[[5,5],[9,1],", "!JSON|truncated"},
    {&COUNT, "[5,9,12", "!JSON|truncated"},
    {&TRIALS, "[5,5]\n[9,", "!line 2|JSON|truncated"},
    {&TRIALS, "{\"d\":[[5,5],[9,1]]", "!JSON|truncated"},
    {&TRIALS, "{\"heads\":[5,9],\"tails\":[5,1]", "!JSON|truncated"},
    {&TRIALS, "[[5,5] [9,1]]", "!JSON"},
    {&TRIALS, "[[5,5],[9,1],]", "!JSON"},
    {&TRIALS, "[[5,5],[9,1]] x", "!JSON|follows"},
    {&TRIALS, "{'heads': 5}", "!JSON"},
    {&TRIALS, "[[5,5],[9]]", "!record 2|shorter"},
    {&TRIALS, "[[5,5],7]", "!record 2|kind"},
    {&TRIALS, "{\"a\":[[5,5]],\"b\":[[9,1]]}", "!several"},
    {&TRIALS, "{\"heads\":[5,9],\"tails\":[5]}", "!length"},
    {&TRIALS, "{\"heads\":[5,\"x\"],\"tails\":[5,1]}", "!row 2|heads|\"x\""},
    {&TRIALS, "{\"heads\":5,\"tails\":5,\"heads\":6}", "!repeats"},
    {&TRIALS, "[{\"heads\":5,\"tails\":5},\n{\"heads\":[9],\"tails\":1}]", "!line 2|heads|[9]"},
};

TEST_EACH(json_tables, LENGTH(JSON)) {
    helper_check(&JSON[_i]);
}

#define BYTES(literal)                                                                             \
    { literal, sizeof(literal) - 1 }

static const struct {
    Span bytes;
    const char *words;
} FOREIGN[] = {
    {BYTES("\xff\xfex\0\n\0"), "UTF-16|iconv"},
    {BYTES("x\0\n\0"), "UTF-16"},
    {BYTES("PK\3\4\0"), "workbook|CSV"},
    {BYTES("\xd0\xcf\x11\xe0"), "workbook"},
    {BYTES("\1\2\3\4\5\6\7\16\17\20\21\22\23"), "binary"},
    {BYTES("BZh91AY&SY"), "bzip2"},
    {BYTES("\3757zXZ\0"), "xz"},
    {BYTES("\x28\xb5\x2f\xfd"), "zstd"},
    {BYTES("\x1f\x8b\x08\0\0\0\0\0\0\3"), "truncated"},
};

TEST_EACH(other_formats_are_named, LENGTH(FOREIGN)) {
    helper_check_words(helper_show(FOREIGN[_i].bytes, &(ReadOptions){0}, &TRIALS),
                       FOREIGN[_i].words);
}

TEST(a_name_with_a_stray_nul_can_be_found_again) {
    Buffer text = {0};
    buffer_repeat(&text, '\n', 5000); /* past where a NUL marks a binary file */
    buffer_add(&text, (Span)BYTES("x \0junk,y\n1,2\n"));
    ck_assert_str_eq(helper_show(buffer_span(&text), &(ReadOptions){.columns = "x"}, &REALS),
                     "x | 1");
    buffer_free(&text);
}
