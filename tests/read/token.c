#include "base/memory.h"
#include "read/helper.h"

#pragma GCC diagnostic ignored "-Wmissing-field-initializers"

static const ReadCase CELLS[] = {
    {&REALS, "x,y\n1,2\nNA,1\nn/a,1\nNaN,1\nnull,1\n ,1\n", "x y | 1 2 skipped 5"},
    {&REALS, "x\n1\n99\n99.0\n-9\n.\n", "x | 1 skipped 4", {.na = "99,-9,."}},
    {&REALS, "x\n\xc2\xa0-0\n0\n", "x | 0 x2"},
    {&REALS, "x\n1\ninf\n", "!line 3|infinite"},
    {&REALS, "x\n1\n1e999\n", "!line 3|infinite"},
    {&REALS, "x\n1\n0x10\n", "!line 3|0x10"},
    {&REALS, "x\n1\n2 kg\n", "!line 3|unit"},
    {&REALS, "x,y\ncm,kg\n1,2\n3,4\n", "!line 2|units"},
    {&REALS, "x,y\n1,2\nx,y\n3,4\n", "!line 3|header"},
    {&REALS, "x,y\n#DIV/0!,2\n3,4\n", "!line 2|spreadsheet"},
    {&REALS, "x,y\n$5,2\n$6,4\n", "!line 2|currency"},
    {&REALS, "x,y\nNA,oops\n1,2\n3,4\n", "!line 2|oops"},
    {&COUNT, "x\n1\n-1\n", "!line 3|negative"},
    {&COUNT, "x\n1\n2.5\n", "!line 3|whole"},
    {&COUNT, "x\n9007199254740992\n", "x | 9007199254740992 1"},
    {&COUNT, "x\n9007199254740993\n", "!2^53"},
    {&TRIALS, "heads,tails\n9007199254740992,1\n", "!2^53"},
    {&COUNTS, "a,b\n9007199254740992,1\n", "!2^53"},
    {&TRIALS, "heads,total\n11,10\n", "!line 2|column heads|11|10"},
    {&COUNT, "x,m\n1,-2\n", "!column m|negative", {.roles[ROLE_FREQ] = "m"}},
    {&COUNT, "x,m\n1,1e308\n1,1e308\n", "!infinity", {.roles[ROLE_FREQ] = "m"}},

    {&REALS, "x;y\n1,5;1,234\n", "x y | 1.5 1.234"},
    {&REALS, "x;y\n0.5;1.234\n", "x y | 0.5 1.234"},
    {&REALS, "x;y\n2.125;1.234\n", "x y | 2.125 1.234"},
    {&REALS, "x;y\n987;1.234\n", "!1.234|--decimal"},
    {&REALS, "x;y\n987;1.234\n", "x y | 987 1.234", {.decimal = '.'}},
    {&REALS, "x;y\n1,5;1.234\n", "!1.234|thousands"},
    {&REALS, "x;y\n1,5;2,5\n3.5;1\n", "!line 3|decimal point"},
    {&REALS, "x;y\n1,5;1.234,5\n", "!thousands"},
    {&REALS, "x\ty\n987\t1,234\n", "!1,234|--decimal"},
    {&REALS, "x,y\n\"1,5\",2\n", "!decimal comma"},
    {&REALS, "x,y\n\"1,5\",2\n", "x y | 1.5 2", {.decimal = ','}},
    {&REALS, "x,y\n1,5,2,5\n", "!line 2|decimal comma"},
    {&COUNTS, "x,y\n3.000,2\n", "x y | 3 2"},
    {&COUNTS, "x;y\n3,0;2\n", "x y | 3 2"},
    {&COUNTS, "x;y\n3.000;2\n", "!3.000|thousands"},
    {&COUNTS, "x;y\n3,000;2\n", "!3,000|thousands"},
    {&COUNTS, "x\ty\n3.000\t2\n", "!3.000|thousands"},
    {&COUNTS, "x\ty\n3.000\t2.000\n", "x y | 3 2"},
    {&COUNTS, "x,y\n\"3,000\",2\n", "!3,000|thousands"},
    {&COUNTS, "x;y\n3 000;2\n", "!3 000|thousands"},

    {&COUNT, "set,x\na,1\nb,2\nTotal,3\n", "!line 4|total"},
    {&COUNT, "set,x\na,1\nGRAND TOTAL:,1\n,\nSource: us,\n", "!line 3|total"},
    {&COUNT, "x\n1\n2\nTotal\n", "!line 4|total"},
    {&COUNT, "set,x\nTotal,1\nTotal Recall,2\n", "x | 1 1, 2 1"},
    {&COUNT, "g,x\na,1\nTotal,1\n", "!line 3|total", {.by = "g"}},
    {&ANSWERS, "q\ntotal\nsome\ntotal\n", "q | some, total x2"},
};

TEST_EACH(values_and_their_errors, LENGTH(CELLS)) {
    helper_check(&CELLS[_i]);
}
