#include "read/table/head_checks.h"

#include <stdio.h>

#include "base/text.h"

/* The rows that it takes to tell that the one above them is unlike them. */
enum { FEWEST_BELOW_NUMBERS = 3, FEWEST_BELOW_TEXT = 6 };

typedef struct {
    size_t filled, distinct;
    size_t marked; /* with a decimal mark or an exponent */
    bool recurs;   /* the cell above is among them */
} CellsBelow;

static CellsBelow cells_below(const Sample *sample, size_t row, size_t column) {
    CellsBelow below = {0};
    Names seen = {0};
    for (size_t other = row + 1; other < sample->rows; other++) {
        Span cell = sample_cell(sample, other, column);
        if (cell_is_missing(cell, sample->style))
            continue;
        below.filled++;
        below.marked += text_has(cell, '.') || text_has(cell, ',') || text_has(cell, 'e');
        below.recurs |= span_equal(cell, sample_cell(sample, row, column));
        names_add(&seen, cell.text, cell.length);
    }
    below.distinct = seen.count;
    names_free(&seen);
    return below;
}

/* A row of questions or units has no number in it, and most of its cells recur nowhere
 * below. Columns whose cells seldom recur, or never differ, say nothing either way. */
static bool continues_header(const Sample *sample, size_t row) {
    if (row + FEWEST_BELOW_TEXT >= sample->rows)
        return false;
    size_t width = sample->row[row].record.count;
    size_t odd = 0;
    size_t usual = 0;
    for (size_t column = 0; column < width; column++) {
        CellKind kind = cell_kind(sample_cell(sample, row, column), sample->style);
        if (kind == KIND_MISSING)
            continue;
        if (kind == KIND_NUMBER)
            return false;
        bool numbers = sample_kind(sample, row + 1, column) == KIND_NUMBER;
        CellsBelow below = cells_below(sample, row, column);
        odd +=
            !below.recurs && (numbers || (below.filled > 0 && 2 * below.distinct <= below.filled));
        usual += below.recurs && below.distinct > 1;
    }
    bool lone = width == 1 && sample->rows - row > 4 * (size_t)FEWEST_BELOW_TEXT;
    return odd > usual && (odd > 1 || lone);
}

static bool check_second_row(const Sample *sample, size_t first, Fault *fault) {
    size_t rows = 0;
    while (continues_header(sample, first + rows))
        rows++;
    size_t column = 0;
    while (rows > 0 && sample_cell(sample, first, column).length == 0)
        column++;
    return rows == 0 ||
           fault_set(fault, sample->row[first].start, 0,
                     ": the row with \"%s\" is unlike those below it; give --header-rows %zu if "
                     "the header goes on with questions or units, or --header-rows 1 if this is "
                     "data, and list any word for a missing value in --na",
                     text_excerpt(sample_cell(sample, first, column)).text, rows + 1);
}

/* A data frame with no names numbers its columns from 0. Data may begin so too, but then the first
 * row is written as the others are, and does not stand out among them. */
static bool check_column_numbers(const Sample *sample, Fault *fault) {
    size_t width = sample->row->record.count;
    bool above_reals = false;
    bool unique = width > 2 && sample->rows > FEWEST_BELOW_TEXT;
    for (size_t column = 0; column < width; column++) {
        char number[24];
        snprintf(number, sizeof number, "%zu", column);
        if (!text_is(sample_cell(sample, 0, column), number))
            return true;
        CellsBelow below = cells_below(sample, 0, column);
        above_reals |= !below.recurs &&
                       below.filled >= (width > 1 ? FEWEST_BELOW_NUMBERS : FEWEST_BELOW_TEXT) &&
                       below.marked >= below.filled - (width > 1 ? below.filled / 8 : 0);
        unique &= !below.recurs;
    }
    return !(above_reals || unique) ||
           fault_set(fault, sample->row->start, 0,
                     ": the first row counts from 0, and may number the columns; give "
                     "--header-rows 1 if it does, or --no-header if it is data");
}

/* Every row could be one number with a decimal comma, and some could hardly be two: 3,05 or -0,5.
 */
static bool check_decimal_commas(const Sample *sample, Fault *fault) {
    const SampleRow *telling = NULL;
    for (size_t row = 0; row < sample->rows; row++) {
        const SampleRow *line = &sample->row[row];
        Span whole = sample_cell(sample, row, 0);
        Span fraction = line->record.count > 1 ? line->cells[1] : span_of("0");
        size_t sign = whole.length > 0 && *whole.text == '-';
        if (line->record.count == 1 && cell_is_missing(whole, sample->style))
            continue;
        if (line->record.count > 2 ||
            !text_is_digits((Span){whole.text + sign, whole.length - sign}) ||
            !text_is_digits(fraction))
            return true;
        if (!telling && line->record.count == 2 &&
            ((fraction.length > 1 && *fraction.text == '0') || text_is(whole, "-0")))
            telling = line;
    }
    return !telling ||
           fault_set(fault, telling->start, 0,
                     ": \"%s,%s\" looks like one number with a decimal comma; give --decimal , if "
                     "it is, or --delimiter , if there are two columns",
                     text_excerpt(telling->cells[0]).text, text_excerpt(telling->cells[1]).text);
}

bool head_checks_pass(const Sample *sample, size_t first, bool named, char delimiter,
                      const ReadOptions *options, Fault *fault) {
    if (options->header_rows > 0)
        return true;
    if (named)
        return check_second_row(sample, first, fault);
    return (delimiter != ',' || options->delimiter || options->decimal ||
            check_decimal_commas(sample, fault)) &&
           (options->no_header || check_column_numbers(sample, fault));
}
