#include "read/table/header.h"

#include <stdio.h>

#include "base/text.h"

static size_t count_fitting(const Preview *preview, size_t first, size_t width) {
    size_t fitting = 0;
    for (size_t row = first; row < preview->rows; row++)
        fitting += csv_fits(&preview->row[row].record, width);
    return fitting;
}

/* A header may end in delimiters that the data lacks. */
static size_t width_at(const Preview *preview, size_t row) {
    const CsvRecord *record = &preview->row[row].record;
    bool padded = record->used > 0 && count_fitting(preview, row + 1, record->used) >
                                          count_fitting(preview, row + 1, record->count);
    return padded ? record->used : record->count;
}

static bool has_numbers(const Preview *preview, size_t first) {
    for (size_t column = 0; first < preview->rows && column < preview->row[first].record.count;
         column++)
        if (preview_kind(preview, first, column) == KIND_NUMBER)
            return true;
    return false;
}

/* A header whose first column is an index has one filled cell fewer than its data. */
static bool heads_an_index(const Preview *preview, size_t row, size_t width) {
    const CsvRecord *record = &preview->row[row].record;
    return record->count == width && record->filled + 1 == width &&
           preview_cell(preview, row, 0).length == 0;
}

/* Whether a row that is fuller than all above it makes them titles. */
static bool follows_titles(const Preview *preview, size_t row, char delimiter) {
    size_t width = width_at(preview, row);
    size_t below = preview->rows - row - 1;
    if (below == 0 || 2 * count_fitting(preview, row + 1, width) < below)
        return false;
    Look look = preview_look(preview, row);
    if (look == LOOKS_LIKE_NAMES)
        return delimiter != CSV_SPACES && !heads_an_index(preview, row - 1, width);
    if (look != LOOKS_LIKE_HEADER)
        return false;
    /* Below a row of data, text among numbers is a bad cell. */
    const CsvRecord *above = &preview->row[row - 1].record;
    for (size_t column = 0; column < width; column++)
        if (preview_kind(preview, row + 1, column) == KIND_NUMBER &&
            token_kind(preview_cell(preview, row - 1, column), preview->notation) != KIND_NUMBER)
            return true;
    return !csv_fits(above, width);
}

static size_t skip_titles(const Preview *preview, char delimiter) {
    size_t header = 0;
    size_t fullest = preview->row[0].record.filled;
    for (size_t row = 1; row < preview->rows; row++) {
        if (preview->row[row].record.filled <= fullest)
            continue;
        fullest = preview->row[row].record.filled;
        if (follows_titles(preview, row, delimiter))
            header = row;
    }
    return header;
}

/* R quotes its row names, or else they count from 1. */
static bool has_row_names(const Preview *preview, const Header *header, char delimiter) {
    if (header->rows != 1 || header->row + 1 == preview->rows)
        return false;
    bool quoted = *preview->row[header->row].start == '"';
    bool counted = text_is_blank(delimiter) && header->width > 1;
    for (size_t row = header->row + 1; row < preview->rows; row++) {
        char number[24];
        snprintf(number, sizeof number, "%zu", row - header->row);
        quoted &= *preview->row[row].start == '"';
        counted &= text_is(preview_cell(preview, row, 0), number);
        if (preview->row[row].record.used != header->width + 1 || !(quoted || counted))
            return false;
    }
    return true;
}

/* Rows that the delimiter does split are better refused for their width than read as one column.
 * One comma, though, may be a decimal mark. */
static Grade grade_misfit(const Preview *preview, const Header *header, char delimiter) {
    size_t first = header->row + 1;
    size_t fewest = header->width == 1 && delimiter == ',' ? 3 : 2;
    size_t split = 0;
    for (size_t row = first; row < preview->rows; row++)
        split += preview->row[row].record.used >= fewest;
    bool strained = 2 * split > preview->rows - first;
    if (header->width == 1 || delimiter == CSV_SPACES)
        strained = strained && has_numbers(preview, first) &&
                   (header->width > 1 || delimiter != CSV_SPACES);
    return strained ? GRADE_STRAINED : GRADE_NONE;
}

static Grade grade(const Preview *preview, const Header *header, char delimiter) {
    size_t first = header->row + 1;
    size_t below = preview->rows - first;
    size_t fitting = count_fitting(preview, first, header->width);
    if (header->width == 1 || 2 * fitting < below)
        return grade_misfit(preview, header, delimiter);
    if (fitting < below)
        return delimiter != CSV_SPACES || has_numbers(preview, first) ? GRADE_RAGGED : GRADE_NONE;
    return count_fitting(preview, 0, header->width) == preview->rows ? GRADE_REGULAR : GRADE_TITLED;
}

/* Where the first of several rows is known to hold the names, it may well be the emptiest. */
static size_t skip_narrow_titles(const Preview *preview, char delimiter) {
    size_t fullest = skip_titles(preview, delimiter);
    size_t row = 0;
    while (preview->row[row].record.count < preview->row[fullest].record.used)
        row++;
    return row;
}

Header header_find(const Preview *preview, char delimiter, const ReadOptions *options) {
    Header header = {.look = LOOKS_LIKE_DATA, .rows = options->header_rows};
    if (options->header_rows > 0) {
        header.row = header.rows > 1 ? skip_narrow_titles(preview, delimiter)
                                     : skip_titles(preview, delimiter);
        header.look = LOOKS_LIKE_HEADER;
    } else if (!options->no_header) {
        header.row = skip_titles(preview, delimiter);
        header.look = preview_look(preview, header.row);
        header.rows = header.look != LOOKS_LIKE_DATA;
    }
    header.width = width_at(preview, header.row);
    header.row_names = has_row_names(preview, &header, delimiter);
    header.width += header.row_names;
    header.grade = grade(preview, &header, delimiter);
    return header;
}
