#include "base/memory.h"
#include "read/helper.h"

#pragma GCC diagnostic ignored "-Wmissing-field-initializers"

static const ReadCase ROLES[] = {
    {&TRIALS, "pos,Ref_Count,ALT count\n7,3,1\n", "successes=ALT count failures=Ref_Count | 1 4"},
    {&TRIALS, ",n_tosses,heads\n0,10,3\n", "successes=heads trials=n_tosses | 3 10"},
    {&TRIALS, "tails,flips\n3,10\n", "failures=tails trials=flips | 7 10"},
    {&TRIALS, "id,heads,n\n1,3,10\n2,4,9\n", "successes=heads trials=n | 3 10, 4 9"},
    {&TRIALS, "pos,heads,n\n1,3,10\n2,4,9\n", "!--trials"},
    {&TRIALS, "heads,tails,total\n3,7,10\n", "successes=heads failures=tails trials=total | 3 10"},
    {&TRIALS, "heads,tails,total\n3,7,10\n3,8,10\n", "!line 3|add up"},
    {&TRIALS, "heads,hits,total\n3,7,10\n", "!heads, hits|--successes"},
    {&TRIALS, "a,b\n3,7\n6,4\n0,0\n", "successes=a failures=b | 3 10, 6 10"},
    {&TRIALS, "a,b\n3,7\n6,7\n", "successes=a trials=b | 3 7, 6 7"},
    {&TRIALS, "a,b\n3,7\n3,7\n", "!--trials|--failures"},
    {&TRIALS, "a,b\n3,7\n8,7\n", "!--trials|--failures"},
    {&TRIALS, "g,a,b\nx,3,7\nx,6,4\ny,1,4\n", "!line 4|--trials|--failures", {.by = "g"}},
    {&TRIALS, "a,b\n3,7\n6,7\n8,7\n", "!line 4|--trials|--failures"},
    {&TRIALS, "total,dead\n7,3\n7,6\n", "successes=dead trials=total | 3 7, 6 7"},
    {&TRIALS, "x,n\n0,7\n1,9\n2,4\n", "!--trials"},
    {&TRIALS, "x,freq\n1,4\n0,5\n", "!--freq freq", {.size = 3}},
    {&TRIALS, "ref,alt,ref_count,alt_count\nA,C,3,1\n",
     "successes=alt_count failures=ref_count | 1 4"},
    {&TRIALS, "ref,hits,total\nA,1,4\n", "successes=hits trials=total | 1 4"},
    {&TRIALS, "heads,tails\n1,x\n", "!line 2|tails|\"x\""},
    {&TRIALS, "arm,a,b\nT,3,7\nT,6,4\n", "successes=a failures=b | 3 10, 6 10"},
    {&TRIALS, "dead,total\n3,7\n6,8\n", "!--trials"},
    {&TRIALS, "x\n1\n0\n1\n", "successes=x size=1 | 0 1, 1 1 x2"},
    {&TRIALS, "x\n1\n4\n", "!line 3|--size"},
    {&TRIALS, "name,x\na,1\nb,4\n", "successes=x size=5 | 1 5, 4 5", {.size = 5}},
    {&TRIALS, "x\n1\n6\n", "!line 3|more successes", {.size = 5}},
    {&TRIALS, "heads,tails\n1,2\n", "successes=heads size=5 | 1 5", {.size = 5}},
    {&TRIALS, "HTT\nhh\n", "tosses=1 | 1 3, 2 2"},
    {&TRIALS, "set,tosses\n1,HTT\n2,HH\n3,\n", "tosses=tosses | 1 3, 2 2 skipped 1"},
    {&TRIALS, "HTT\nHH\nHXT\n", "!line 3|HXT"},
    {&TRIALS, "successes,trials,source\n1,4,2\n", "successes=successes trials=trials | 1 4"},
    {&TRIALS, "A,b,heads\n1,4,9\n", "successes=A trials=b | 1 4", {.roles = {" a ", NULL, "2"}}},
    {&TRIALS, "a,b\n1,4\n", "!\"c\"|a, b", {.roles = {"c"}}},
    {&TRIALS, "a,b\n1,4\n", "!twice", {.roles = {"a", "a"}}},
    {&TRIALS, "heads,tails,count\n1,4,2\n", "!--freq count"},
    {&TRIALS, "x,freq\n1,4\n0,5\n", "!--freq freq"},
    {&TRIALS, "a,b,n\n1,4,2\n", "successes=a trials=b | 1 4 (unused)", {.roles = {"a", NULL, "b"}}},
    {&TRIALS,
     "heads,tails,m\n1,4,2.5\n2,2,0\n0,0,3\n1,4,1\n",
     "successes=heads failures=tails freq=m | 1 5 x3.5",
     {.roles[ROLE_FREQ] = "m"}},
    {&TRIALS,
     "c,heads,tails\n10,1,1\n9,1,1\n,1,1\n8,0,0\n",
     "successes=heads failures=tails label=c | 1 2, 1 2 @9, 1 2 @10",
     {.roles[ROLE_LABEL] = "c"}},
};

TEST_EACH(binomial_roles, LENGTH(ROLES)) {
    helper_check(&ROLES[_i]);
}

static const ReadCase DATA[] = {
    {&COUNT, "ID,name,x,source\n1,a,4,2\n", "x | 4 1"},
    {&COUNT, "count\n4\n", "count | 4 1"},
    {&COUNT, "x,count\n4,2\n", "!--freq count"},
    {&COUNT, "x,count\n4,2\n", "x | 4 1 (unused)", {.columns = "x"}},
    {&COUNT, "x,count\n4,2\n", "x | 4 1", {.exclude = "count"}},
    {&COUNT, "x,y\n4,2\n", "!x, y|--columns"},
    {&COUNT, "x,exposure,source\n4,2.5,1\n", "!x, exposure|--exposure"},
    {&COUNT, "x,t\n4,2\n0,0\n", "x exposure=t | 4 2", {.roles[ROLE_EXPOSURE] = "t"}},
    {&COUNT, "x,t\n4,0\n", "!line 2|exposure", {.roles[ROLE_EXPOSURE] = "t"}},
    {&COUNT, "name\nann\n", "!no numeric column"},
    {&COUNTS,
     "a,b,c,d\n1,2,3,4\n0,0,0,0\n",
     "d a b | 4 1 2",
     {.columns = "d, 1-3", .exclude = "c"}},
    {&COUNTS, "a-1,a-2,b\n1,2,3\n", "a-1 a-2 | 1 2", {.columns = "a-1-a-2"}},
    {&COUNTS,
     "\"a, cm\",a,\"b,c,d\"\n1,2,3\n",
     "b,c,d a, cm a | 3 1 2",
     {.columns = "b,c,d,a, cm,a"}},
    {&COUNTS, "a,b\n1,2\n", "!backwards", {.columns = "2-1"}},
    {&COUNTS, "a,b\n1,2\n", "!no column \"1-3\"", {.columns = "1-3"}},
    {&COUNTS, "a,a\n1,2\n", "1 2 | 1 2"},
    {&COUNTS, "a,a\n1,2\n", "!several", {.columns = "a"}},
    {&REALS, "day,x,note,\n2024-01-02,1,a,\n03.01.2024,2,7,\n4/1/2024,3,b,\n", "x | 1, 2, 3"},
    {&REALS, "x,y\n1,2\n3,oops\n", "!line 3|column y|oops"},
    {&REALS, "x,y\n1,-\n2,-\n3,4\n", "!line 2|column y|--na"},
    {&REALS, "x,3,\n1,2,4\n", "x 3 3_ | 1 2 4"},
    {&ANSWERS, "q\n1\n1.0\n2.0\n", "q | 1 x2, 2.0"},
    {&ANSWERS, "q|r\ny|n\ny|n\n", "!--delimiter"},
    {&REALS, "x,y\n1,2%\n3,4%\n", "!line 2|percent"},
    {&ANSWERS, "id,q,r\n1,10,b\n2,9,\n3,9,b\n4,NA,\n", "q r | 9 ?, 9 b, 10 b"},
    {&ANSWERS, "who,q\nann,y\nbo,y\n", "!who|no repeats|--exclude"},
    {&ANSWERS, "who,q\nann,y\nbo,y\n", "who q | ann y, bo y", {.columns = "1-2"}},
    {&ANSWERS, "q\na\nb\nc\nd\ne\nf\ng\ni\nj\nk\nl\nm\nn\no\np\nr\ns\nu\nv\nw\nx\nx\n",
     "!20 levels"},
    {&ANSWERS, "who,q,mail\nann,y,a\nbo,y,b\n", "!--exclude 'who,mail'"},
    {&TRIALS, "a,b\n1,4\n", "!--size", {.roles = {"a", NULL, "10"}}},
    {&TRIALS, "chr1,70,3,4\nchr1,80,2,9\n", "!1 (\"chr1\"), 2 (\"70\")|--successes"},
    {&ANSWERS, "q,freq\ny,2\nn,3\n", "!--freq"},
    {&ANSWERS, "q,m\ny,2\nn,3\nz,0\n", "q freq=m | n x3, y x2", {.roles[ROLE_FREQ] = "m"}},
    {&COUNT,
     "g,x\nb,1\na,2\n b ,1\n,3\nc,\n",
     "x | [b] 1 1 x2 | [a] 2 1 | [] 3 1 | [c] skipped 1",
     {.by = "g"}},
    {&COUNT, "g,h,x\na,bc,1\nab,c,2\n", "x | [a] [bc] 1 1 | [ab] [c] 2 1", {.by = "g,h"}},
    {&COUNT, "g,x\na,1\nb,2\na,-1\na,z\n", "x | [a] line 4, column x | [b] 2 1", {.by = "g"}},
    {&COUNT, "g,x\na,1\nb,2\nb\n", "!line 4", {.by = "g"}},
};

TEST_EACH(data_columns, LENGTH(DATA)) {
    helper_check(&DATA[_i]);
}

static const Schema COINS = {.roles = {"h", "t", [ROLE_FREQ] = "m", [ROLE_LABEL] = "coin"}};
static const Schema PLANE = {.n_columns = 2, .columns = (char *[]){"y", "x"}};
static const Schema RATES = {
    .roles[ROLE_EXPOSURE] = "t", .n_columns = 1, .columns = (char *[]){"x"}};

static const ReadCase ADOPTED[] = {
    {&TRIALS, "t,z,h\n1,7,2\n", "successes=h failures=t | 2 3", {.schema = &COINS}},
    {&TRIALS, "t,m,h\n1,7,2\n", "successes=h failures=t freq=m | 2 3 x7", {.schema = &COINS}},
    {&TRIALS, "t,z,h\n1,7,2\n", "successes=z failures=t | 7 8", {.schema = &COINS, .roles = {"z"}}},
    {&TRIALS,
     "successes,trials\n1,7\n",
     "successes=successes trials=trials | 1 7",
     {.schema = &COINS}},
    {&TRIALS, "a,b\n1,7\n2,6\n", "!\"h\"", {.schema = &COINS}},
    {&TRIALS, "x\n3\n", "successes=x size=9 | 3 9", {.schema = &(Schema){.size = 9}}},
    {&REALS, "x,z,Y\n1,2,3\n", "Y x | 3 1", {.schema = &PLANE}},
    {&REALS, "x,z\n1,2\n", "!\"y\"", {.schema = &PLANE}},
    {&REALS, "1,2\n", "1 2 | 1 2", {.schema = &PLANE}},
    {&COUNT, "x\n1\n", "!\"t\"|--exposure", {.schema = &RATES}},
};

TEST_EACH(columns_of_a_saved_model, LENGTH(ADOPTED)) {
    helper_check(&ADOPTED[_i]);
}
