/* A family applied to a file's columns. Its parameters are described as data, so that holding,
 * counting, accelerating, printing, saving and loading are each written once. */
#pragma once

#include "base/error.h"
#include "model/schema.h"

enum {
    MAX_PARAMS = 3, /* the weight, and two of the family's */
    MAX_COMPONENTS = 1000,
    MAX_MODEL_VALUES = 10000000, /* numbers in all components together */
};

typedef enum {
    DOMAIN_WEIGHT,      /* the mixing weight: sums to 1 over the components */
    DOMAIN_UNIT,        /* from 0 to 1 */
    DOMAIN_NONNEGATIVE, /* 0 or more */
    DOMAIN_SIMPLEX,     /* each of the parameter's spans sums to 1 */
    DOMAIN_LOCATION,    /* any real; its scale is that of the covariance that follows it */
    DOMAIN_COVARIANCE,  /* symmetric and positive definite */
} Domain;

typedef enum {
    EXTENT_SCALAR,
    EXTENT_COLUMNS, /* one number a column; in JSON an array */
    EXTENT_LEVELS,  /* one a level, column after column; in JSON {column: {level: x}} */
    EXTENT_MATRIX,  /* columns by columns, stored as param_matrix_index() says */
} Extent;

typedef enum {
    COVARIANCE_FULL,
    COVARIANCE_DIAG,
    COVARIANCE_TIED,
    COVARIANCE_SPHERICAL,
    N_COVARIANCES,
} Covariance;

extern const char *const COVARIANCE_NAMES[N_COVARIANCES];

typedef struct {
    const char *name;
    Domain domain;
    Extent extent;
    /* Set by model_init(). */
    size_t offset; /* within a component */
    size_t size;
    bool shared; /* equal in every component */
} Param;

enum { MAX_PRIOR_VALUES = 2 };

typedef struct {
    bool given; /* --prior */
    double values[MAX_PRIOR_VALUES];
    double weight_shape; /* --weight-prior, or 0 for none */
} Prior;

typedef struct Family Family;

/* Owns nothing: `schema` must outlive it. */
typedef struct {
    const Family *family;
    const Schema *schema;
    Covariance covariance;
    Prior prior;
    size_t n_params;
    Param params[MAX_PARAMS]; /* params[0] is "weight" */
    size_t size;              /* numbers in one component, its weight included */
} Model;

/* Lays out the parameters, given `family`, `schema` and `covariance`. */
void model_init(Model *model);

/* Refuses k components past MAX_COMPONENTS or MAX_MODEL_VALUES. Call it before making a Mixture. */
MUST_USE bool model_check_size(const Model *model, size_t k, Error *error);

static inline bool model_has_prior(const Model *model) {
    return model->prior.given || model->prior.weight_shape > 0;
}

/* Whether a covariance is stored as a whole matrix, and not as its diagonal or one variance. */
static inline bool model_has_correlations(const Model *model) {
    return model->covariance == COVARIANCE_FULL || model->covariance == COVARIANCE_TIED;
}

#define PARAM_ZERO SIZE_MAX

/* Where element (i, j) of a matrix is within a component, or PARAM_ZERO if it is 0 by structure. */
size_t param_matrix_index(const Model *model, const Param *param, size_t i, size_t j);

/* The standard deviation of a column in one component of a model with a covariance. */
double component_deviation(const Model *model, const double *component, size_t column);

/* A simplex parameter is a run of spans that each sum to 1: one a column for EXTENT_LEVELS. */
size_t param_spans(const Model *model, const Param *param);
size_t param_span_size(const Model *model, const Param *param, size_t span);

/* One number of a component as a table shows it: "weight", "mean.height", "probs.colour.red". */
typedef struct {
    char *name;
    size_t param; /* index in Model.params */
    size_t index; /* within a component */
} Entry;

/* Lists a component's numbers, the weight first. A matrix gives its upper triangle, less what is 0
 * by structure. Returns their count. */
size_t model_entries_new(const Model *model, Entry **entries);
void model_entries_free(Entry *entries, size_t count);
size_t model_entry_count(const Model *model);
