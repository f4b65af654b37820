/* Files of many chunks. */
#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/random.h"
#include "read/helper.h"

#pragma GCC diagnostic ignored "-Wmissing-field-initializers"

static const int THREADS[] = {1, 2, 5};

static Loaded load(Span text, ReadOptions options, int threads, const InputShape *shape) {
    Loaded loaded;
    Error error;
    options.threads = threads;
    ck_assert_msg(helper_load(text, &options, shape, &loaded, &error), "%s", error.message);
    return loaded;
}

static void add_line(Buffer *text, char *line) {
    buffer_add_text(text, line);
    free(line);
}

enum { SIDE = 300, GROUPS = 3, TALLIED_ROWS = 300000 };

/* Counts are on and off the grid, with and without groups, and summed in the tally or the sort. */
TEST_EACH(tallies_equal_plain_sums_in_file_order, 4 * LENGTH(THREADS)) {
    bool grouped = _i & 1;
    bool weighted = _i & 2;
    double(*want)[SIDE][SIDE] = memory_zeroed(GROUPS, sizeof *want);
    Random *random = random_new();
    random_seed(random, 5, 0);
    Buffer text = {0};
    buffer_add_text(&text, "g,successes,trials,m\n");
    for (int row = 0; row < TALLIED_ROWS; row++) {
        int group = grouped && row > TALLIED_ROWS / 2 ? row % GROUPS : 0;
        int trials = 1 + (int)(random_uniform(random) * (row % 5000 ? 250 : SIDE - 1));
        int successes = (int)(random_uniform(random) * trials);
        double freq = weighted ? random_uniform(random) : 1;
        want[group][successes][trials] += freq;
        add_line(&text, memory_format("%c,%d,%d,%.17g\n", 'z' - group, successes, trials, freq));
    }
    ReadOptions options = {.by = grouped ? "g" : NULL, .roles[ROLE_FREQ] = weighted ? "m" : NULL};
    Loaded loaded = load(buffer_span(&text), options, THREADS[_i / 4], &TRIALS);
    ck_assert_uint_eq(loaded.groups.keys.count, grouped ? GROUPS : 1);
    for (size_t g = 0; g < loaded.groups.keys.count; g++) {
        const Dataset *data = &loaded.group[g].data;
        size_t group = grouped ? (size_t)('z' - *groups_text(&loaded.groups, g, 0)) : 0;
        size_t row = 0;
        for (size_t cell = 0; cell < SIDE * SIDE; cell++) {
            const double pair[2] = {(double)(size_t)(cell / SIDE), (double)(cell % SIDE)};
            double freq = want[group][cell / SIDE][cell % SIDE];
            if (freq > 0 && (row == data->rows || dataset_row(data, row)[0] != pair[0] ||
                             dataset_row(data, row)[1] != pair[1] || data->freq[row++] != freq))
                ck_abort_msg("group %zu is wrong at %g of %g", g, pair[0], pair[1]);
        }
        ck_assert_uint_eq(row, data->rows);
    }
    load_free(&loaded);
    buffer_free(&text);
    random_free(random);
    free(want);
}

TEST(levels_labels_and_groups_do_not_depend_on_the_threads) {
    Random *random = random_new();
    random_seed(random, 6, 0);
    Buffer text = {0};
    for (int row = 0; row < 20000; row++) {
        add_line(&text, memory_format("gene number %d,%d", row * 7 % (1 + row / 9), row / 3000));
        for (int item = 0; item < 40; item++) /* more than fit one word of a sort key */
            add_line(&text, memory_format(",%d", (int)(random_uniform(random) * (2 + row / 4e3))));
        buffer_add_byte(&text, '\n');
    }
    char *first = NULL;
    for (size_t i = 0; i < LENGTH(THREADS); i++) {
        ReadOptions options = {.by = "1", .roles[ROLE_LABEL] = "2"};
        Loaded loaded = load(buffer_span(&text), options, THREADS[i], &ANSWERS);
        first = first ? first : memory_string(helper_show_loaded(&loaded));
        ck_assert(strcmp(helper_show_loaded(&loaded), first) == 0);
        ASSERT_NEAR(dataset_total(&loaded.all), 20000, 0);
        load_free(&loaded);
    }
    free(first);
    buffer_free(&text);
    random_free(random);
}

static const struct {
    const char *opening, *row, *between, *closing;
} FORMS[] = {
    {"note,x\n", "\"a\n1,1\n\"\"\",%d.5", "\r\n", ""},
    {"", "  %d.5 ", "\r", "\r"},
    {"[", "{\"note\":\"],[\\\"\\\\\",\"x\":%d.5}", ",", "]"},
    {"{\"rows\": [\n", "[%d.5]", ",\n", "], \"n\": 1}"},
    {"", "{\"x\": \"%d.5\"}", "\n", "\n"},
    {"{\"x\": [", "%d.5", ", ", "]}"},
};

enum { FORM_ROWS = 90000 };

TEST_EACH(real_numbers_keep_their_order_in_every_form, LENGTH(FORMS)) {
    Buffer text = {0};
    buffer_add_text(&text, FORMS[_i].opening);
    for (int row = 0; row < FORM_ROWS; row++) {
        buffer_add_text(&text, row ? FORMS[_i].between : "");
        add_line(&text, memory_format(FORMS[_i].row, FORM_ROWS - row));
    }
    buffer_add_text(&text, FORMS[_i].closing);
    Loaded loaded = load(buffer_span(&text), (ReadOptions){0}, 3, &REALS);
    ck_assert_uint_eq(loaded.all.rows, FORM_ROWS);
    ck_assert_ptr_null(loaded.all.freq);
    for (int row = 0; row < FORM_ROWS; row++)
        ASSERT_NEAR(loaded.all.values[row], FORM_ROWS - row + 0.5, 0);
    load_free(&loaded);
    buffer_free(&text);
}

enum { FILLER_ROWS = 100000 };

/* The filler comes FILLER_ROWS times before the event, and as often after it. */
static const struct {
    const InputShape *shape;
    const char *opening, *filler, *event, *closing, *outcome;
    ReadOptions options;
} LATE[] = {
    {&COUNT, "x\r\n", "1\r\n\r\n", "-1\r\n", "z\r\n", "!line 200002|-1"},
    {&COUNT, "n,x\n", "\"a\nb\",1\n", "c\n", "d,z\n", "!line 200002|short"},
    {&COUNT, "n,x\n", "abc,1\n", "\"a,1\n", "", "!line 100002|quote"},
    {&COUNT, "n,x\n", "abc,1\n", "", "Total,9\n", "!line 200002|total"},
    {&COUNT, "[", "111,", "\"z\",", "1]", "!record 100001|\"z\""},
    {&COUNT, "[", "111,", "", "1", "!truncated"},
    {&COUNT,
     "",
     "a comment\n",
     "x\n1\n",
     "",
     "!line 100003",
     {.skip = FILLER_ROWS, .columns = "x"}},
    {&COUNT, "", "# a comment\n", "", "x\n1\n", "x | 1 1"},
    {&COUNT,
     "g,x\n",
     "abc,1\n",
     "b,z\nb,-1\n",
     "b,y\n",
     "x | [abc] 1 1 x200000 | [b] line 100002, column x",
     {.by = "g"}},
    {&TRIALS, "", "3,70\n", "4,70\n", "", "successes=1 trials=2 | 3 70 x200000, 4 70"},
    {&TRIALS,
     "\xef\xbb\xbf"
     "a,b\n",
     "3,70\n", "4,69\n", "", "successes=a failures=b | 3 73 x200000, 4 73"},
    {&TRIALS, "4,69\n", "3,70\n", "", "5,70\n", "!--trials"},
    {&REALS, "x,y\n", "1.5,\n", "1,2\n", "", "!line 100002|column y|--exclude"},
    {&REALS, "", "{\"x\":1}\n", "{\"x\":1,\"y\":2}\n", "", "!line 100001|--columns"},
    {&REALS,
     "",
     "{\"x\":1}\n",
     "{\"x\":1,\"y\":2}\n",
     "",
     "x y | 1 2 skipped 200000",
     {.columns = "x,y"}},
    {&ANSWERS, "q,r\n", "yes,\n", "yes,no\n", "", "q r | yes ? x200000, yes no"},
    {&ANSWERS, "", "{\"q\":1}\n", "{\"r\":2}\n", "", "q r | ? 2, 1 ? x200000"},
    {&COUNT, "x;y\n", "1;abc\n", "3.000;a\n", "", "!line 100002|3.000"},
};

TEST_EACH(what_comes_late_is_treated_alike_on_any_threads, LENGTH(LATE)) {
    Buffer text = {0};
    buffer_add_text(&text, LATE[_i].opening);
    for (int row = 0; row < 2 * FILLER_ROWS; row++) {
        buffer_add_text(&text, row == FILLER_ROWS ? LATE[_i].event : "");
        buffer_add_text(&text, LATE[_i].filler);
    }
    buffer_add_text(&text, LATE[_i].closing);
    for (size_t i = 0; i < LENGTH(THREADS); i++) {
        ReadCase test = {LATE[_i].shape, buffer_string(&text), LATE[_i].outcome, LATE[_i].options};
        test.options.threads = THREADS[i];
        helper_check(&test);
    }
    buffer_free(&text);
}

static const struct {
    const InputShape *shape;
    const char *opening, *item; /* the item is a format for its number */
    int count;
    const char *words;
    ReadOptions options;
} LIMITS[] = {
    {&COUNT, "x\n1\n\"", "%999d\n", 20000, "line 3|16 MiB|quote"},
    {&COUNT, "", "%0999d", 40000, "16 MiB"},
    {&COUNT, "[1,\"", "%999d", 20000, "16 MiB"},
    {&REALS, "", "%d,", 100001, "100000 columns"},
    {&REALS, "", "{\"%d\":1}\n", 100001, "100000 columns", {.columns = "z"}},
    {&COUNT, "", "[%d,", 102, "JSON|100 levels"},
    {&ANSWERS, "q\n", "%d\n", 10001, "10000 levels", {.columns = "q"}},
    {&COUNT, "x,c\n", "1,%d\n", 1001, "1000 components", {.roles[ROLE_LABEL] = "c"}},
};

TEST_EACH(limits_are_refused_by_name, LENGTH(LIMITS)) {
    Buffer text = {0};
    buffer_add_text(&text, LIMITS[_i].opening);
    for (int i = 0; i < LIMITS[_i].count; i++)
        add_line(&text, memory_format(LIMITS[_i].item, i));
    helper_check_words(helper_show(buffer_span(&text), &LIMITS[_i].options, LIMITS[_i].shape),
                       LIMITS[_i].words);
    buffer_free(&text);
}
