/* The splitter beside libcsv, on random tables in the form of RFC 4180. */
#include "read/table/csv.h"

#include <csv.h>

#include "base/memory.h"
#include "base/random.h"
#include "base/text.h"
#include "support/suite.h"

static CsvSyntax syntax_of(char delimiter) {
    return (CsvSyntax){.delimiter = delimiter, .quotes = QUOTES_YES};
}

static size_t below(Random *random, size_t limit) {
    return (size_t)(random_uniform(random) * (double)limit);
}

static void add_cell(Buffer *text, Random *random, char delimiter, bool first) {
    const char *const INSIDE[] = {"a",  "7",    " ",  "\"\"",
                                  "\n", "\r\n", "\r", (char[]){delimiter, 0}};
    bool quoted = below(random, 3) == 0;
    size_t kinds = quoted && below(random, 2) ? LENGTH(INSIDE) : 3;
    buffer_add_text(text, quoted ? "\"" : "");
    buffer_add_text(text, first ? "x" : ""); /* so that no row is blank */
    for (size_t count = below(random, 6); count > 0; count--)
        buffer_add_text(text, INSIDE[below(random, kinds)]);
    buffer_add_text(text, quoted ? "\"" : below(random, 9) ? "" : "5\"");
}

static void note_cell(void *cell, size_t length, void *cells) {
    buffer_add(cells, (Span){cell ? cell : "", length});
    buffer_add_byte(cells, '|');
}

static void note_row(int end, void *cells) {
    (void)end;
    buffer_add_byte(cells, '/');
}

static int is_no_space(unsigned char byte) {
    (void)byte;
    return 0;
}

static void split_with_libcsv(Span text, char delimiter, Buffer *cells) {
    struct csv_parser parser;
    ck_assert_int_eq(csv_init(&parser, 0), 0);
    csv_set_delim(&parser, (unsigned char)delimiter);
    csv_set_space_func(&parser, is_no_space);
    ck_assert_uint_eq(csv_parse(&parser, text.text, text.length, note_cell, note_row, cells),
                      text.length);
    csv_free(&parser);
}

static size_t split_chunk(Span chunk, char delimiter, size_t width, Buffer *cells) {
    Records records = records_new(width);
    records.chunk = chunk;
    records.at = chunk.text;
    padded_room(&records.decoded, chunk.length);
    csv_start(&records, syntax_of(delimiter));
    for (; records.at < span_end(chunk); records.rows = 0) {
        csv_split(&records, syntax_of(delimiter));
        ck_assert_msg(!records.fault.at, "%s", records.fault.error.message);
        for (size_t i = 0; i < records.rows * width; i++) {
            note_cell((void *)records.cells[i].text, records.cells[i].length, cells);
            if (i % width == width - 1)
                note_row(0, cells);
        }
    }
    size_t lines = records.lines;
    records_free(&records);
    return lines;
}

TEST_EACH(cells_agree_wherever_the_text_is_cut, 60) {
    const char *const LINE_ENDS[] = {"\n", "\r\n", "\r", "\n\n"};
    Random *random = random_new();
    random_seed(random, 4, (uint64_t)_i);
    char delimiter = ",;\t"[_i % 3];
    size_t width = 1 + below(random, 12);
    Buffer text = {0};
    for (size_t i = 0; i < 700 * width; i++) {
        add_cell(&text, random, delimiter, i % width == 0);
        buffer_add_text(&text, (i + 1) % width ? (char[]){delimiter, 0} : LINE_ENDS[_i % 4]);
    }
    padded_set_length(&text, text.length);

    Buffer want = {0};
    Buffer got = {0};
    size_t lines = 0;
    split_with_libcsv(buffer_span(&text), delimiter, &want);
    for (size_t start = 0; start < text.length;) {
        Span chunk = padded_from(&text, start);
        size_t size = below(random, _i % 5 ? 300 : 30000);
        if (size < chunk.length)
            chunk.length = csv_whole_records((Span){chunk.text, size}, syntax_of(delimiter));
        lines += split_chunk(chunk, delimiter, width, &got);
        start += chunk.length;
    }
    ck_assert(span_equal(buffer_span(&got), buffer_span(&want)));
    ck_assert_uint_eq(lines, text_count_lines(buffer_span(&text)));
    buffer_free(&text);
    buffer_free(&want);
    buffer_free(&got);
    random_free(random);
}
