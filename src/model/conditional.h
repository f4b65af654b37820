/* A mixture of one number, at one size and one set of covariates: a curve over that number. */
#pragma once

#include "model/mixture.h"
#include "model/univariate.h"

typedef struct {
    const Term *term;
    double weight;
    double local[MAX_UNIVARIATE_PARAMS], constants[MAX_UNIVARIATE_CONSTANTS];
} ConditionalComponent;

typedef struct {
    size_t k;
    ConditionalComponent *components;
    double size;
    double period; /* of an angle, or else 0 */
    bool whole;
    Bounds range; /* of the values that can be seen */
} Conditional;

/* Whether a row is one number, and every family can give its distribution. */
bool conditional_applies(const Model *model);

/* `row` is as in a Dataset, and its own value is ignored. With `typical`, so are its covariates, in
 * favour of their means and the mean weights. */
Conditional conditional_new(const Mixture *mixture, const double *row, bool typical);
void conditional_free(Conditional *conditional);

/* The logarithm of component k's weight times its density. */
double conditional_log_joint(const Conditional *conditional, size_t k, double x);

/* Of the whole mixture, and not scaled up for truncation. */
double conditional_log_density(const Conditional *conditional, double x);

/* The share of component k, or of the mixture, that lies within these bounds and can be seen. */
double conditional_share(const Conditional *conditional, size_t k, Bounds bounds);
double conditional_chance(const Conditional *conditional, Bounds bounds);

/* Ascending values of the number, close enough together to follow each component's density, and
 * reaching far into the tails. The caller frees them. */
double *conditional_knots(const Conditional *conditional, size_t *count);

/* A value strictly between two, or NAN if there is none. */
double conditional_between(const Conditional *conditional, double low, double high);

/* Narrows bounds at which `holds` differs, onto the place where it changes. */
typedef bool Predicate(const void *context, double x);
Bounds conditional_bisect(const Conditional *conditional, Bounds bounds, Predicate *holds,
                          const void *context);
