/* What one cell holds. */
#pragma once

#include "base/names.h"
#include "base/span.h"

/* How a file writes its values. */
typedef struct {
    const char *marks; /* the decimal marks that it may use */
    /* The marks that could as well separate thousands, in a cell such as 3.000. */
    const char *doubtful_in_counts, *doubtful_in_reals;
    Names na; /* --na */
    size_t n_na_numbers;
    double *na_numbers; /* those of `na` that are numbers, which match however they are written */
} Notation;

/* Starts with the decimal point, and no doubt. `na` is a list with commas, or NULL. */
Notation notation_new(const char *na);
void notation_free(Notation *notation);

typedef enum { RANGE_REAL, RANGE_NONNEGATIVE, RANGE_COUNT } NumberRange;

typedef enum {
    TOKEN_GOOD,
    TOKEN_MISSING,
    TOKEN_NO_NUMBER,
    TOKEN_BOUND, /* such as <2 */
    TOKEN_AMBIGUOUS,
    TOKEN_INFINITE,
    TOKEN_NEGATIVE,
    TOKEN_FRACTION,
    TOKEN_TOO_LARGE,
    TOKEN_OTHER_SIZE,
    TOKEN_NO_TOSSES,
} Verdict;

Verdict token_read_number(Span cell, const Notation *notation, NumberRange range, double *value);

/* Reads a string such as HTTHT as {heads, tosses}. There must be `size` tosses, unless that is 0.
 */
Verdict token_read_tosses(Span cell, const Notation *notation, double size, double counts[2]);

typedef enum {
    KIND_MISSING,
    KIND_NUMBER, /* or meant as one, as 1,234.5 or 12% or <2 or #DIV/0! is */
    KIND_TOSSES,
    KIND_TEXT,
    N_KINDS,
} TokenKind;

TokenKind token_kind(Span cell, const Notation *notation);

/* The kind of a column, from how many cells of each kind it has. Numbers win a tie. */
TokenKind token_prevailing_kind(const size_t counts[N_KINDS]);

/* ---- These take a trimmed cell. */

bool token_is_missing(Span cell, const Notation *notation);

typedef struct {
    int side; /* -1 for <, 1 for >, and 0 for neither */
    bool strict;
} Inequality;

/* Takes the sign off a bound such as <2 or >= 500. */
Inequality token_take_inequality(Span *cell);

bool token_is_spreadsheet_error(Span cell);

/* What separates the numbers in a cell that holds several: ' ', or ',' between counts; else 0. */
char token_packing(Span cell);
const char *token_unpacking_advice(char packing);

/* Whether the cell is one to three digits, a mark and three digits. Returns the mark, or 0. */
char token_thousands_mark(Span cell);
