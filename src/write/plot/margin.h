/* One column of numbers by itself: its values in the data, and its distribution in each component.
 * A count out of varying trials or exposures is taken as a rate. */
#pragma once

#include "model/mixture.h"
#include "write/plot/subset.h"

typedef struct {
    const Term *term; /* of its alternatives, the last */
    size_t column;    /* within the term */
} Variable;

/* Lists the model's columns of numbers in `*variables`, which the caller frees. */
size_t variables_list(const Model *model, Variable **variables);

/* Its column, as the user would name it. */
const char *variable_name(const Model *model, Variable variable);

/* Whether the term's parameters are the shares of its columns or levels. It has no Variable. */
bool term_has_shares(const Term *term);

typedef struct {
    const Mixture *mixture;
    const Dataset *data;
    Variable variable;
    char name[160];
    Measure measure; /* of a censored row, the lower bound */
    Measure upper;   /* the same as `measure` if no row can be censored */
    Measure size;    /* its place is NO_SIZE if rows have none */
    Range limits;    /* outside which no value can be seen */
    Range cycle;     /* of angles: the turn into which they are wrapped. Otherwise the whole line */
} Margin;

Margin margin_of(const Mixture *mixture, const Dataset *data, Variable variable);

static inline bool margin_is_rate(const Margin *margin) {
    return margin->measure.size_place != NO_SIZE;
}

static inline bool margin_is_count(const Margin *margin) {
    return margin->variable.term->input.whole;
}

static inline bool margin_is_angle(const Margin *margin) {
    return margin->variable.term->input.angle;
}

static inline bool margin_is_binary(const Margin *margin) {
    return margin_is_count(margin) && !margin_is_rate(margin) && margin->limits.high == 1;
}

/* What a row says of the value: both ends are equal if it is exact, and NAN if it is missing. */
Range margin_bounds(const Margin *margin, const double *row);

/* What an axis should span. A log axis with nothing to show gets a decade. */
Range margin_range(const Margin *margin, Spacing spacing);

/* The variable's term in component k. */
const Term *margin_term(const Margin *margin, size_t k);

/* These are of component k, at the size and covariates of `row`. */

/* The chance of a value that can be seen, and is at most x. */
double margin_below(const Margin *margin, size_t k, const double *row, double x);

/* The value, within a range, that has such a share of the visible ones below it. An angle's is
 * counted from opposite the component, so it may lie outside the cycle. */
double margin_quantile(const Margin *margin, size_t k, const double *row, double share,
                       Range within);

/* Of all values, seen or not. */
double margin_mean(const Margin *margin, size_t k, const double *row);

/* A row that has the variable, and is of middling size. */
const double *margin_usual_row(const Margin *margin);
