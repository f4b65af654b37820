/* Which column gives what: from the options, then a saved model, then what is evident. */
#pragma once

#include "read/plan/columns.h"

typedef struct {
    InputShape shape;
    Columns columns;
    size_t role[N_ROLES]; /* or NO_COLUMN */
    double size;          /* the trials of every row, or 0 */
    ColumnList data, by;
    bool *tick_box; /* [columns.width]: an empty cell is an answer */

    bool inferred; /* nothing named the data columns */
    bool binary;   /* the size is 1 only because none was given */
    /* The column in ROLE_FAILURES could as well be the trials: only all rows together can tell. */
    bool pair;
    ColumnList watched; /* left out for being empty in the head, so they must stay so */
    char *unused_freq;  /* a warning, or NULL */
} ColumnPlan;

/* Also sets how the table writes numbers. Call plan_free() whether or not it succeeds. */
MUST_USE bool plan_make(Parser *parser, const InputShape *shape, ColumnPlan *plan, Error *error);
void plan_free(ColumnPlan *plan);

/* The values in a row of a Dataset. */
size_t plan_width(const ColumnPlan *plan);

/* A schema with no levels or labels yet, and groups with no keys. */
Schema plan_schema(const ColumnPlan *plan);
Groups plan_groups(const ColumnPlan *plan);
