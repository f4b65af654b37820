/* Finds a table's columns by name or number, and keeps track of those that are taken. */
#pragma once

#include "read/plan/profile.h"

#define NO_COLUMN SIZE_MAX

typedef struct {
    size_t count;
    size_t *at;
} ColumnList;

void columns_append(ColumnList *list, size_t column);

/* The columns that have each spelling. */
typedef struct {
    Names spellings;
    size_t *column; /* [spellings.count], or NO_COLUMN if several share it */
} ColumnIndex;

typedef struct {
    const Parser *parser;
    size_t width;
    Profile profile;
    ColumnIndex exact, folded;
    size_t most_commas;    /* in any name */
    char **names;          /* [width], for results: a number replaces an empty or shared name */
    const char **taken_by; /* [width]: the option or role that took the column, or NULL */
} Columns;

Columns columns_new(const Parser *parser);
void columns_free(Columns *columns);

/* Fails with the file's name before the message. */
PRINTF_LIKE(3) bool columns_fail(const Columns *columns, Error *error, const char *format, ...);

/* The names of some columns, or of all if `list` is NULL, as a message can list them. */
typedef struct {
    char text[240];
} ColumnNames;
ColumnNames columns_describe(const Columns *columns, const ColumnList *list);

/* Fails if there are such columns. The question ends in an option, which they follow as its value.
 * Frees the list. */
MUST_USE bool columns_doubt(const Columns *columns, ColumnList *doubted, const char *question,
                            Error *error);
#define NO_ANSWER "may not be an answer; name the answers with --columns, or give --exclude"

/* The column that a saved model calls `name`, or NO_COLUMN. */
size_t columns_named(const Columns *columns, Span name);

/* The same, but its absence is an error, which `option` could mend. */
MUST_USE bool columns_find_saved(const Columns *columns, const char *name, const char *option,
                                 size_t *column, Error *error);

/* Finds the COL of `option`. */
MUST_USE bool columns_find(const Columns *columns, const char *option, Span col, size_t *column,
                           Error *error);

/* Appends the columns of a LIST, which may hold ranges. */
MUST_USE bool columns_find_list(const Columns *columns, const char *option, const char *items,
                                ColumnList *list, Error *error);

/* Refuses a column that is taken already. */
MUST_USE bool columns_take(Columns *columns, size_t column, const char *option, Error *error);

/* Takes the columns of --exclude, but for those that have a role. */
MUST_USE bool columns_exclude(Columns *columns, const char *items, Error *error);

bool columns_is_excluded(const Columns *columns, size_t column);

/* Drops what is excluded from the list, so that -c 2-9 --exclude 5 works, and takes the rest. */
MUST_USE bool columns_take_list(Columns *columns, ColumnList *list, const char *option,
                                Error *error);

/* Whether it has whole numbers, and a name such as record_id. */
bool columns_is_identifier(const Columns *columns, size_t column);

/* Whether the column is neither taken, nor a row identifier, nor the `source` of a sample. */
bool columns_is_free(const Columns *columns, size_t column);

/* The free columns whose kind is in the mask, which has bit k for TokenKind k. Free its `at`. */
ColumnList columns_of_kind(const Columns *columns, unsigned kinds);

/* Whether the column has one of these names, which single spaces separate. */
bool columns_is_called(const Columns *columns, size_t column, const char *names);
