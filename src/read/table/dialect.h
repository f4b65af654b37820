/* The form of a table, decided once from the head of the input. */
#pragma once

#include "read/bytes/token.h"
#include "read/options.h"
#include "read/table/csv.h"

typedef enum {
    FORM_CSV,
    FORM_JSON_ARRAY,   /* the records are an array's elements, perhaps inside an object */
    FORM_JSON_LINES,   /* the records follow one another */
    FORM_JSON_COLUMNS, /* an object of columns, or one whose values are the records */
} Form;

typedef struct {
    Form form;
    const char *data; /* the first record */
    size_t width;
    char **names; /* [width]: trimmed and perhaps empty, or numbers from 1 without a header */
    bool has_header;

    CsvSyntax csv; /* FORM_CSV */

    char opener;  /* JSON: of every record, '{' or '[', or 0 for lone values */
    Names keys;   /* of objects, a column each */
    bool wrapped; /* FORM_JSON_ARRAY: the array is a member of an object */
    /* FORM_JSON_COLUMNS: each column's next value if the opener is '[', else the next record. */
    size_t n_cursors;
    const char **cursors;
} Dialect;

/* Takes the names from `cells`, or numbers the columns if that is NULL. */
void dialect_name_columns(Dialect *dialect, const Span *cells, size_t width);
void dialect_free(Dialect *dialect);

/* `head` is whole lines. */
MUST_USE bool dialect_of_csv(Span head, const ReadOptions *options, const Notation *notation,
                             Dialect *dialect, Fault *fault);

bool dialect_is_json(Span head, const ReadOptions *options);

/* Whether the head opens an object that must be read whole before its form can be told. */
bool dialect_needs_whole_json(Span head);

MUST_USE bool dialect_of_json(Span head, const ReadOptions *options, const InputShape *shape,
                              const Notation *notation, Dialect *dialect, Fault *fault);

/* Gives a column to each new key of the objects in `text`, up to the first malformed one. */
void dialect_add_keys(Dialect *dialect, Span text);
