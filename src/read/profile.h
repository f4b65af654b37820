/* What each column holds in the head of a table. */
#pragma once

#include "read/table.h"

typedef struct {
    CellKind kind;
    size_t kinds[N_KINDS];
    size_t totals;         /* cells such as "Total" */
    size_t integers;       /* numbers with no decimal mark */
    size_t points, commas; /* numbers whose mark cannot be a thousands separator */
} ColumnProfile;

typedef struct {
    size_t rows;
    bool complete;          /* there are no other rows */
    ColumnProfile *columns; /* [width] */
    bool broken;            /* a malformed record came after `rows` */
    Error breakage;
} Profile;

Profile profile_new(const Table *table);
void profile_free(Profile *profile);

/* Sets the decimal marks of table->style, from the columns that are `numeric`[width]. */
void profile_choose_marks(const Profile *profile, const bool *numeric, Table *table);
