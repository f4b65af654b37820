/* The covariates of a linear predictor, apart from its intercept. */
#pragma once

#include <stdbool.h>

#include "base/error.h"
#include "base/names.h"
#include "model/dataset.h"

enum { MAX_COVARIATES = 500 }; /* in a design, with factors spelt out */

/* A column of the file that gives covariates. */
typedef struct {
    char *name;
    bool factor;
    Names levels; /* of which the first is the baseline, and each other has an indicator */
    size_t first; /* its first covariate */
} Regressor;

/* {0} is none. */
typedef struct {
    size_t count;
    char **names;               /* "age", "sex=male" */
    double *means, *deviations; /* over the rows, or 0 and 1 if none has been read */
    size_t n_regressors;
    Regressor *regressors;
    bool awaited; /* the options ask for covariates, but no file has been read */
} Design;

typedef enum { DESIGN_CENTRE, DESIGN_WEIGHTS, N_DESIGNS } DesignId;

/* "covariates" and "weight_covariates": the keys under `columns` in JSON. */
extern const char *const DESIGN_NAMES[N_DESIGNS];

/* "coef" and "weight_coef": the parameters that multiply them. */
extern const char *const COEFFICIENT_NAMES[N_DESIGNS];

static inline bool design_is_used(const Design *design) {
    return design->count > 0 || design->awaited;
}

/* The covariates that it gives. */
static inline size_t regressor_width(const Regressor *regressor) {
    return !regressor->factor ? 1 : regressor->levels.count - (regressor->levels.count > 0);
}

/* "sex=male", for free(). */
char *regressor_level_name(const Regressor *factor, size_t level);

/* Appends a regressor, which has no levels yet. */
Regressor *design_add(Design *design, const char *name, bool factor);

/* The regressor of that name, in either case; or NULL. */
const Regressor *design_find(const Design *design, const char *name);

/* Names the covariates, once all the levels are known. */
MUST_USE bool design_complete(Design *design, Error *error);

/* Turns a number or a level's code for each regressor into the covariates. A negative code gives
 * NAN. */
void design_expand(const Design *design, const double *cells, double *covariates);

/* Sets the means and deviations from rows that have the covariates at `place`. */
void design_measure(Design *design, const Dataset *data, size_t place);

/* The sums over such rows of the products of the standardised covariates: a square, for free(). */
double *design_cross_products(const Design *design, const Dataset *data, size_t place);

/* Whether any such row has this level. */
bool regressor_has_level(const Regressor *factor, size_t level, const Dataset *data, size_t place);

void design_free(Design *design);
