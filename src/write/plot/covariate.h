/* One column of a design as an axis, and the made-up rows that lie along it. */
#pragma once

#include "model/model.h"
#include "write/plot/subset.h"

typedef struct {
    const Dataset *data;
    const Design *design;
    const Regressor *regressor;
    size_t design_place, place; /* of all the design's covariates in a row, and of its own */
    bool binary;                /* it is a number that has two values */
    Range range;                /* of its values, or of its levels' numbers */
    Subset sorted;              /* rows by its value */
    bool *follows;              /* [design->count]: what is a function of it, such as its square */
    bool holds_others;          /* some covariate is neither its own nor such a function */
} Covariate;

Covariate covariate_new(const Model *model, const Dataset *data, DesignId id, size_t regressor,
                        Spacing spacing);
void covariate_free(Covariate *covariate);

/* Whether a regressor is a function of an earlier one. */
bool covariate_is_derived(const Model *model, const Dataset *data, DesignId id, size_t regressor);

/* Its value in a row, or the number of its level. */
double covariate_of(const Covariate *covariate, const double *row);

/* Sets the design's covariates in a row: this one to `value`, those that follow it to suit, and the
 * others to their means. */
void covariate_put(const Covariate *covariate, double value, double *row);

Axis covariate_axis(const Covariate *covariate, Spacing spacing);
