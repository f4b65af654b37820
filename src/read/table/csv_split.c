/* Splits a chunk in two steps. Vector code lists the marks: delimiters, quotes and line ends. Then
 * records of the usual form are cut at their marks, and csv_read_record() takes the others. */
#include <stdlib.h>

#include "base/memory.h"
#include "base/text.h"
#include "read/bytes/scan.h"
#include "read/table/csv.h"

enum { MARKS_AT_ONCE = 8 };

/* The count of set bits, which the baseline x86-64 has no instruction for. */
static inline size_t count_bits(uint64_t bits) {
    bits -= (bits >> 1) & 0x5555555555555555U;
    bits = (bits & 0x3333333333333333U) + ((bits >> 2) & 0x3333333333333333U);
    return ((bits + (bits >> 4)) & 0x0f0f0f0f0f0f0f0fU) * 0x0101010101010101U >> 56;
}

/* Writes marks in runs, some of them spare, since a branch for each would be mispredicted. */
static void list_marks(Span chunk, CsvSyntax syntax, uint32_t *marks) {
    const char set[] = {syntax.delimiter, syntax.delimiter == CSV_SPACES ? '\t' : '\n', '\n', '\r',
                        syntax.quotes == QUOTES_NO ? '\n' : '"'};
    for (uint32_t block = 0; block < chunk.length; block += SCAN_BLOCK) {
        uint64_t bits = scan_block(chunk.text + block, span_end(chunk), (Span){set, sizeof set});
        uint32_t *end = marks + count_bits(bits);
        for (; marks < end; marks += MARKS_AT_ONCE) {
#pragma GCC unroll 8
            for (size_t i = 0; i < MARKS_AT_ONCE; i++) {
                marks[i] = block + (uint32_t)__builtin_ctzll(bits | (uint64_t)1 << 63);
                bits &= bits - 1;
            }
        }
        marks = end;
    }
    *marks = UINT32_MAX;
}

void csv_start(Records *records, CsvSyntax syntax) {
    size_t needed = records->chunk.length + MARKS_AT_ONCE + 1;
    if (needed > records->marks_capacity) {
        free(records->marks);
        records->marks_capacity = needed + needed / 8;
        records->marks = memory_resize(NULL, records->marks_capacity, sizeof(uint32_t));
    }
    list_marks(records->chunk, syntax, records->marks);
    records->next_mark = 0;
}

typedef struct {
    const char *text;
    size_t start; /* of the next cell */
    const uint32_t *mark;
} Cutter;

/* Cuts a cell that is bare, or quoted with no mark inside. Returns the mark that follows it. */
ALWAYS_INLINE char cut_cell(Cutter *cutter, bool spaces, char expected, Span *cell) {
    const char *text = cutter->text;
    size_t end = *cutter->mark++;
    for (; spaces && end == cutter->start && text_is_blank(text[end]); cutter->start++)
        end = *cutter->mark++;
    *cell = (Span){text + cutter->start, end - cutter->start};
    if (__builtin_expect(text[end] != expected, 0) && text[end] == '"' && cell->length == 0) {
        size_t close = *cutter->mark;
        if (text[close] != '"' || cutter->mark[1] != close + 1)
            return '"';
        *cell = (Span){text + end + 1, close - end - 1};
        cutter->mark += 2;
        end = close + 1;
    }
    cutter->start = end + 1;
    return text[end];
}

static bool is_blank_row(const Span *cells, size_t width) {
    for (size_t column = 0; column < width; column++)
        if (text_trim(cells[column]).length > 0)
            return false;
    return true;
}

ALWAYS_INLINE bool cut_record(Cutter *cutter, bool spaces, char delimiter, Span *cells,
                              size_t width) {
    for (size_t column = 0; column + 1 < width; column++)
        if (cut_cell(cutter, spaces, delimiter, &cells[column]) != delimiter)
            return false;
    char last = cut_cell(cutter, spaces, '\n', &cells[width - 1]);
    if (last != '\n') {
        if (last != '\r')
            return false;
        if (cutter->text[cutter->start] == '\n') {
            cutter->start++;
            cutter->mark++;
        }
    }
    if (spaces && cells[width - 1].length == 0)
        return false;
    return (cells->length > 0 && (signed char)*cells->text > ' ') || !is_blank_row(cells, width);
}

/* Adds records to the batch until it is full, or one is not of the usual form. */
ALWAYS_INLINE void cut_records(Records *records, bool spaces, char delimiter) {
    const Span chunk = records->chunk;
    const size_t width = records->width;
    const size_t capacity = records->capacity;
    Cutter cutter = {chunk.text, (size_t)(records->at - chunk.text),
                     records->marks + records->next_mark};
    size_t row = records->rows;
    for (Span *cells = records->cells + row * width; row < capacity && cutter.start < chunk.length;
         row++, cells += width) {
        Cutter before = cutter;
        records->starts[row] = chunk.text + cutter.start;
        if (!cut_record(&cutter, spaces, delimiter, cells, width)) {
            cutter = before;
            break;
        }
    }
    records->lines += row - records->rows;
    records->rows = row;
    records->at = chunk.text + cutter.start;
    records->next_mark = (size_t)(cutter.mark - records->marks);
}

static const char *width_hint(const CsvRecord *record, size_t width, char delimiter) {
    if (record->count < width && width == 2 && delimiter == ',')
        return "; the row is short, or the file is truncated; give --decimal , for one column with "
               "decimal commas, or --footer-rows N for notes below the data";
    if (record->count < width)
        return "; the row is short, or the file is truncated; --footer-rows N leaves out notes "
               "below the data";
    if (width == 1)
        return "; if the line above the data is a title, give --skip 1";
    if (delimiter == ',')
        return "; a decimal comma, a thousands separator or a comma in text needs quotes";
    return "; the row is too long";
}

/* Whether a record of several lines would be as many rows, were its quotes ordinary bytes, as ditto
 * and inch marks are. Text often holds commas and seldom tabs, so there the quotes must stand alone
 * in their cells. */
static bool swallows_rows(Span text, char delimiter, size_t width) {
    CsvCursor cursor = {
        text.text, span_end(text), {.delimiter = delimiter, .quotes = QUOTES_NO}, NULL};
    Span *cells = memory_resize(NULL, width, sizeof *cells);
    size_t dittos = 0;
    bool fitting = true;
    while (fitting && cursor.at < cursor.end) {
        CsvRecord line = csv_read_record(&cursor, cells, width);
        fitting = line.blank || csv_fits(&line, width);
        for (size_t column = 0; column < width && column < line.count; column++)
            dittos += text_is(text_trim(cells[column]), "\"");
    }
    free(cells);
    return fitting && (delimiter == '\t' || dittos > 1);
}

/* Returns the line ends among them. */
static size_t pass_marks(Records *records, const char *stop) {
    size_t lines = 0;
    for (uint32_t end = (uint32_t)(stop - records->chunk.text);
         records->marks[records->next_mark] < end; records->next_mark++) {
        const char *mark = records->chunk.text + records->marks[records->next_mark];
        lines += *mark == '\n' || (*mark == '\r' && mark[1] != '\n');
    }
    return lines;
}

static bool read_unusual_record(Records *records, CsvSyntax syntax) {
    const char *start = records->at;
    size_t width = records->width;
    size_t number = records->earlier + records->rows;
    CsvCursor cursor = {start, span_end(records->chunk), syntax, &records->decoded};
    CsvRecord record = csv_read_record(&cursor, records->cells + records->rows * width, width);
    if (record.open_quote)
        return fault_set(&records->fault, record.open_quote, number,
                         ": a quote opens here and is not closed, or the file is truncated; if "
                         "quotes are ordinary text, give --quotes no");
    Span text = span_between(start, cursor.at);
    size_t lines = pass_marks(records, cursor.at);
    if (lines > 1 && syntax.quotes == QUOTES_LIKELY && swallows_rows(text, syntax.delimiter, width))
        return fault_set(
            &records->fault, start, number,
            ": a quote here joins %zu lines that look like rows; give --quotes no if it is "
            "ordinary text, such as a ditto mark, or --quotes yes if they are one row",
            lines);
    if (!record.blank && !csv_fits(&record, width))
        return fault_set(
            &records->fault, start, number, ": \"%s\" has %zu cell%s where the table has %zu%s",
            text_excerpt(text_trim(text)).text, record.count, record.count == 1 ? "" : "s", width,
            *start == '#' ? "; comments may stand only above the data"
                          : width_hint(&record, width, syntax.delimiter));
    if (!record.blank || (syntax.empty_rows && width > 1 && record.count >= width))
        records->starts[records->rows++] = start;
    records->at = cursor.at;
    records->lines += lines;
    return true;
}

void csv_split(Records *records, CsvSyntax syntax) {
    do {
        if (syntax.delimiter == CSV_SPACES)
            cut_records(records, true, CSV_SPACES);
        else
            cut_records(records, false, syntax.delimiter);
    } while (records->rows < records->capacity && records->at < span_end(records->chunk) &&
             read_unusual_record(records, syntax));
}
