/* Finds the header of a text table among titles and data, and judges how well the rows fit it. */
#pragma once

#include "read/table/preview.h"

typedef enum {
    GRADE_NONE,     /* this is not the delimiter */
    GRADE_STRAINED, /* it splits the rows, but not as it splits the header */
    GRADE_RAGGED,   /* most rows have the header's width */
    GRADE_TITLED,   /* all do, below titles of other widths */
    GRADE_REGULAR,
} Grade;

typedef struct {
    size_t row;  /* of the header, or 0 if there is none */
    size_t rows; /* that it takes, or 0 */
    Look look;
    bool row_names; /* as R writes them: a first column that the header leaves out */
    size_t width;
    Grade grade;
} Header;

/* The preview has at least one row. */
Header header_find(const Preview *preview, char delimiter, const ReadOptions *options);
