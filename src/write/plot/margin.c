#include "write/plot/margin.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "model/family.h"
#include "model/univariate.h"

enum { BISECTIONS = 40, SIZES_SEEN = 1000 };

bool term_has_shares(const Term *term) {
    return term_centre(term) && term_centre(term)->domain == DOMAIN_SIMPLEX;
}

size_t variables_list(const Model *model, Variable **variables) {
    size_t count = 0;
    *variables = NEW(Variable, model->width);
    for (const Term *term = model->terms; term < model->terms + model->n_terms; term++)
        for (size_t j = 0; term->main && !term_has_shares(term) && (j < term->n_columns || !j); j++)
            (*variables)[count++] = (Variable){term, j};
    return count;
}

const char *variable_name(const Model *model, Variable variable) {
    if (variable.term->n_columns > 0)
        return variable.term->columns[variable.column];
    const char *successes = model->schema->roles[ROLE_SUCCESSES];
    return successes ? successes : ROLE_NAMES[ROLE_SUCCESSES];
}

/* ---- The data */

/* The sizes of the rows that have any. */
static Range size_range(const Margin *margin) {
    Range sizes = RANGE_EMPTY;
    for (size_t row = 0; margin->size.place != NO_SIZE && row < margin->data->rows; row++) {
        double size = measure_of(margin->size, dataset_row(margin->data, row));
        sizes = size > 0 ? range_with(sizes, size) : sizes;
    }
    return sizes;
}

/* A turn starts from 0 unless some angle is negative. Whole ones, such as hours, stand in the
 * middle of their part of it. */
static void choose_cycle(Margin *margin) {
    double period = margin->variable.term->period;
    double half =
        period == floor(period) && measure_is_whole(margin->data, margin->measure) ? 0.5 : 0;
    double low =
        subset_range(margin->data, margin->measure, SPACING_EVEN).low < 0 ? -period / 2 : 0;
    low = half > 0 ? ceil(low) : low;
    margin->cycle = (Range){low - half, low - half + period};
    margin->limits = (Range){low, low + period - 2 * half};
}

static Range limits(const Margin *margin, double size) {
    const InputShape *input = &margin->variable.term->input;
    Range range = {input->support == SUPPORT_REAL ? -INFINITY : 0, INFINITY};
    if (input->kind == INPUT_TRIALS || input->support == SUPPORT_UNIT ||
        input->support == SUPPORT_PROBABILITY)
        range.high = input->kind == INPUT_TRIALS && !margin_is_rate(margin) ? fmax(size, 1) : 1;
    return range;
}

/* A pair of counts among several goes by its successes, or else by its failures. */
static void write_name(Margin *margin) {
    const Model *model = margin->mixture->model;
    const Term *term = margin->variable.term;
    const char *name = variable_name(model, margin->variable);
    Role role = term->input.kind == INPUT_TRIALS ? ROLE_TRIALS : ROLE_EXPOSURE;
    const char *size = model->schema->roles[role];
    if (role == ROLE_TRIALS && term->copy < model->schema->pairs[role].count)
        size = model->schema->pairs[role].text[term->copy];
    bool failures = role == ROLE_TRIALS && term->n_columns > 0 &&
                    model->schema->pairs[ROLE_SUCCESSES].count == 0;
    const char *upper = model->schema->roles[ROLE_UPPER];
    snprintf(margin->name, sizeof margin->name, "%s%s%s%s%s%s", failures ? "not " : "", name,
             upper ? " to " : "", upper ? upper : "", margin_is_rate(margin) ? "/" : "",
             margin_is_rate(margin) ? (size ? size : ROLE_NAMES[role]) : "");
}

Margin margin_of(const Mixture *mixture, const Dataset *data, Variable variable) {
    const Term *term = variable.term;
    bool sized = term->input.kind == INPUT_TRIALS || term->input.exposure;
    Margin margin = {mixture, data, variable, .size = {sized ? term->place + 1 : NO_SIZE, NO_SIZE}};
    Range sizes = size_range(&margin);
    margin.upper = margin.measure = (Measure){term->place + variable.column,
                                              sizes.low < sizes.high ? margin.size.place : NO_SIZE};
    if (term->censored)
        margin.upper.place = term->extra_place;
    margin.limits = limits(&margin, sizes.high);
    margin.cycle = (Range){-INFINITY, INFINITY};
    if (margin_is_angle(&margin))
        choose_cycle(&margin);
    const Schema *schema = mixture->model->schema;
    if (schema->truncated && !margin_is_rate(&margin))
        margin.limits = (Range){fmax(margin.limits.low, schema->seen.low),
                                fmin(margin.limits.high, schema->seen.high)};
    write_name(&margin);
    return margin;
}

static double wrapped(const Margin *margin, double angle) {
    double period = margin->variable.term->period;
    return angle - period * floor((angle - margin->cycle.low) / period);
}

Range margin_bounds(const Margin *margin, const double *row) {
    if (margin->size.place != NO_SIZE && !(measure_of(margin->size, row) > 0))
        return (Range){NAN, NAN};
    Range bounds = {measure_of(margin->measure, row), measure_of(margin->upper, row)};
    if (margin_is_angle(margin) && bounds.low == bounds.high)
        bounds.low = bounds.high = wrapped(margin, bounds.low);
    return bounds;
}

Range margin_range(const Margin *margin, Spacing spacing) {
    if (margin_is_angle(margin) && spacing == SPACING_EVEN)
        return margin->limits;
    Range range = subset_range(margin->data, margin->measure, spacing);
    if (margin->upper.place != margin->measure.place) {
        Range uppers = subset_range(margin->data, margin->upper, spacing);
        range = range_with(range_with(range, uppers.low), uppers.high);
    }
    if (range.low <= range.high)
        return range;
    return spacing == SPACING_LOG ? (Range){1, 10} : (Range){0, 1};
}

const double *margin_usual_row(const Margin *margin) {
    const Dataset *data = margin->data;
    Subset subset = subset_new(data, SIZES_SEEN);
    size_t count = 0;
    for (size_t i = 0; i < subset.count; i++)
        if (!isnan(margin_bounds(margin, dataset_row(data, subset.rows[i])).low))
            subset.rows[count++] = subset.rows[i];
    subset.count = count ? count : 1;
    size_t *order =
        subset_order(&subset, data, margin_is_rate(margin) ? margin->size : margin->measure);
    const double *row = dataset_row(data, subset.rows[order[count / 2]]);
    free(order);
    subset_free(&subset);
    return row;
}

/* ---- The model */

/* The alternatives of a part stand together, and each has a term for every copy. */
const Term *margin_term(const Margin *margin, size_t k) {
    const Term *last = margin->variable.term;
    return k < last->first ? last - (last->first - k) * last->copies : last;
}

/* The distribution of one column out of several has that column's element of each parameter. */
static void localise(const Margin *margin, size_t k, const double *row, double *local) {
    const Term *term = margin_term(margin, k);
    const double *component = mixture_component(margin->mixture, k);
    size_t j = margin->variable.column;
    if (term_univariate(term)) {
        univariate_at(term, component + term->offset, row + term->extra_place + term->censored,
                      local);
        return;
    }
    for (const Param *param = term->params; param < term->params + term->n_params; param++)
        *local++ = component[param_is_matrix(param)            ? param_matrix_slot(param, j, j)
                             : param->extent == EXTENT_COLUMNS ? param->offset + j
                                                               : param->offset];
}

static double size_in(const Margin *margin, size_t k, const double *row) {
    const Term *term = margin_term(margin, k);
    return margin->size.place == NO_SIZE ? 1 : term_size_of(term, row + term->place);
}

static double unit_of(const Margin *margin, const double *row) {
    return margin_is_rate(margin) ? measure_of(margin->size, row) : 1;
}

double margin_below(const Margin *margin, size_t k, const double *row, double x) {
    const Schema *schema = margin->mixture->model->schema;
    Bounds seen =
        schema->truncated ? schema->seen : (Bounds){margin->cycle.low, margin->cycle.high};
    double local[MAX_PARAMS], high = fmin(x * unit_of(margin, row), seen.high);
    if (!(high >= seen.low))
        return 0;
    localise(margin, k, row, local);
    return exp(univariate_log_between(margin_term(margin, k), local, size_in(margin, k, row),
                                      seen.low, high));
}

double margin_quantile(const Margin *margin, size_t k, const double *row, double share,
                       Range within) {
    Margin turned = *margin;
    if (margin_is_angle(margin) && term_centre(margin_term(margin, k))) {
        double centre = wrapped(margin, margin_mean(margin, k, row));
        double half = margin->variable.term->period / 2;
        within = turned.cycle = (Range){centre - half, centre + half};
    }
    double target = share * margin_below(&turned, k, row, INFINITY);
    for (int i = 0; i < BISECTIONS; i++) {
        double middle = range_at(within, SPACING_EVEN, 0.5);
        *(margin_below(&turned, k, row, middle) < target ? &within.low : &within.high) = middle;
    }
    return within.high;
}

double margin_mean(const Margin *margin, size_t k, const double *row) {
    double local[MAX_PARAMS] = {0};
    localise(margin, k, row, local);
    return univariate_mean(margin_term(margin, k), local, size_in(margin, k, row)) /
           unit_of(margin, row);
}
