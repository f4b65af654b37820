/* What a family asks of a file, and which of the file's columns gave it. */
#pragma once

#include <stdbool.h>

#include "base/names.h"
#include "base/span.h"
#include "model/design.h"

typedef enum {
    INPUT_TRIALS,  /* a row is {successes, trials} */
    INPUT_NUMBER,  /* {x}, or always {x, exposure} if the shape has `exposure` (1 by default) */
    INPUT_NUMBERS, /* one number a column */
    INPUT_LEVELS,  /* one answer a column: its number in Schema.levels, or LEVEL_MISSING */
} InputKind;

/* The numbers that a family can explain. Each includes the next, but for the last two. */
typedef enum {
    SUPPORT_REAL,
    SUPPORT_NONNEGATIVE,
    SUPPORT_POSITIVE,
    SUPPORT_UNIT, /* between 0 and 1, without the ends */
    SUPPORT_ZERO,
    SUPPORT_PROBABILITY, /* from 0 to 1, with the ends */
} Support;

typedef struct {
    InputKind kind;
    bool whole; /* numbers have no fraction, and are at most 2^53 */
    Support support;
    bool gaps;     /* INPUT_NUMBERS: the family takes a row of which only some are missing */
    bool exposure; /* INPUT_NUMBER: --exposure applies */
    bool sized;    /* a row shares out a number of trials, which `sample` takes from --size */
    bool angle;    /* INPUT_NUMBER: --period applies */
} InputShape;

bool support_holds(Support support, double x);

static inline bool input_is_one_number(const InputShape *shape) {
    return shape->kind == INPUT_TRIALS || shape->kind == INPUT_NUMBER;
}

/* What either can explain. */
InputShape input_merged(InputShape a, InputShape b);

/* The values that so many columns give a row. A one-number shape repeats for each column. */
size_t input_width(const InputShape *shape, size_t n_columns);

/* Whether too many of the values are NAN for the rest to be used. */
bool input_is_missing(const InputShape *shape, const double *values, size_t width);

/* Whether the values tell nothing: there is no trial, no exposure, or no answer. */
bool input_is_empty(const InputShape *shape, const double *values, size_t width);

typedef enum {
    ROLE_SUCCESSES,
    ROLE_FAILURES,
    ROLE_TRIALS,
    ROLE_TOSSES, /* strings such as HTTHT */
    ROLE_EXPOSURE,
    ROLE_FREQ,
    ROLE_LABEL,
    ROLE_LOWER,
    ROLE_UPPER,
    ROLE_EVENT,
    ROLE_UNIT,
    ROLE_SAMPLING_WEIGHTS,
    ROLE_CLUSTER,
    N_ROLES,
} Role;

enum { N_PAIR_ROLES = ROLE_TRIALS + 1 }; /* the roles that make up a pair of counts */

/* "successes", "failures" and so on: the key under `columns` in JSON. */
extern const char *const ROLE_NAMES[N_ROLES];

/* The values from `low` to `high`, ends included. */
typedef struct {
    double low, high;
} Bounds;

/* Owns its strings. Columns of a file without a header are named by their number from 1. */
typedef struct {
    char *roles[N_ROLES]; /* the column in each role, or NULL */
    double size;          /* the trials of every row if no column gives them, else 0 */
    double period;        /* of angles, or 0 for radians */
    size_t n_columns;     /* the data columns; none for a single pair of INPUT_TRIALS */
    char **columns;       /* [n_columns] */
    /* Where pairs of counts are among the data columns, these stand in for their `roles`. A pair
     * goes by the name of its successes, or else of its failures. */
    Names pairs[N_PAIR_ROLES];
    uint8_t *parts; /* [n_columns], ascending: the part of each; or NULL if there is only one */
    bool unnamed;   /* a hand-written model gave no names, so `columns` are placeholders */
    Names *levels;  /* [n_columns] if any part is INPUT_LEVELS, else NULL */
    Names labels;   /* the labels of the first components */

    /* These values follow the parts' in a row, in this order. */
    bool censored; /* the one data column holds lower bounds, and this value the upper */
    Design covariates, weight_covariates;

    bool truncated; /* only values within `seen` could be in the data */
    Bounds seen;
} Schema;

/* If a schema has any of these roles, its rows end with all three values. Units and clusters are
 * keys, which can only be compared. */
enum { SURVEY_UNIT, SURVEY_CLUSTER, SURVEY_WEIGHT, SURVEY_WIDTH };

static inline bool schema_has_survey(const Schema *schema) {
    return schema->roles[ROLE_UNIT] || schema->roles[ROLE_CLUSTER] ||
           schema->roles[ROLE_SAMPLING_WEIGHTS];
}

/* Like strchr(), it leaves to the caller whether the result may be changed. */
static inline Design *schema_design(const Schema *schema, DesignId id) {
    return (Design *)(id == DESIGN_CENTRE ? &schema->covariates : &schema->weight_covariates);
}

/* Of both designs. */
static inline size_t schema_covariate_count(const Schema *schema) {
    return schema->covariates.count + schema->weight_covariates.count;
}

/* How many of the data columns a part has. */
size_t schema_part_columns(const Schema *schema, size_t part);

/* Whether no file has been read into it. */
bool schema_is_blank(const Schema *schema);

/* The number of a level or label, or NAMES_ABSENT. 1 is also 1.0, whichever of them is known. */
size_t schema_find_level(const Names *known, Span text);

void schema_free(Schema *schema);
