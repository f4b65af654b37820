/* What each column holds in the head of a table. */
#pragma once

#include "read/plan/progression.h"
#include "read/table/parser.h"

typedef struct {
    TokenKind kind;
    size_t kinds[N_KINDS];
    char *first;        /* the cell of the first row */
    Names texts;        /* the first few that differ */
    uint64_t recurring; /* bit i: text i came again */
    bool sequences;     /* some cell has three tosses or more */
    size_t empties;     /* of the missing cells, those with nothing in them */
    Progression numbers;
    size_t bounds;         /* of the numbers, those such as <2 */
    size_t integers;       /* numbers with no decimal mark */
    size_t points, commas; /* numbers whose mark cannot be a thousands separator */
} ColumnProfile;

typedef struct {
    size_t rows, width;
    bool complete;          /* there are no other rows */
    ColumnProfile *columns; /* [width] */
    bool has_signs;         /* the head has a < or a >, so all of it is looked at */
    bool broken;            /* a malformed record came after `rows` */
    Error breakage;
} Profile;

Profile profile_new(const Parser *parser);
void profile_free(Profile *profile);

/* Whether the text is known to come more than once. */
bool profile_recurs(const ColumnProfile *column, Span text);

/* The parser's notation, whose lists it borrows, with the decimal marks of the columns that are
 * `numeric`[width]. */
Notation profile_choose_notation(const Profile *profile, const bool *numeric, const Parser *parser);
