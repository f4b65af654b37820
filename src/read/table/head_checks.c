#include "read/table/head_checks.h"

#include <stdio.h>

#include "base/text.h"
#include "read/bytes/decimal.h"

/* The rows that it takes to tell that the one above them is unlike them. */
enum { FEW_ROWS = 3, SOME_ROWS = 6, MANY_ROWS = 24 };

typedef struct {
    size_t filled, distinct;
    size_t marked; /* with a decimal mark or an exponent */
    bool recurs;   /* the cell above is among them */
} CellsBelow;

static CellsBelow cells_below(const Preview *preview, size_t row, size_t column) {
    CellsBelow below = {0};
    Names seen = {0};
    for (size_t other = row + 1; other < preview->rows; other++) {
        Span cell = preview_cell(preview, other, column);
        if (token_is_missing(cell, preview->notation))
            continue;
        below.filled++;
        below.marked += text_has(cell, '.') || text_has(cell, ',') || text_has(cell, 'e');
        below.recurs |= span_equal(cell, preview_cell(preview, row, column));
        names_add(&seen, cell.text, cell.length);
    }
    below.distinct = seen.count;
    names_free(&seen);
    return below;
}

/* A row of questions or units has no number above numbers, and nearly all its cells recur nowhere
 * below. Columns whose cells seldom recur, or never differ, say nothing either way. The fewer such
 * cells there are, the more rows it takes to rule out chance. */
static bool continues_header(const Preview *preview, size_t row) {
    if (row + FEW_ROWS + 1 >= preview->rows)
        return false;
    const CsvRecord *record = &preview->row[row].record;
    size_t odd = 0;
    size_t usual = 0;
    for (size_t column = 0; column < record->count; column++) {
        TokenKind kind = token_kind(preview_cell(preview, row, column), preview->notation);
        bool numbers = preview_kind(preview, row + 1, column) == KIND_NUMBER;
        if (kind == KIND_NUMBER && numbers)
            return false;
        if (kind == KIND_NUMBER || kind == KIND_MISSING)
            continue;
        CellsBelow below = cells_below(preview, row, column);
        odd += !below.recurs &&
               (numbers || (below.filled > 0 && 3 * below.distinct <= 2 * below.filled));
        usual += below.recurs && below.distinct > 1;
    }
    size_t rows = preview->rows - row - 1;
    return odd > 2 * usual && (odd > 2 || (odd == 2 && rows >= SOME_ROWS) ||
                               (record->filled == 1 && rows >= MANY_ROWS));
}

static bool check_second_row(const Preview *preview, size_t first, Fault *fault) {
    size_t rows = 0;
    while (continues_header(preview, first + rows))
        rows++;
    size_t column = 0;
    while (rows > 0 && preview_cell(preview, first, column).length == 0)
        column++;
    return rows == 0 ||
           fault_set(fault, preview->row[first].start, 0,
                     ": the row with \"%s\" is unlike those below it; give --header-rows %zu if "
                     "the header goes on with questions or units, or --header-rows 1 if this is "
                     "data, and list any word for a missing value in --na",
                     text_excerpt(preview_cell(preview, first, column)).text, rows + 1);
}

/* A data frame with no names numbers its columns from 0. Data may begin so too, but then the first
 * row is written as the others are, and does not stand out among them. */
static bool check_column_numbers(const Preview *preview, Fault *fault) {
    size_t width = preview->row->record.count;
    bool above_reals = false;
    bool unique = width > 2 && preview->rows > SOME_ROWS;
    for (size_t column = 0; column < width; column++) {
        char number[24];
        snprintf(number, sizeof number, "%zu", column);
        if (!text_is(preview_cell(preview, 0, column), number))
            return true;
        CellsBelow below = cells_below(preview, 0, column);
        above_reals |= !below.recurs && below.filled >= (width > 1 ? FEW_ROWS : SOME_ROWS) &&
                       below.marked >= below.filled - (width > 1 ? below.filled / 8 : 0);
        unique &= !below.recurs;
    }
    return !(above_reals || unique) ||
           fault_set(fault, preview->row->start, 0,
                     ": the first row counts from 0, and may number the columns; give "
                     "--header-rows 1 if it does, or --no-header if it is data");
}

/* Every row could be one number with a decimal comma, and some could hardly be two: 3,05 or -0,5.
 */
static bool check_decimal_commas(const Preview *preview, Fault *fault) {
    Span telling = {0};
    for (size_t row = 0; row < preview->rows; row++) {
        const char *start = preview->row[row].start;
        Span line = text_trim((Span){start, strcspn(start, "\r\n")});
        const char *comma = memchr(line.text, ',', line.length);
        double value = 0;
        if (!decimal_parse(line, ',', &value) && !token_is_missing(line, preview->notation))
            return true;
        if (!telling.text && comma &&
            ((comma[1] == '0' && text_is_digit(comma[2])) || strncmp(line.text, "-0,", 3) == 0))
            telling = line;
    }
    return !telling.text ||
           fault_set(fault, telling.text, 0,
                     ": \"%s\" looks like one number with a decimal comma; give --decimal , if it "
                     "is, or --delimiter , if there are two columns",
                     text_excerpt(telling).text);
}

bool head_checks_pass(const Preview *preview, size_t first, bool named, char delimiter,
                      const ReadOptions *options, Fault *fault) {
    if (options->header_rows > 0)
        return true;
    if (named)
        return check_second_row(preview, first, fault);
    return (delimiter != ',' || options->delimiter || options->decimal ||
            check_decimal_commas(preview, fault)) &&
           (options->no_header || check_column_numbers(preview, fault));
}
