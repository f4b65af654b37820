/* A distribution of one number. With this, a family gets regression, censoring, truncation,
 * cutoffs, tails and plotted curves, and needs no Steps of its own.
 *
 * Its parameters are single numbers, of which the centre comes first. The predictor is the centre
 * on the scale of its link, where covariates add. A `row` is {x}, or {x, size} if the family has
 * trials or an exposure. An angle's size is its period. */
#pragma once

#include "kernel/block.h"
#include "model/encoded_term.h"

enum { MAX_UNIVARIATE_PARAMS = 3, MAX_UNIVARIATE_FEATURES = 2, MAX_UNIVARIATE_CONSTANTS = 8 };

typedef enum { LINK_IDENTITY, LINK_LOG, LINK_LOGIT } Link;

/* A block's rows under one component. Each array is aligned, and holds `count` numbers. */
typedef struct {
    size_t count;
    const double *features[MAX_UNIVARIATE_FEATURES];
    const double *predictor, *centre;
    const double *complement; /* under the logit link: 1 - centre, precisely */
    const double *others;     /* the parameters after the centre */
    const double *constants;  /* what Univariate.prepare() wrote */
    bool alike;               /* there are no covariates, so all have the same centre */
} Cases;

/* NOLINTNEXTLINE(bugprone-macro-parentheses): `i` is declared */
#define EACH_CASE(i, cases) _Pragma("omp simd") for (size_t i = 0; i < (cases)->count; i++)

/* Of each case's log density, by the predictor and then by each other parameter. The information
 * only sets the length of a step, so it may be expected, observed, or the square of the score. Its
 * diagonal must not be negative, and what is below the diagonal starts as 0. */
typedef struct {
    _Alignas(64) double score[MAX_UNIVARIATE_PARAMS][BLOCK_ROWS];
    double information[MAX_UNIVARIATE_PARAMS][MAX_UNIVARIATE_PARAMS][BLOCK_ROWS];
} Derivatives;

struct Univariate {
    const Steps *steps; /* always &ROWWISE_STEPS */
    Link link;

    /* Writes what the two loops read of a row. Returns the part of its log density that no
     * parameter changes, which log_densities() leaves out. */
    double (*encode)(const double *row, double features[MAX_UNIVARIATE_FEATURES]);
    void (*log_densities)(const Cases *cases, double *out);
    void (*derivatives)(const Cases *cases, Derivatives *out);

    /* log P(X <= x), or with `upper` log P(X > x). Each keeps its precision where it is small. A
     * count's `x` is whole, and every `x` lies within the support. */
    double (*log_tail)(const double *params, double x, double size, bool upper);
    /* The mean of X, if that is not the centre times the size. */
    double (*mean)(const double *params);

    /* A row's value on the scale of the predictor, such as log x. */
    double (*working)(const double *row);
    /* Rough values of the other parameters, if working values have this variance about `centre`. */
    void (*guess)(double centre, double variance, double *others);
    /* Only for a free spread, whose likelihood has no bound: that variance, as guess() inverts it.
     */
    double (*variance)(double centre, const double *others);

    /* Optional. Computes, once a pass, what the two loops need of a component's parameters. With
     * covariates, the centre is that at their means. */
    void (*prepare)(const Term *term, const double *params, double *constants);
    /* Optional. Better steps for a regression on exact values, with no prior. */
    const Steps *exact_steps;
    /* In place of log_tail(), where that would not serve: as univariate_log_between(). */
    double (*log_between)(const Term *term, const double *params, double lower, double upper);
    /* Optional. Whether the derivatives of these cases are linear in their features. The mean
     * features then stand for all, as a single case. */
    bool (*is_linear)(const Cases *cases);
    /* The two loops also serve a case that is only known to exceed its value, which spares its
     * tails. Its second feature is then 1, and otherwise 0. */
    bool takes_survivors;
    /* Optional. What a row costs with covariates beyond the cheap families', as pass_cost(). */
    double regression_cost;
    /* Optional. Refuses data that cannot be fitted. */
    bool (*check)(const EncodedTerm *encoded, Error *error);
};

double link_apply(Link link, double centre);
double link_invert(Link link, double predictor);

/* The derivative of the predictor by the centre. */
double link_slope(Link link, double centre);

/* The term's distribution, or NULL unless it is on one number. */
const Univariate *term_univariate(const Term *term);

/* Writes the parameters that a component has at one row, the centre first. `covariates` are the
 * row's, or NULL for their means. */
void univariate_at(const Term *term, const double *params, const double *covariates,
                   double local[MAX_UNIVARIATE_PARAMS]);

/* At one value, from such parameters. It is -INFINITY outside the support. `constants` are from
 * Univariate.prepare(). */
double univariate_log_density(const Term *term, const double *local, const double *constants,
                              double x, double size);

/* log P(lower <= X <= upper), from such parameters. Either end may be infinite. */
double univariate_log_between(const Term *term, const double *local, double size, double lower,
                              double upper);

double univariate_mean(const Term *term, const double *local, double size);
