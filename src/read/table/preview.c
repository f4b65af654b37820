#include "read/table/preview.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/text.h"
#include "read/bytes/decimal.h"

void preview_add(Preview *preview, const char *start, CsvRecord record, const Span *cells) {
    preview->row[preview->rows++] =
        (PreviewRow){start, start, record, memory_copy(cells, record.count, sizeof *cells)};
    preview->cells += record.count;
}

bool preview_is_full(const Preview *preview) {
    return preview->rows == PREVIEW_ROWS ||
           (preview->rows > 2 + preview->header_rows && preview->cells > PREVIEW_CELLS);
}

void preview_clear(Preview *preview) {
    for (size_t row = 0; row < preview->rows; row++)
        free(preview->row[row].cells);
    preview->rows = preview->cells = 0;
}

Span preview_cell(const Preview *preview, size_t row, size_t column) {
    const PreviewRow *line = &preview->row[row];
    return column < line->record.count ? text_trim(line->cells[column]) : records_empty_cell();
}

static void count_kinds(const Preview *preview, size_t first, size_t column, size_t *counts) {
    for (size_t row = first; row < preview->rows; row++)
        counts[token_kind(preview_cell(preview, row, column), preview->notation)]++;
}

TokenKind preview_kind(const Preview *preview, size_t first, size_t column) {
    size_t counts[N_KINDS] = {0};
    count_kinds(preview, first, column, counts);
    return token_prevailing_kind(counts);
}

/* Two headers are mostly numbers: pandas' ",0,1,2" and the "1,2,source" of `emfit sample`. */
static bool is_numbered_header(const Preview *preview, size_t row) {
    size_t width = preview->row[row].record.count;
    if (width > 1 && text_is(preview_cell(preview, row, width - 1), "source"))
        return true;
    for (size_t column = 1; column < width; column++) {
        char number[24];
        snprintf(number, sizeof number, "%zu", column - 1);
        if (!text_is(preview_cell(preview, row, column), number))
            return false;
    }
    return width > 1 && preview_cell(preview, row, 0).length == 0 && row + 1 < preview->rows &&
           text_is(preview_cell(preview, row + 1, 0), "0");
}

/* Answers recur in their column, and names seldom do. */
static Look look_at_text(const Preview *preview, size_t row) {
    size_t width = preview->row[row].record.count;
    size_t texts = 0;
    size_t recurring = 0;
    for (size_t column = 0; column < width; column++) {
        Span cell = preview_cell(preview, row, column);
        if (token_is_missing(cell, preview->notation))
            continue;
        size_t below = row + 1;
        while (below < preview->rows && !span_equal(cell, preview_cell(preview, below, column)))
            below++;
        texts++;
        recurring += below < preview->rows;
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
    bool plain = decimal_parse(cell, '.', &number);
    bool first = comparison->agreeing++ == 0;
    comparison->rising = plain && (first || (comparison->rising && number > comparison->last));
    comparison->falling = plain && (first || (comparison->falling && number < comparison->last));
    comparison->opens_with_value |= first && comparison->words == 0 && number != 0 && number != 1;
    comparison->last = number;
}

static Comparison compare_with_below(const Preview *preview, size_t row) {
    Comparison comparison = {0};
    for (size_t column = 0; column < preview->row[row].record.count; column++) {
        size_t counts[N_KINDS] = {0};
        count_kinds(preview, row + 1 < preview->rows ? row + 1 : row, column, counts);
        Span cell = preview_cell(preview, row, column);
        TokenKind kind = token_kind(cell, preview->notation);
        TokenKind below = token_prevailing_kind(counts);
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
Look preview_look(const Preview *preview, size_t row) {
    Comparison found = compare_with_below(preview, row);
    bool numbered = (found.rising || found.falling) && !found.opens_with_value;
    if (found.words + found.others > found.agreeing || (found.words > 0 && numbered) ||
        found.words > 1 || is_numbered_header(preview, row))
        return LOOKS_LIKE_HEADER;
    return found.agreeing > 0 ? LOOKS_LIKE_DATA : look_at_text(preview, row);
}
