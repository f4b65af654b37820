#include "write/layout.h"

#include <stdlib.h>

#include "base/memory.h"
#include "write/line.h"

enum { FLUSH_BYTES = 1 << 16 };

/* A table with its columns from left to right. */
typedef struct {
    const Table *table;
    const Layout *layout;
    FILE *out;
    Buffer pending;
    size_t count;
    size_t *position; /* of each of the table's columns */
    Buffer title_text;
    Span *titles;
    Span *cells; /* of the row last read */
    Alignment *columns;
    bool *opens_band;
} Grid;

/* Points spans[i] at the table's titles, as its format writes them, in `text`. */
static void write_titles(const Table *table, const size_t *position, Buffer *text, Span *spans) {
    for (size_t column = 0; column < table->names.count; column++) {
        cell_text(text, table->format, span_of(table_title(table, column)));
        buffer_add_byte(text, '\0');
    }
    const char *title = text->bytes;
    for (size_t column = 0; column < table->names.count; column++, title += strlen(title) + 1)
        spans[position ? position[column] : column] = span_of(title);
}

static Grid grid_new(FILE *out, const Table *table, const Layout *layout) {
    size_t count = table->names.count;
    Grid grid = {.table = table,
                 .layout = layout,
                 .out = out,
                 .count = count,
                 .position = NEW(size_t, count),
                 .titles = NEW(Span, count),
                 .cells = NEW(Span, count),
                 .columns = NEW(Alignment, count),
                 .opens_band = NEW(bool, count)};
    uint32_t column = table->first;
    for (size_t i = 0; i < count; i++, column = table->columns[column].next) {
        grid.position[column] = i;
        grid.columns[i].right = table->columns[column].numeric;
        grid.opens_band[i] = table->columns[column].opens_band;
    }
    write_titles(table, grid.position, &grid.title_text, grid.titles);
    return grid;
}

static void grid_free(Grid *grid) {
    buffer_free(&grid->pending);
    buffer_free(&grid->title_text);
    free(grid->position);
    free(grid->titles);
    free(grid->cells);
    free(grid->columns);
    free(grid->opens_band);
}

static void read_row(const Grid *grid, TableCursor *cursor, Span *cells) {
    for (size_t i = 0; i < grid->count; i++)
        cells[i] = span_of(grid->table->format == FORMAT_TEXT ? "-" : "");
    Span cell;
    for (uint32_t column; (column = table_next(grid->table, cursor, &cell)) != TABLE_END;)
        cells[grid->position[column]] = cell;
}

static void flush(Grid *grid) {
    fwrite(buffer_span(&grid->pending).text, 1, grid->pending.length, grid->out);
    grid->pending.length = 0;
}

static void print_line(Grid *grid, const Span *cells, const Alignment *columns, size_t count,
                       bool is_header) {
    if (is_header && !grid->layout->header)
        return;
    line_write(&grid->pending, grid->table->format, cells, columns, count,
               is_header && grid->layout->bold);
    if (grid->pending.length >= FLUSH_BYTES)
        flush(grid);
}

static size_t total_width(const Alignment *columns, size_t count) {
    size_t width = 0;
    for (size_t i = 0; i < count; i++)
        width += columns[i].width + (i > 0 ? LINE_GAP : 0);
    return width;
}

static void print_whole(Grid *grid) {
    print_line(grid, grid->titles, grid->columns, grid->count, true);
    TableCursor cursor = {0};
    for (size_t row = 0; row < grid->table->n_rows && !ferror(grid->out); row++) {
        read_row(grid, &cursor, grid->cells);
        print_line(grid, grid->cells, grid->columns, grid->count, false);
    }
}

/* The titles and then every row: [1 + n_rows][count]. */
static Span *read_lines(const Grid *grid) {
    Span *lines = NEW(Span, (1 + grid->table->n_rows) * grid->count);
    memcpy(lines, grid->titles, grid->count * sizeof *lines);
    TableCursor cursor = {0};
    for (size_t row = 1; row <= grid->table->n_rows; row++)
        read_row(grid, &cursor, lines + row * grid->count);
    return lines;
}

/* Prints the key columns, then those from `start` up to `stop`. They are moved down to the keys,
 * over what earlier bands have printed. */
static void print_band(Grid *grid, Span *lines, size_t start, size_t stop) {
    size_t n_keys = grid->layout->n_keys;
    size_t moved = stop - start;
    memmove(grid->columns + n_keys, grid->columns + start, moved * sizeof(Alignment));
    for (size_t row = 0; row <= grid->table->n_rows && !ferror(grid->out); row++) {
        Span *line = lines + row * grid->count;
        memmove(line + n_keys, line + start, moved * sizeof *line);
        print_line(grid, line, grid->columns, n_keys + moved, row == 0);
    }
}

static void print_folded(Grid *grid) {
    size_t n_keys = grid->layout->n_keys;
    Span *lines = read_lines(grid);
    for (size_t start = n_keys, stop = start; start < grid->count; start = stop) {
        size_t room = LAYOUT_WIDTH - total_width(grid->columns, n_keys) - (n_keys ? LINE_GAP : 0);
        do
            stop++;
        while (stop < grid->count && !grid->opens_band[stop] &&
               total_width(grid->columns + start, stop + 1 - start) <= room);
        buffer_repeat(&grid->pending, '\n', start > n_keys);
        print_band(grid, lines, start, stop);
    }
    free(lines);
}

/* Returns false, having printed nothing, if the table would be no narrower on its side. */
static bool print_turned(Grid *grid) {
    size_t across = 1 + grid->table->n_rows;
    Span *cells = NEW(Span, grid->count * across);
    Alignment *columns = NEW(Alignment, across);
    TableCursor cursor = {0};
    for (size_t row = 0; row < across; row++) {
        if (row > 0)
            read_row(grid, &cursor, grid->cells);
        columns[row].right = row > 0;
        for (size_t i = 0; i < grid->count; i++)
            cells[i * across + row] = row > 0 ? grid->cells[i] : grid->titles[i];
    }
    for (size_t i = 0; i < grid->count; i++)
        line_measure(columns, cells + i * across, across);
    bool narrower = total_width(columns, across) < total_width(grid->columns, grid->count);
    for (size_t i = 0; narrower && i < grid->count; i++)
        print_line(grid, cells + i * across, columns, across, i == 0);
    free(cells);
    free(columns);
    return narrower;
}

static WideRule measure(Grid *grid) {
    TableCursor cursor = {0};
    line_measure(grid->columns, grid->titles, grid->count);
    for (size_t row = 0; row < grid->table->n_rows; row++) {
        read_row(grid, &cursor, grid->cells);
        line_measure(grid->columns, grid->cells, grid->count);
    }
    /* Without a header, only its place tells what a cell is, so that must not vary. */
    bool wide = total_width(grid->columns, grid->count) > LAYOUT_WIDTH;
    return wide && grid->layout->header ? grid->layout->wide : WIDE_KEEP;
}

void layout_print(FILE *out, const Table *table, const Layout *layout) {
    Grid grid = grid_new(out, table, layout);
    WideRule rule = table->format == FORMAT_TEXT ? measure(&grid) : WIDE_KEEP;
    if (rule == WIDE_FOLD)
        print_folded(&grid);
    else if (rule == WIDE_KEEP || !print_turned(&grid))
        print_whole(&grid);
    flush(&grid);
    grid_free(&grid);
}

void layout_json(Buffer *out, const Table *table) {
    Buffer key_text = {0};
    Span *keys = NEW(Span, table->names.count);
    write_titles(table, NULL, &key_text, keys);
    TableCursor cursor = {0};
    buffer_add_byte(out, '[');
    for (size_t row = 0; row < table->n_rows; row++) {
        buffer_repeat(out, ',', row > 0);
        Span cell;
        char opening = '{';
        for (uint32_t column; (column = table_next(table, &cursor, &cell)) != TABLE_END;) {
            buffer_add_byte(out, opening);
            buffer_add(out, keys[column]);
            buffer_add_byte(out, ':');
            buffer_add(out, cell);
            opening = ',';
        }
        buffer_add_byte(out, '}');
    }
    buffer_add_byte(out, ']');
    free(keys);
    buffer_free(&key_text);
}
