/* A block of parameters, described as data, so that holding, tying, counting, accelerating,
 * printing, saving and loading are each written once. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "model/schema.h"

typedef enum {
    DOMAIN_WEIGHT,      /* the mixing weight: sums to 1 over the components */
    DOMAIN_UNIT,        /* from 0 to 1 */
    DOMAIN_NONNEGATIVE, /* 0 or more */
    DOMAIN_SIMPLEX,     /* each of the parameter's spans sums to 1 */
    DOMAIN_REAL,
    DOMAIN_POSITIVE,
    DOMAIN_DEFINITE, /* a symmetric, positive definite matrix */
} Domain;

typedef enum {
    EXTENT_SCALAR,
    EXTENT_COLUMNS, /* one number a column; in JSON an array */
    EXTENT_LEVELS,  /* one a level, column after column; in JSON {column: {level: x}} */
    EXTENT_DESIGN,  /* an intercept, then one a covariate; in JSON {name: x} */
    /* These are all shown as a matrix of columns by columns. */
    EXTENT_MATRIX,   /* stored whole, by rows */
    EXTENT_DIAGONAL, /* stored as its diagonal */
    EXTENT_IDENTITY, /* stored as one multiple of the identity */
} Extent;

typedef struct Term Term;
typedef struct Manifold Manifold;

typedef struct {
    const char *name;
    Domain domain;
    Extent extent;
    bool centre;      /* it says where a component lies, and so is the one that --init gives */
    bool reciprocal;  /* users see and give the reciprocal of its value, so 0 is their infinity */
    bool preset;      /* Family.preset() sets it, and it is then held */
    bool can_share;   /* Steps.pool() estimates it if it is shared */
    bool shared;      /* equal in every component */
    const char *root; /* of a matrix: what people call the square roots of its diagonal, or NULL */
    const Manifold *manifold; /* or NULL. Steps.pool() estimates it if it has one */

    /* Set by model_init(). */
    const Term *term;     /* NULL for the weight and its coefficients */
    const Design *design; /* for EXTENT_DESIGN */
    size_t offset;        /* its first slot. A slot is a place among a component's values */
    size_t size;
    bool has_ties;
} Param;

#define NO_SLOT SIZE_MAX

/* Whether a maximum can lie on the domain's edge. */
static inline bool domain_is_closed(Domain domain) {
    return domain <= DOMAIN_SIMPLEX;
}

/* Turns a value into the number that users see, or that back into the value. */
double param_shown(const Param *param, double value);

/* What a number must be, such as "above 0", if `value` is not that; else NULL. */
const char *domain_demand(Domain domain, double value);

static inline bool param_is_matrix(const Param *param) {
    return param->extent >= EXTENT_MATRIX && param->extent <= EXTENT_IDENTITY;
}

/* The numbers that it has, given its term's columns. */
size_t param_count(const Param *param);

/* The slot of element (i, j) of a matrix, or NO_SLOT if that is 0 by structure. */
size_t param_matrix_slot(const Param *param, size_t i, size_t j);

/* The slot that always equals `slot`, across the diagonal of a matrix; or else `slot` itself. */
size_t param_mirror(const Param *param, size_t slot);

/* A simplex parameter is a run of spans that each sum to 1: one a column for EXTENT_LEVELS. */
size_t param_spans(const Param *param);
size_t param_span_size(const Param *param, size_t span);

/* Of EXTENT_DESIGN: the name of coefficient i. */
const char *param_coefficient_name(const Param *param, size_t i);

/* The size against which the value in `slot` is known: a mean's is a standard deviation. */
double param_scale(const Param *param, const double *component, size_t slot);

/* The length of its cycle if it is an angle, and otherwise 0. */
double param_period(const Param *param);
