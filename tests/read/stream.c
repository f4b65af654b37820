#include "read/stream.h"

#include <stdlib.h>

#include "base/memory.h"
#include "read/helper.h"

/* Writes each row as "cell/cell=state values @group;". */
typedef struct {
    Buffer held[STREAM_MAX_THREADS];
    Buffer out;
    size_t claimed; /* added to the size that format() reports */
    StreamReport report;
    Error error;
} Copy;

static void copy_names(Copy *copy, const Stream *stream) {
    size_t count = 0;
    const char *const *names = stream_names(stream, &count);
    for (size_t column = 0; column < count; column++)
        buffer_add_item(&copy->out, "/", names[column]);
    buffer_add_byte(&copy->out, ';');
}

static void add_number(Buffer *buffer, const char *before, double number) {
    char *text = memory_format("%s%g", before, number);
    buffer_add_text(buffer, text);
    free(text);
}

static size_t format(void *context, int thread, const StreamRows *rows) {
    Copy *copy = context;
    Buffer *held = &copy->held[thread];
    for (size_t row = 0; row < rows->data.rows; row++) {
        for (size_t column = 0; column < rows->n_cells; column++) {
            buffer_add(held, rows->cells[row * rows->n_cells + column]);
            buffer_add_byte(held, column + 1 < rows->n_cells ? '/' : '=');
        }
        buffer_add_byte(held, "UEOSNB"[rows->state[row]]);
        for (size_t i = 0; i < rows->data.width && rows->state[row] == ROW_USABLE; i++)
            add_number(held, " ", dataset_row(&rows->data, row)[i]);
        if (rows->group)
            add_number(held, " @",
                       rows->group[row] == NAMES_ABSENT ? -1 : (double)rows->group[row]);
        buffer_add_byte(held, ';');
    }
    return held->length + copy->claimed;
}

static bool deliver(void *context, int thread, Error *error) {
    (void)error;
    Copy *copy = context;
    buffer_add(&copy->out, buffer_span(&copy->held[thread]));
    copy->held[thread].length = 0;
    return true;
}

static Copy copy;

static const char *stream(const char *text, ReadOptions options, const InputShape *shape) {
    command_write("in", text);
    Source *source = source_open(command_path("in"), &copy.error);
    StreamSink sink = {&copy, format, deliver, false, false};
    copy.out.length = 0;
    RowShape row = {1, {{*shape, NULL}}};
    Stream *opened = stream_open(source, &options, &row, &copy.error);
    if (opened)
        copy_names(&copy, opened);
    bool done = opened && stream_run(opened, &sink, &copy.report, &copy.error);
    stream_close(opened);
    source_close(source);
    return done ? buffer_string(&copy.out) : copy.error.message;
}

static const Schema NOTHING = {0};

TEST(rows_keep_their_cells_and_tell_their_state) {
    ck_assert_str_eq(stream("n,heads,tails\n\"x, \"\"y\"\"\",5,5\nb,,1\n\nc,0,0\n",
                            (ReadOptions){.schema = &NOTHING}, &TRIALS),
                     "n/heads/tails;x, \"y\"/5/5=U 5 10;b//1=S;c/0/0=E;");
    ck_assert_str_eq(stream("[{\"x\":1.0,\"n\":\"\\t\"},{\"n\":[1, 2],\"x\":null}]",
                            (ReadOptions){.schema = &(Schema){.size = 4}}, &TRIALS),
                     "x/n;1.0/\t=U 1 4;/[1, 2]=S;");
}

TEST(two_unnamed_columns_are_settled_before_any_row) {
    ck_assert_str_eq(stream("1,4\n2,4\n", (ReadOptions){.schema = &NOTHING}, &TRIALS),
                     "1/2;1/4=U 1 4;2/4=U 2 4;");
    ASSERT_CONTAINS(stream("1,4\n2,9\n", (ReadOptions){.schema = &NOTHING}, &TRIALS), "--trials");
    ASSERT_CONTAINS(stream("1,4\n2,4\n2,9\n", (ReadOptions){.schema = &NOTHING}, &TRIALS),
                    "line 3");
}

TEST(levels_and_groups_are_the_models) {
    Loaded model;
    ReadOptions options = {.by = "g", .columns = "q,r"};
    ck_assert(
        helper_load(span_of("g,q,r\na,y,1\nb,n,2\n"), &options, &ANSWERS, &model, &copy.error));
    options = (ReadOptions){.schema = &model.schema, .groups = &model.groups};
    ck_assert_str_eq(stream("r,q,g\n1.0,y,b\n,n,z\n3,y,a\n", options, &ANSWERS),
                     "r/q/g;1.0/y/b=U 1 0 @1;/n/z=U 0 -1 @-1;3/y/a=N @0;");
    helper_check_words(copy.report.first[ROW_UNSEEN].message, "line 4|column r|\"3\"");
    options.columns = "1,2";
    ck_assert_str_eq(stream("r,q,g\n1,y,b\n", options, &ANSWERS), "r/q/g;1/y/b=U 1 0 @1;");
    options.columns = "1";
    ASSERT_CONTAINS(stream("r,q,g\n1,y,b\n", options, &ANSWERS), "has 2 columns");
    load_free(&model);
}

TEST(a_bad_cell_ends_the_stream_unless_there_are_groups) {
    Groups groups = {.n_columns = 1, .columns = (char *[]){"g"}};
    const char *text = "g,heads,tails\na,1,x\na,1,1\n";
    ASSERT_CONTAINS(stream(text, (ReadOptions){.schema = &NOTHING}, &TRIALS), "line 2");
    ck_assert_str_eq(stream(text, (ReadOptions){.schema = &NOTHING, .groups = &groups}, &TRIALS),
                     "g/heads/tails;a/1/x=B @-1;a/1/1=U 1 2 @-1;");
    ASSERT_CONTAINS(copy.report.first[ROW_BAD].message, "line 2");
}

/* The second case delivers early, as if each batch had filled its buffer. */
TEST_EACH(output_keeps_the_input_order_and_late_keys, 2) {
    enum { ROWS = 60000 };
    Buffer text = {0};
    Buffer want = {0};
    buffer_add_text(&want, "heads/late;");
    for (int row = 0; row < ROWS; row++) {
        add_number(&text, "{\"heads\":", row);
        buffer_add_text(&text, row == ROWS - 1 ? ",\"late\":\"z\"}" : "}\n");
        add_number(&want, "", row);
        add_number(&want, row == ROWS - 1 ? "/z=U " : "/=U ", row);
        buffer_add_text(&want, " 60000;");
    }
    copy.claimed = _i ? SIZE_MAX / 2 : 0;
    ReadOptions options = {.schema = &NOTHING, .size = ROWS, .threads = 4};
    ck_assert(strcmp(stream(buffer_string(&text), options, &TRIALS), buffer_string(&want)) == 0);
    ck_assert_uint_eq(copy.report.rows[ROW_USABLE], ROWS);
    buffer_free(&text);
    buffer_free(&want);
}
