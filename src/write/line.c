#include "write/line.h"

#include "base/utf8.h"

enum { WIDEST_COLUMN = 100 };

void line_measure(Alignment *columns, const Span *cells, size_t count) {
    for (size_t i = 0; i < count; i++) {
        size_t width = utf8_count(cells[i]);
        if (width > columns[i].width && width <= WIDEST_COLUMN)
            columns[i].width = width;
    }
}

static void add_aligned(Buffer *out, const Span *cells, const Alignment *columns, size_t count) {
    size_t owed = 0; /* spaces wait for a cell to follow them, so that no line ends in one */
    for (size_t i = 0; i < count; i++) {
        size_t width = utf8_count(cells[i]);
        size_t padding = columns[i].width > width ? columns[i].width - width : 0;
        buffer_repeat(out, ' ', owed + (columns[i].right ? padding : 0));
        buffer_add(out, cells[i]);
        owed = LINE_GAP + (columns[i].right ? 0 : padding);
    }
}

static void add_separated(Buffer *out, const Span *cells, size_t count, char separator) {
    for (size_t i = 0; i < count; i++) {
        if (i > 0)
            buffer_add_byte(out, separator);
        buffer_add(out, cells[i]);
    }
}

void line_write(Buffer *out, Format format, const Span *cells, const Alignment *columns,
                size_t count, bool bold) {
    buffer_add_text(out, bold ? "\033[1m" : "");
    if (format == FORMAT_TEXT)
        add_aligned(out, cells, columns, count);
    else
        add_separated(out, cells, count, cell_separator(format));
    buffer_add_text(out, bold ? "\033[0m\n" : "\n");
}
