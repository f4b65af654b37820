#include "write/aligner.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/text.h"

enum { HELD_LINES = 1000, HELD_BYTES = 1 << 20 };

Aligner aligner_new(size_t n_columns, bool header, bool bold) {
    Aligner aligner = {.header = header,
                       .bold = bold,
                       .n_columns = n_columns,
                       .columns = NEW(Alignment, n_columns),
                       .cells = NEW(Span, n_columns)};
    for (size_t i = 0; i < n_columns; i++)
        aligner.columns[i].right = true;
    return aligner;
}

/* Takes a line off `lines`, and splits it into aligner->cells. */
static Span take_line(Aligner *aligner, Span *lines) {
    const char *start = lines->text;
    for (size_t i = 0; i < aligner->n_columns; i++) {
        const char *end =
            memchr(lines->text, i + 1 < aligner->n_columns ? ' ' : '\n', lines->length);
        aligner->cells[i] = span_between(lines->text, end);
        *lines = span_between(end + 1, span_end(*lines));
    }
    line_measure(aligner->columns, aligner->cells, aligner->n_columns);
    return span_between(start, lines->text);
}

static void write_line(const Aligner *aligner, Buffer *out, bool is_header) {
    if (!is_header || aligner->header)
        line_write(out, FORMAT_TEXT, aligner->cells, aligner->columns, aligner->n_columns,
                   is_header && aligner->bold);
}

static void release(Aligner *aligner, Buffer *out) {
    for (Span lines = buffer_span(&aligner->held); lines.length > 0;) {
        Span line = take_line(aligner, &lines);
        write_line(aligner, out, line.text == aligner->held.bytes);
    }
    buffer_free(&aligner->held);
    aligner->released = true;
}

/* A column with a word in it is set to the left. */
static void notice_words(Aligner *aligner) {
    for (size_t i = 0; i < aligner->n_columns; i++) {
        char first = aligner->cells[i].text[0];
        aligner->columns[i].right &= text_is_digit(first) || first == '-';
    }
}

void aligner_add(Aligner *aligner, Buffer *out, Span lines) {
    while (lines.length > 0) {
        Span line = take_line(aligner, &lines);
        if (aligner->released) {
            write_line(aligner, out, false);
            continue;
        }
        buffer_add(&aligner->held, line);
        if (aligner->n_held++ > 0)
            notice_words(aligner);
        if (aligner->n_held == HELD_LINES || aligner->held.length > HELD_BYTES)
            release(aligner, out);
    }
}

void aligner_finish(Aligner *aligner, Buffer *out) {
    release(aligner, out);
    free(aligner->columns);
    free(aligner->cells);
    *aligner = (Aligner){0};
}
