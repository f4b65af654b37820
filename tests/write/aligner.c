#include "write/aligner.h"

#include "support/command.h"

TEST(the_first_lines_set_the_widths) {
    Aligner aligner = aligner_new(2, true, false);
    Buffer out = {0};
    aligner_add(&aligner, &out, span_of("id n\nab 1\n"));
    aligner_add(&aligner, &out, span_of("abcd 200\n"));
    aligner_finish(&aligner, &out);
    ck_assert_str_eq(buffer_string(&out), "id      n\nab      1\nabcd  200\n");
    buffer_free(&out);
}

TEST(a_long_table_is_not_held) {
    Aligner aligner = aligner_new(2, false, false);
    Buffer out = {0};
    aligner_add(&aligner, &out, span_of("a n\n"));
    for (int i = 0; i < 2000; i++)
        aligner_add(&aligner, &out, span_of("x 1\n"));
    ck_assert_uint_eq(out.length, 2000 * strlen("x  1\n"));
    aligner_add(&aligner, &out, span_of("wide 2\nx 3\n"));
    aligner_finish(&aligner, &out);
    ASSERT_CONTAINS(buffer_string(&out), "x  1\nwide  2\nx     3\n");
    buffer_free(&out);
}
