#include "write/text/grid.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/utf8.h"
#include "write/cell.h"

enum { LONGEST_WORDS = 50, TITLES = 'T' };

typedef struct {
    Align align;
    size_t gap;
    Span text;
    size_t width, whole; /* in characters: all of it, and what stands before the point */
} GridCell;

typedef struct {
    size_t gap, width;
    size_t whole, fraction; /* the most on each side of the point */
} GridColumn;

static void add_cell(TextGrid *grid, Align align, int gap, Span text) {
    buffer_add_byte(&grid->cells, (char)('0' + align));
    buffer_add_byte(&grid->cells, (char)('0' + gap));
    buffer_add(&grid->cells, text);
    buffer_add_byte(&grid->cells, '\t');
}

void grid_cell(TextGrid *grid, Align align, int gap, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = memory_vformat(format, arguments);
    va_end(arguments);
    add_cell(grid, align, gap, span_of(text));
    free(text);
}

void grid_shorten(Buffer *out, const char *text, size_t width) {
    Buffer escaped = {0};
    cell_escape(&escaped, span_of(text));
    Span rest = buffer_span(&escaped);
    size_t count = utf8_count(rest);
    for (size_t i = 0; i < count; i++) {
        const char *start = rest.text;
        utf8_take(&rest);
        if (count <= width || i < width / 2 - 3 || i >= count - width / 2)
            buffer_add(out, span_between(start, rest.text));
        else if (i < width / 2)
            buffer_add_byte(out, '.');
    }
    buffer_free(&escaped);
}

void grid_words(TextGrid *grid, Align align, int gap, const char *text) {
    Buffer shown = {0};
    grid_shorten(&shown, text, LONGEST_WORDS);
    add_cell(grid, align, gap, buffer_span(&shown));
    buffer_free(&shown);
}

void grid_open_titles(TextGrid *grid) {
    buffer_add_byte(&grid->cells, TITLES);
}

void grid_end_row(TextGrid *grid) {
    buffer_add_byte(&grid->cells, '\n');
}

/* Takes what stands before the next `end` off `text`, and that too. */
static Span take_until(Span *text, char end) {
    Span taken = span_between(text->text, memchr(text->text, end, text->length));
    *text = span_between(span_end(taken) + 1, span_end(*text));
    return taken;
}

static GridCell take_cell(Span *row) {
    Span code = take_until(row, '\t');
    const char *at = code.text + (code.text[0] == TITLES);
    Span text = span_between(at + 2, span_end(code));
    return (GridCell){(Align)(at[0] - '0'), (size_t)(at[1] - '0'), text, utf8_count(text),
                      strspn(text.text, "(<+-0123456789inf")};
}

static size_t larger(size_t a, size_t b) {
    return a > b ? a : b;
}

static void widen(GridColumn *column, GridCell cell) {
    if (cell.align == ALIGN_SPILL)
        return;
    if (cell.align == ALIGN_POINT) {
        column->whole = larger(column->whole, cell.whole);
        column->fraction = larger(column->fraction, cell.width - cell.whole);
    }
    column->width = larger(larger(column->width, cell.width), column->whole + column->fraction);
    column->gap = larger(column->gap, cell.width > 0 ? cell.gap : 0);
}

static GridColumn *measure(const TextGrid *grid, size_t *count) {
    GridColumn *columns = NULL;
    *count = 0;
    for (Span rest = buffer_span(&grid->cells); rest.length > 0;) {
        Span row = take_until(&rest, '\n');
        for (size_t i = 0; row.length > 0; i++) {
            if (i == *count) {
                columns = memory_resize(columns, ++*count, sizeof *columns);
                columns[i] = (GridColumn){0};
            }
            widen(&columns[i], take_cell(&row));
        }
    }
    return columns;
}

size_t grid_width(const TextGrid *grid) {
    size_t count = 0;
    size_t width = 0;
    GridColumn *columns = measure(grid, &count);
    for (size_t i = 0; i < count; i++)
        width += (width > 0 ? columns[i].gap : 0) + columns[i].width;
    free(columns);
    return width;
}

static void print_row(Buffer *out, Span row, const GridColumn *column) {
    for (size_t start = 0, written = 0; row.length > 0; start += column++->width) {
        GridCell cell = take_cell(&row);
        start += start > 0 ? column->gap : 0;
        if (cell.width == 0)
            continue;
        size_t at = start;
        if (cell.align == ALIGN_RIGHT)
            at += column->width - cell.width;
        if (cell.align == ALIGN_POINT)
            at += column->width - column->fraction - cell.whole;
        at = larger(at, written + (written > 0));
        buffer_repeat(out, ' ', at - written);
        buffer_add(out, cell.text);
        written = at + cell.width;
    }
}

void grid_print(Buffer *out, TextGrid *grid, bool bold) {
    size_t count = 0;
    GridColumn *columns = measure(grid, &count);
    Span titles = span_of("");
    for (Span rest = buffer_span(&grid->cells); columns && rest.length > 0;) {
        Span row = take_until(&rest, '\n');
        bool is_titles = row.text[0] == TITLES;
        if (is_titles && span_equal(row, titles))
            continue;
        titles = is_titles ? row : titles;
        buffer_add_text(out, is_titles && bold ? "\033[1m" : "");
        print_row(out, row, columns);
        buffer_add_text(out, is_titles && bold ? "\033[0m\n" : "\n");
    }
    free(columns);
    grid_free(grid);
}

void grid_free(TextGrid *grid) {
    buffer_free(&grid->cells);
    *grid = (TextGrid){0};
}
