/* Files as other programs export them, and the clean files that resemble them. */
#include <stdlib.h>

#include "base/memory.h"
#include "read/helper.h"

#pragma GCC diagnostic ignored "-Wmissing-field-initializers"

#define TUMOUR "t_depth,t_ref_count,t_alt_count,n_depth,n_ref_count,n_alt_count\n9,7,2,30,29,1\n"

static const ReadCase SAMPLES[] = {
    {&TRIALS, TUMOUR, "!t_alt_count, n_alt_count|--successes"},
    {&TRIALS,
     TUMOUR,
     "successes=t_alt_count failures=t_ref_count trials=t_depth | 2 9",
     {.roles = {"3"}}},
    {&TRIALS,
     TUMOUR,
     "successes=n_alt_count failures=n_ref_count trials=n_depth | 1 30",
     {.roles = {"6"}}},
    {&TRIALS, TUMOUR, "successes=t_alt_count trials=t_depth | 2 9", {.roles[ROLE_TRIALS] = "1"}},
    {&TRIALS, "heads1,tails1,heads2,tails2\n1,2,3,4\n", "!heads1, heads2"},
    {&TRIALS,
     "altA,refA,altB,refB\n1,2,3,4\n",
     "successes=altB failures=refB | 3 7",
     {.roles = {"3"}}},
    {&TRIALS,
     "t_var,n_depth,t_depth\n1,9,5\n",
     "successes=t_var trials=t_depth | 1 5",
     {.roles = {"1"}}},
    {&TRIALS, "t_var,n_depth,pos\n1,9,5\n", "!--trials", {.roles = {"1"}}},
    {&TRIALS, "tumour_alt,n_depth\n2,9\n3,9\n", "!--trials", {.roles = {"1"}}},
    {&TRIALS, "tumour_alt,alt,depth\n2,1,9\n", "!--trials", {.roles = {"1"}}},
    {&TRIALS, "pos,t_alt,t_depth,n_alt,n_depth\n7,1,4,,\n", "successes=t_alt trials=t_depth | 1 4"},
    {&TRIALS,
     "correct_answers,total,age\n2,9,7\n",
     "successes=correct_answers trials=total | 2 9",
     {.roles = {"1"}}},
    {&TRIALS, "dead,n_total,age\n2,9,7\n", "successes=dead trials=n_total | 2 9", {.roles = {"1"}}},
    {&TRIALS, "alt,ref,alt_freq,ref_freq\n1,3,.25,.75\n", "successes=alt failures=ref | 1 4"},
    {&TRIALS, "heads,n_tosses,pct_heads\n1,4,25\n", "successes=heads trials=n_tosses | 1 4"},
};

TEST_EACH(roles_pair_within_one_sample, LENGTH(SAMPLES)) {
    helper_check(&SAMPLES[_i]);
}

#define VOTES "y,n\ny,n\ny,n\nn,y\nn,y\nn,y\nn,y\n"
#define VOTED " | n y x4, y n x3"
#define CODES "1,2\n1,2\n1,2\n2,1\n2,1\n2,1\n2,1\n"
#define SIZES "1.5,2.0\n2.5,3.0\n3.25,1.0\n"
#define SIZED " 1.5 2, 2.5 3, 3.25 1"

static const ReadCase HEADS[] = {
    {&ANSWERS, "q,r\nWhy?,How?\n{1},{2}\n" VOTES, "!line 2|Why?|--header-rows 3"},
    {&ANSWERS, "q,r\n\"Why,\nthen?\",How?\n{1},{2}\n" VOTES, "q r" VOTED, {.header_rows = 3}},
    {&ANSWERS, "Poll\nq,r\nWhy?,How?\n" VOTES, "q r" VOTED, {.header_rows = 2}},
    {&ANSWERS, "q,\nWhy?,How?\n" VOTES, "q 2" VOTED, {.header_rows = 2}},
    {&ANSWERS, "q,r\nResponse,Response\n" CODES, "!--header-rows 2"},
    {&ANSWERS, "q,r\nx,z\n" VOTES, "q r | n y x4, x z, y n x3", {.header_rows = 1}},
    {&ANSWERS, "q,r\nx,n\n" VOTES, "q r | n y x4, x n, y n x3"},
    {&ANSWERS, "q,r,s\nA?,B?,C?\ny,n,y\nn,y,n\ny,n,y\nn,y,n\n", "!--header-rows 2"},
    {&ANSWERS, "q,r\n,Response\n" VOTES VOTES VOTES VOTES, "!--header-rows 2"},
    {&ANSWERS, "q,r\n3,4\n" CODES, "q r | 1 2 x3, 2 1 x4, 3 4"},
    {&REALS, "x,y\ncm,kg\n" SIZES, "!line 2|--header-rows"},
    {&REALS, "x,y\ncm,kg\n" SIZES, "x y |" SIZED, {.header_rows = 2}},
    {&REALS, "x,y\ncm,kg\n", "!no data", {.header_rows = 5}},
    {&REALS, "0,1\n" SIZES, "!line 1|--header-rows 1|--no-header"},
    {&REALS, "0,1\n" SIZES, "0 1 |" SIZED, {.header_rows = 1}},
    {&REALS, "0,1\n" SIZES, "1 2 | 0 1," SIZED, {.no_header = true}},
    {&REALS, "0.0,1.0\n" SIZES, "1 2 | 0 1," SIZED},
    {&REALS, "0\n1.5\n1.5\n1.5\n1.5\n1.5\n1.5\n", "!--header-rows 1"},
    {&COUNTS, "0,1\n" CODES, "1 2 | 0 1, 1 2 x3, 2 1 x4"},
    {&COUNTS, "0,1,2\n5,6,7\n5,6,7\n5,6,7\n5,6,7\n5,6,7\n5,6,7\n", "!--header-rows 1"},
    {&COUNT, "track type=bedGraph name=\"a, b\"\nc\t1\t2\t7\n", "4 | 7 1", {.columns = "4"}},
    {&COUNT, "browser hide all\ntrack a=1 color=0,0,9\nc 1 2 7\n", "4 | 7 1", {.columns = "4"}},
    {&ANSWERS, "q\nset a=b\nno\nno\n", "q | no x2, set a=b"},
    {&REALS, "2,5\n3,05\n", "!line 2|3,05|--decimal|--delimiter"},
    {&REALS, "2,5\n3,05\n", "1 | 2.5, 3.05", {.decimal = ','}},
    {&REALS, "2,5\n3,05\n", "1 2 | 2 5, 3 5", {.delimiter = ','}},
    {&REALS, "-0,5\n3,5E-3\n", "!-0,5|--decimal"},
    {&REALS, "2,5\n4\n3,5\n", "!--decimal"},
    {&REALS, "2,0\n3,50\n", "1 2 | 2 0, 3 50"},
};

TEST_EACH(rows_above_the_data, LENGTH(HEADS)) {
    helper_check(&HEADS[_i]);
}

#define NAMED "name,x\na,1\nb,2\n"

static const ReadCase FEET[] = {
    {&REALS, NAMED ",\nAverage,1.5\nStdev,0.7\n", "!line 5|Average|--footer-rows"},
    {&REALS, NAMED "Std. Dev.,0.7\n", "!Std. Dev."},
    {&REALS, NAMED "Min,1\nMax,2\n", "!Min"},
    {&REALS, NAMED "Total,3\nN,2\n", "!Total"},
    {&REALS, NAMED "mean,1.5\nstd,.7\nmin,1\n25%,1\n50%,1\n75%,2\nmax,2\n", "!mean"},
    {&COUNT, NAMED "Average,1.5\n", "!Average|--footer-rows"},
    {&COUNT, "g\t1\n__no_feature\t9\n__ambiguous\t9\n", "!line 2|__no_feature"},
    {&REALS,
     NAMED ",\nAverage,1.5\n\nmade by me\n,\n",
     "x | 1, 2",
     {.footer_rows = 2, .footer_known = true}},
    {&REALS, NAMED "Average,3\n", "x | 1, 2, 3", {.footer_known = true}},
    {&REALS, NAMED "\nMax,2\n", "!Max"},
    {&REALS, NAMED "c,3\nd,4\ne,5\nSD,1.58\n", "!SD"},
    {&REALS, NAMED "c,3\nd,4\ne,6\nMean length,3.2\n", "!Mean length"},
    {&REALS, NAMED "c,3\nd,4\ne,5\nSD,1.7\n", "x | 1, 1.7, 2, 3, 4, 5"},
    {&REALS, NAMED "Max,3\n", "x | 1, 2, 3"},
    {&REALS, NAMED "Mean Streets,3\n__init__,4\n", "x | 1, 2, 3, 4"},
    {&REALS, "grade,x\nAverage,1\nGood,2\nAverage,3\n", "x | 1, 2, 3"},
    {&REALS, "name,grade,x\na,Good,1\nb,Average,2\n", "x | 1, 2"},
    {&ANSWERS, "q\nGood\nGood\nAverage\n", "q | Average, Good x2"},
};

TEST_EACH(rows_below_the_data, LENGTH(FEET)) {
    helper_check(&FEET[_i]);
}

/* The 5 bytes of a row put the foot at each place around the end of the first chunk. */
TEST_EACH(a_foot_is_found_across_chunks, 12) {
    size_t rows = (1 << 18) / 5 - 8 + (size_t)_i;
    Buffer text = {0};
    buffer_add_text(&text, "g,x\n");
    for (size_t row = 0; row < rows; row++)
        buffer_add_text(&text, "ab,1\n");
    buffer_add_text(&text, "Mean,1\nSkew,0\nIQR,0\n");
    ASSERT_CONTAINS(helper_show(buffer_span(&text), &(ReadOptions){.threads = 2}, &COUNT), "Mean");
    char *want = memory_format("x | 1 1 x%zu", rows);
    ReadOptions options = {.threads = 2, .footer_rows = 3, .footer_known = true};
    ck_assert_str_eq(helper_show(buffer_span(&text), &options, &COUNT), want);
    free(want);
    buffer_free(&text);
}

#define RUNNING "1,.5\n2,.1\n3,.5\n5,.1\n6,.5\n7,.1\n8,.5\n9,.5\n"

static const ReadCase COLUMNS[] = {
    {&REALS, "record_id,x\n4,.5\n9,.1\n", "x | 0.1, 0.5"},
    {&REALS, "PatientID,x\n9,.5\n4,.1\n9,.2\n", "!--exclude 'PatientID'"},
    {&REALS, "acid,pipe_id\n1,.5\n2,.7\n", "acid pipe_id | 1 0.5, 2 0.7"},
    {&REALS, "case,x\n" RUNNING, "!--exclude 'case'"},
    {&REALS, "case,x\n" RUNNING, "x | 0.1 x3, 0.5 x5", {.exclude = "case"}},
    {&REALS, "case,x\n3,.5\n8,.1\n1,.5\n5,.1\n4,.5\n7,.1\n2,.5\n6,.5\n", "!--exclude 'case'"},
    {&REALS, "case,x\n10,.5\n20,.1\n30,.5\n40,.1\n50,.5\n60,.1\n70,.5\n80,.5\n",
     "!--exclude 'case'"},
    {&REALS, "x\n1\n2\n3\n4\n5\n6\n7\n8\n", "x | 1, 2, 3, 4, 5, 6, 7, 8"},
    {&REALS, "x,counts\n.4,3\n.6,29\n", "!--freq counts"},
    {&REALS, "mid,k\n.4,3\n.6,29\n.8,40\n1,22\n1.2,1\n", "!histogram|--freq 'k'"},
    {&REALS, "x,k\n.4,3\n.5,29\n.8,40\n1,22\n1.7,1\n", "x k | 0.4 3, 0.5 29, 0.8 40, 1 22, 1.7 1"},
    {&COUNT, "c,x\n0,1\n-1,2\n1,3\n", "!-1|unknown|--na -1", {.roles[ROLE_LABEL] = "c"}},
    {&COUNT, "c,x\n0,1\n-1,2\n", "x label=c | 1 1 @0, 2 1", {.roles[ROLE_LABEL] = "c", .na = "-1"}},
    {&COUNT,
     "c,x\n0,1\n-1,2\n",
     "x label=c | 1 1 @0, 2 1 @-1",
     {.roles[ROLE_LABEL] = "c", .na = "NA"}},
    {&COUNT, "c,x\n1,1\n-1,2\n", "x label=c | 1 1 @1, 2 1 @-1", {.roles[ROLE_LABEL] = "c"}},
};

TEST_EACH(columns_that_are_not_data, LENGTH(COLUMNS)) {
    helper_check(&COLUMNS[_i]);
}

#define TICKS "a,b\n,\nx,\n,x\nx,x\nx,NA\n"
#define DITTOS "note\tx\na\t1\n\"\t2\nb\t3\n\"\t4\n"

static const ReadCase CELLS[] = {
    {&ANSWERS, "q,r\ny,.\n#NULL!,n\ny,n\n", "q r | ? n, y ?, y n"},
    {&REALS, "x\n.\n.5\n#NULL!\n", "x | 0.5 skipped 2"},
    {&ANSWERS, "q\ny\ny\n#N/A\n", "!#N/A|--na"},
    {&ANSWERS, "q\ny\ny\n.a\n", "!.a|--na"},
    {&ANSWERS, "q\n.c\n.c\n.h\n", "q | .c x2, .h"},
    {&ANSWERS, TICKS, "!blank|--tick-boxes 'a,b'"},
    {&ANSWERS,
     TICKS,
     "a b | (blank) (blank), (blank) x, x ?, x (blank), x x",
     {.tick_boxes = "a,b"}},
    {&COUNT, DITTOS, "!line 3|3 lines|--quotes no"},
    {&COUNT, DITTOS, "x | 1 1, 2 1, 3 1, 4 1", {.quotes = QUOTES_NO}},
    {&COUNT, DITTOS, "x | 1 1, 4 1", {.quotes = QUOTES_YES}},
    {&COUNT, "x,note\n1,\"\n2,\"\n", "!--quotes no"},
    {&COUNT, "note\tx\n\"a\nb\"\t1\n", "x | 1 1"},
    {&COUNT, "address,x\n\"1 Elm St, Apt 2\nLeeds\",1\n", "x | 1 1"},
    {&TRIALS, "c\t7\t9 50.0 4 5\n", "!--delimiter space", {.roles = {"5", "6"}}},
    {&TRIALS, "c\t7\t9 50.0 4 5\n", "!--delimiter space", {.roles = {"2", NULL, "3"}}},
    {&TRIALS,
     "c\t7\t9 50.0 4 5\n",
     "successes=5 failures=6 | 4 9",
     {.roles = {"5", "6"}, .delimiter = ' '}},
    {&TRIALS, "pos\tqual\tAD\n7\t9\t12,5\n", "!12,5|its own column"},
    {&TRIALS, "AD\tDP\n12,5\t17\n", "!12,5|its own column", {.roles = {"AD"}}},
};

TEST_EACH(cells_that_are_not_what_they_seem, LENGTH(CELLS)) {
    helper_check(&CELLS[_i]);
}
