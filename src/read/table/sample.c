#include "read/table/sample.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/text.h"
#include "read/bytes/number.h"

void sample_add(Sample *sample, const char *start, CsvRecord record, const Span *cells) {
    sample->row[sample->rows++] =
        (SampleRow){start, start, record, memory_copy(cells, record.count, sizeof *cells)};
    sample->cells += record.count;
}

bool sample_is_full(const Sample *sample) {
    return sample->rows == SAMPLE_ROWS ||
           (sample->rows > 2 + sample->header_rows && sample->cells > SAMPLE_CELLS);
}

void sample_clear(Sample *sample) {
    for (size_t row = 0; row < sample->rows; row++)
        free(sample->row[row].cells);
    sample->rows = sample->cells = 0;
}

Span sample_cell(const Sample *sample, size_t row, size_t column) {
    const SampleRow *line = &sample->row[row];
    return column < line->record.count ? text_trim(line->cells[column]) : records_empty_cell();
}

static void count_kinds(const Sample *sample, size_t first, size_t column, size_t *counts) {
    for (size_t row = first; row < sample->rows; row++)
        counts[cell_kind(sample_cell(sample, row, column), sample->style)]++;
}

CellKind sample_kind(const Sample *sample, size_t first, size_t column) {
    size_t counts[N_KINDS] = {0};
    count_kinds(sample, first, column, counts);
    return cell_prevailing_kind(counts);
}

/* Two headers are mostly numbers: pandas' ",0,1,2" and the "1,2,source" of `emfit sample`. */
static bool is_numbered_header(const Sample *sample, size_t row) {
    size_t width = sample->row[row].record.count;
    if (width > 1 && text_is(sample_cell(sample, row, width - 1), "source"))
        return true;
    for (size_t column = 1; column < width; column++) {
        char number[24];
        snprintf(number, sizeof number, "%zu", column - 1);
        if (!text_is(sample_cell(sample, row, column), number))
            return false;
    }
    return width > 1 && sample_cell(sample, row, 0).length == 0 && row + 1 < sample->rows &&
           text_is(sample_cell(sample, row + 1, 0), "0");
}

/* Answers recur in their column, and names seldom do. */
static Look look_at_text(const Sample *sample, size_t row) {
    size_t width = sample->row[row].record.count;
    size_t texts = 0;
    size_t recurring = 0;
    for (size_t column = 0; column < width; column++) {
        Span cell = sample_cell(sample, row, column);
        if (cell_is_missing(cell, sample->style))
            continue;
        size_t below = row + 1;
        while (below < sample->rows && !span_equal(cell, sample_cell(sample, below, column)))
            below++;
        texts++;
        recurring += below < sample->rows;
    }
    if (texts == 0)
        return LOOKS_LIKE_DATA;
    return recurring > 0 ? LOOKS_LIKE_EITHER : LOOKS_LIKE_NAMES;
}

/* A row's cells in the columns that hold numbers, or tosses, below it. */
typedef struct {
    size_t agreeing;
    size_t words;  /* above a column that has no other text */
    size_t others; /* text above a column that has some, such as chromosomes 1, 2 and X */
    bool rising, falling, opens_with_value;
    double last;
} Comparison;

/* Columns named by numbers go in order, and start from 0 or 1 unless a word comes first. */
static void note_agreement(Comparison *comparison, Span cell) {
    double number = 0;
    bool plain = number_parse(cell, '.', &number);
    bool first = comparison->agreeing++ == 0;
    comparison->rising = plain && (first || (comparison->rising && number > comparison->last));
    comparison->falling = plain && (first || (comparison->falling && number < comparison->last));
    comparison->opens_with_value |= first && comparison->words == 0 && number != 0 && number != 1;
    comparison->last = number;
}

static Comparison compare_with_below(const Sample *sample, size_t row) {
    Comparison comparison = {0};
    for (size_t column = 0; column < sample->row[row].record.count; column++) {
        size_t counts[N_KINDS] = {0};
        count_kinds(sample, row + 1 < sample->rows ? row + 1 : row, column, counts);
        Span cell = sample_cell(sample, row, column);
        CellKind kind = cell_kind(cell, sample->style);
        CellKind below = cell_prevailing_kind(counts);
        if (kind == KIND_MISSING || (below != KIND_NUMBER && below != KIND_TOSSES))
            continue;
        if (kind == below)
            note_agreement(&comparison, cell);
        else if (kind != KIND_NUMBER)
            ++*(counts[KIND_TEXT] == 0 ? &comparison.words : &comparison.others);
    }
    return comparison;
}

/* A row of both words and numbers is a header such as "id,1,2,3", or data with a bad cell. */
Look sample_look(const Sample *sample, size_t row) {
    Comparison found = compare_with_below(sample, row);
    bool numbered = (found.rising || found.falling) && !found.opens_with_value;
    if (found.words + found.others > found.agreeing || (found.words > 0 && numbered) ||
        found.words > 1 || is_numbered_header(sample, row))
        return LOOKS_LIKE_HEADER;
    return found.agreeing > 0 ? LOOKS_LIKE_DATA : look_at_text(sample, row);
}
