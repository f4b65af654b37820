#include "family/shared/intervals.h"

#include <math.h>
#include <string.h>

static const double DIFFERENCE = 3e-5; /* near the cube root of a tail's precision */

/* One row under one component. */
typedef struct {
    double lower, upper, size;
    double values[MAX_UNIVARIATE_PARAMS]; /* the predictor, and the other parameters */
} Interval;

static Interval interval_at(const EncodedTerm *encoded, const Block *block, const Cases *cases,
                            size_t i) {
    const Term *term = encoded->term;
    const double *row = dataset_row(encoded->data, block_row(encoded->data, block->index, i));
    Interval interval = {
        row[0], term_upper(term, row), term_size_of(term, row), {cases->predictor[i]}};
    for (size_t p = 1; p < term->n_params; p++)
        interval.values[p] = cases->others[p - 1];
    return interval;
}

/* A detection limit makes many rows alike, and a tail is dear. */
static bool is_repeat(const Interval *a, const Interval *b) {
    return a->lower == b->lower && a->upper == b->upper && a->size == b->size &&
           a->values[0] == b->values[0];
}

/* With value p moved by `shift`. */
static double log_probability(const Term *term, Interval interval, size_t p, double shift) {
    interval.values[p] += shift;
    interval.values[0] = link_invert(term->family->univariate->link, interval.values[0]);
    return univariate_log_between(term, interval.values, interval.size, interval.lower,
                                  interval.upper);
}

void intervals_log_densities(const EncodedTerm *encoded, const Block *block, const Cases *cases,
                             double *out) {
    Interval last = {.lower = NAN};
    double result = 0;
    for (size_t i = 0; i < block->rows; i++) {
        if (!block->codes[i])
            continue;
        Interval interval = interval_at(encoded, block, cases, i);
        if (!is_repeat(&interval, &last))
            result = log_probability(encoded->term, interval, 0, 0);
        out[i] = result;
        last = interval;
    }
}

/* A central difference, or at the edge of a domain one that looks inward. */
static double slope_by(const Term *term, const Interval *interval, size_t p, double information) {
    double value = interval->values[p];
    Domain domain = p == 0 ? DOMAIN_REAL : term->params[p].domain;
    double unit = p == 0 ? 1 / sqrt(information) : value + (domain_is_closed(domain) ? 1e-3 : 0);
    if (p == 0 && (term->family->univariate->link != LINK_IDENTITY || !isfinite(unit)))
        unit = fmin(unit, 1);
    double step = DIFFERENCE * unit;
    if (domain == DOMAIN_UNIT && value + step > 1)
        step = -step;
    double ahead = log_probability(term, *interval, p, step);
    double slope = domain_is_closed(domain) && (value < step || step < 0)
                       ? 4 * ahead - 3 * log_probability(term, *interval, p, 0) -
                             log_probability(term, *interval, p, 2 * step)
                       : ahead - log_probability(term, *interval, p, -step);
    return isfinite(slope) ? slope / (2 * step) : 0;
}

void intervals_scores(const EncodedTerm *encoded, const Block *block, const Cases *cases,
                      Derivatives *out) {
    Interval last = {.lower = NAN};
    for (size_t i = 0, previous = 0; i < block->rows; i++) {
        if (!block->codes[i])
            continue;
        Interval interval = interval_at(encoded, block, cases, i);
        bool repeat = is_repeat(&interval, &last);
        for (size_t p = 0; p < encoded->term->n_params; p++)
            out->score[p][i] =
                repeat ? out->score[p][previous]
                       : slope_by(encoded->term, &interval, p, out->information[0][0][i]);
        last = interval;
        previous = i;
    }
}
