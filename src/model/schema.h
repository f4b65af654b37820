/* What a family asks of a file, and which of the file's columns gave it. */
#pragma once

#include <stdbool.h>

#include "base/names.h"
#include "base/span.h"

typedef enum {
    INPUT_TRIALS,  /* a row is {successes, trials} */
    INPUT_NUMBER,  /* {x}, or always {x, exposure} if the shape has `exposure` (1 by default) */
    INPUT_NUMBERS, /* one number a column */
    INPUT_LEVELS,  /* one answer a column: its number in Schema.levels, or LEVEL_MISSING */
} InputKind;

typedef struct {
    InputKind kind;
    bool whole;       /* numbers have no fraction, and are at most 2^53 */
    bool nonnegative; /* numbers are at least 0 */
    bool exposure;    /* INPUT_NUMBER: --exposure applies */
    bool sized;       /* a row shares out a number of trials, which `sample` takes from --size */
} InputShape;

typedef enum {
    ROLE_SUCCESSES,
    ROLE_FAILURES,
    ROLE_TRIALS,
    ROLE_TOSSES, /* strings such as HTTHT */
    ROLE_EXPOSURE,
    ROLE_FREQ,
    ROLE_LABEL,
    N_ROLES,
} Role;

/* "successes", "failures" and so on: the key under `columns` in JSON. */
extern const char *const ROLE_NAMES[N_ROLES];

/* Owns its strings. Columns of a file without a header are named by their number from 1. */
typedef struct {
    char *roles[N_ROLES]; /* the column in each role, or NULL */
    double size;          /* the trials of every row if no column gives them, else 0 */
    size_t n_columns;     /* the data columns; none for INPUT_TRIALS, one for INPUT_NUMBER */
    char **columns;       /* [n_columns] */
    bool unnamed;         /* a hand-written model gave no names, so `columns` are placeholders */
    Names *levels;        /* [n_columns] for INPUT_LEVELS, else NULL */
    Names labels;         /* the labels of the first components */
} Schema;

/* The number of values in a row of a Dataset. */
size_t schema_width(const Schema *schema, const InputShape *shape);

/* The number of a level or label, or NAMES_ABSENT. 1 is also 1.0, whichever of them is known. */
size_t schema_find_level(const Names *known, Span text);

void schema_free(Schema *schema);
