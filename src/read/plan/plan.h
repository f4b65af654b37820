/* Which column gives what: from the options, then a saved model, then what is evident. */
#pragma once

#include "read/plan/columns.h"

typedef struct {
    InputShape shape;
    Columns columns;
    size_t role[N_ROLES]; /* or NO_COLUMN */
    double size;          /* the trials of every row, or 0 */
    ColumnList data, by;
    Notation notation;
    bool *tick_box; /* [columns.width]: an empty cell is an answer */

    bool inferred;        /* nothing named the data columns */
    bool binary;          /* the size is 1 only because none was given */
    bool pair;            /* only their numbers gave two columns their roles */
    double pair_trials;   /* which every row must then have */
    ColumnList watched;   /* left out for being empty in the head, so they must stay so */
    unsigned vital_kinds; /* bit k: TokenKind k would have made such a column data */
    char *unused_freq;    /* a warning, or NULL */
} ColumnPlan;

/* May have the parser read ahead. Call plan_free() whether or not it succeeds. */
MUST_USE bool plan_make(Parser *parser, ColumnPlan *plan, Error *error);
void plan_free(ColumnPlan *plan);

/* The values in a row of a Dataset. */
size_t plan_width(const ColumnPlan *plan);

/* A schema with no levels or labels yet, and groups with no keys. */
Schema plan_schema(const ColumnPlan *plan);
Groups plan_groups(const ColumnPlan *plan);
