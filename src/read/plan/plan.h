/* Which column gives what: from the options, then a saved model, then what is evident. */
#pragma once

#include "read/plan/columns.h"

/* A run of a row's values that one factor of the likelihood takes: a number, a pair of counts, or
 * all the columns of a part that has several in one. It is there or missing on its own. */
typedef struct {
    const InputShape *shape;
    size_t first, count; /* its columns, in ColumnPlan.data. A lone pair has only its roles */
    size_t place, width; /* its values */
} Field;

typedef size_t PairRoles[N_PAIR_ROLES];

typedef struct {
    size_t column;
    DesignId design;
    size_t index; /* among that design's regressors */
    bool factor;
} RegressorPlan;

/* One of a row's leading values, in a file that has no response. */
typedef struct {
    size_t column; /* or NO_COLUMN */
    NumberRange range;
    double otherwise;
} Condition;

typedef struct {
    const RowShape *row;
    InputShape shape; /* of the first part. Columns are inferred only where that is the only one */
    Columns columns;
    size_t role[N_ROLES]; /* or NO_COLUMN */
    double size;          /* the trials of every row, or 0 */
    ColumnList data, by;
    Notation notation;
    bool *tick_box; /* [columns.width]: an empty cell is an answer */

    /* Where pairs of counts are listed, each has one column among the data, and `role` has none. */
    ColumnList pairs[N_PAIR_ROLES];
    PairRoles *pair_roles; /* [columns.width], by that column; or NULL */

    /* A row of a Dataset. */
    size_t n_fields, width;
    Field *fields;
    uint8_t *part; /* [data.count] */
    size_t *place; /* [data.count] */
    bool has_levels;
    bool may_censor, censored; /* the row has one response; and an upper bound for it, */
    size_t upper_place;        /* which is here */
    bool has_survey;
    size_t n_regressors, first_regressor; /* the latter is a place */
    RegressorPlan *regressors;
    Condition *conditions; /* [first_regressor] in the place of fields, or NULL */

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

/* Of data column i. */
static inline const InputShape *plan_shape(const ColumnPlan *plan, size_t i) {
    return &plan->row->parts[plan->part[i]].input;
}

/* The columns of a field of INPUT_TRIALS, by role. */
static inline const size_t *plan_pair(const ColumnPlan *plan, const Field *field) {
    return plan->pair_roles ? plan->pair_roles[plan->data.at[field->first]] : plan->role;
}

static inline size_t plan_regressor_place(const ColumnPlan *plan, size_t i) {
    return plan->first_regressor + i;
}

static inline Regressor *plan_regressor(const ColumnPlan *plan, size_t i, const Schema *schema) {
    return &schema_design(schema, plan->regressors[i].design)
                ->regressors[plan->regressors[i].index];
}

/* A schema with no levels or labels yet, and groups with no keys. */
Schema plan_schema(const ColumnPlan *plan);
Groups plan_groups(const ColumnPlan *plan);
