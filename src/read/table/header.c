#include "read/table/header.h"

#include <stdio.h>

#include "base/text.h"

static size_t count_fitting(const Sample *sample, size_t first, size_t width) {
    size_t fitting = 0;
    for (size_t row = first; row < sample->rows; row++)
        fitting += csv_fits(&sample->row[row].record, width);
    return fitting;
}

/* A header may end in delimiters that the data lacks. */
static size_t width_at(const Sample *sample, size_t row) {
    const CsvRecord *record = &sample->row[row].record;
    bool padded = record->used > 0 && count_fitting(sample, row + 1, record->used) >
                                          count_fitting(sample, row + 1, record->count);
    return padded ? record->used : record->count;
}

static bool has_numbers(const Sample *sample, size_t first) {
    for (size_t column = 0; first < sample->rows && column < sample->row[first].record.count;
         column++)
        if (sample_kind(sample, first, column) == KIND_NUMBER)
            return true;
    return false;
}

/* A header whose first column is an index has one filled cell fewer than its data. */
static bool heads_an_index(const Sample *sample, size_t row, size_t width) {
    const CsvRecord *record = &sample->row[row].record;
    return record->count == width && record->filled + 1 == width &&
           sample_cell(sample, row, 0).length == 0;
}

/* Whether a row that is fuller than all above it makes them titles. */
static bool follows_titles(const Sample *sample, size_t row, char delimiter) {
    size_t width = width_at(sample, row);
    size_t below = sample->rows - row - 1;
    if (below == 0 || 2 * count_fitting(sample, row + 1, width) < below)
        return false;
    Look look = sample_look(sample, row);
    if (look == LOOKS_LIKE_NAMES)
        return delimiter != CSV_SPACES && !heads_an_index(sample, row - 1, width);
    if (look != LOOKS_LIKE_HEADER)
        return false;
    /* Below a row of data, text among numbers is a bad cell. */
    const CsvRecord *above = &sample->row[row - 1].record;
    for (size_t column = 0; column < width; column++)
        if (sample_kind(sample, row + 1, column) == KIND_NUMBER &&
            cell_kind(sample_cell(sample, row - 1, column), sample->style) != KIND_NUMBER)
            return true;
    return !csv_fits(above, width);
}

static size_t skip_titles(const Sample *sample, char delimiter) {
    size_t header = 0;
    size_t fullest = sample->row[0].record.filled;
    for (size_t row = 1; row < sample->rows; row++) {
        if (sample->row[row].record.filled <= fullest)
            continue;
        fullest = sample->row[row].record.filled;
        if (follows_titles(sample, row, delimiter))
            header = row;
    }
    return header;
}

/* R quotes its row names, or else they count from 1. */
static bool has_row_names(const Sample *sample, const Header *header, char delimiter) {
    if (header->rows != 1 || header->row + 1 == sample->rows)
        return false;
    bool quoted = *sample->row[header->row].start == '"';
    bool counted = text_is_blank(delimiter) && header->width > 1;
    for (size_t row = header->row + 1; row < sample->rows; row++) {
        char number[24];
        snprintf(number, sizeof number, "%zu", row - header->row);
        quoted &= *sample->row[row].start == '"';
        counted &= text_is(sample_cell(sample, row, 0), number);
        if (sample->row[row].record.used != header->width + 1 || !(quoted || counted))
            return false;
    }
    return true;
}

/* Rows that the delimiter does split are better refused for their width than read as one column.
 * One comma, though, may be a decimal mark. */
static Grade grade_misfit(const Sample *sample, const Header *header, char delimiter) {
    size_t first = header->row + 1;
    size_t fewest = header->width == 1 && delimiter == ',' ? 3 : 2;
    size_t split = 0;
    for (size_t row = first; row < sample->rows; row++)
        split += sample->row[row].record.used >= fewest;
    bool strained = 2 * split > sample->rows - first;
    if (header->width == 1 || delimiter == CSV_SPACES)
        strained = strained && has_numbers(sample, first) &&
                   (header->width > 1 || delimiter != CSV_SPACES);
    return strained ? GRADE_STRAINED : GRADE_NONE;
}

static Grade grade(const Sample *sample, const Header *header, char delimiter) {
    size_t first = header->row + 1;
    size_t below = sample->rows - first;
    size_t fitting = count_fitting(sample, first, header->width);
    if (header->width == 1 || 2 * fitting < below)
        return grade_misfit(sample, header, delimiter);
    if (fitting < below)
        return delimiter != CSV_SPACES || has_numbers(sample, first) ? GRADE_RAGGED : GRADE_NONE;
    return count_fitting(sample, 0, header->width) == sample->rows ? GRADE_REGULAR : GRADE_TITLED;
}

/* Where the first of several rows is known to hold the names, it may well be the emptiest. */
static size_t skip_narrow_titles(const Sample *sample, char delimiter) {
    size_t fullest = skip_titles(sample, delimiter);
    size_t row = 0;
    while (sample->row[row].record.count < sample->row[fullest].record.used)
        row++;
    return row;
}

Header header_find(const Sample *sample, char delimiter, const ReadOptions *options) {
    Header header = {.look = LOOKS_LIKE_DATA, .rows = options->header_rows};
    if (options->header_rows > 0) {
        header.row = header.rows > 1 ? skip_narrow_titles(sample, delimiter)
                                     : skip_titles(sample, delimiter);
        header.look = LOOKS_LIKE_HEADER;
    } else if (!options->no_header) {
        header.row = skip_titles(sample, delimiter);
        header.look = sample_look(sample, header.row);
        header.rows = header.look != LOOKS_LIKE_DATA;
    }
    header.width = width_at(sample, header.row);
    header.row_names = has_row_names(sample, &header, delimiter);
    header.width += header.row_names;
    header.grade = grade(sample, &header, delimiter);
    return header;
}
