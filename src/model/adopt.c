#include "model/adopt.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/memory.h"
#include "model/family.h"
#include "model/logit.h"
#include "model/ties.h"
#include "model/univariate.h"

static size_t find_column(const Term *saved, const Names *exact, const char *name) {
    size_t column = names_find(exact, name, strlen(name));
    for (size_t i = 0; column == NAMES_ABSENT && i < exact->count; i++)
        column = strcasecmp(name, saved->columns[i]) == 0 ? i : column;
    return column;
}

/* Those of the whole part, given its first copy of a term. */
static size_t count_columns(const Term *term) {
    return term->copies > 1 || input_is_one_number(&term->family->input) ? term->copies
                                                                         : term->n_columns;
}

/* For each of the model's columns, the saved column of that name. Unless all have one, and the
 * saved names differ from each other, each keeps its place. */
static size_t *match_columns(const Term *term, const Term *saved, bool named) {
    size_t count = count_columns(term);
    size_t *source = NEW(size_t, count);
    Names exact = {0};
    for (size_t column = 0; named && count > 1 && column < count; column++)
        names_add(&exact, saved->columns[column], strlen(saved->columns[column]));
    bool by_name = exact.count == count;
    for (size_t column = 0; column < count && by_name; column++) {
        source[column] = find_column(saved, &exact, term->columns[column]);
        by_name = source[column] != NAMES_ABSENT;
    }
    for (size_t column = 0; column < count && !by_name; column++)
        source[column] = column;
    names_free(&exact);
    return source;
}

/* For each component, the saved one with its label; or its place, unless all labels match. */
static size_t *match_components(const Names *labels, const Names *saved, size_t count) {
    size_t *source = NEW(size_t, count);
    bool *taken = NEW(bool, count);
    bool by_label = labels->count <= count;
    for (size_t k = 0; k < labels->count && by_label; k++) {
        source[k] = schema_find_level(saved, (Span){labels->text[k], labels->length[k]});
        by_label = source[k] < count;
        if (by_label)
            taken[source[k]] = true;
    }
    for (size_t k = by_label ? labels->count : 0, next = 0; k < count; k++) {
        while (by_label && taken[next])
            next++;
        source[k] = next++;
    }
    free(taken);
    return source;
}

/* The shares of one column's levels, scaled back to a sum of 1 if some are not in the data. */
static void adopt_shares(const Names *levels, const Names *saved, const double *from, double *to) {
    double total = 0;
    size_t found = 0;
    for (size_t level = 0; level < levels->count; level++) {
        size_t source =
            schema_find_level(saved, (Span){levels->text[level], levels->length[level]});
        found += source != NAMES_ABSENT;
        total += to[level] = source == NAMES_ABSENT ? 0 : from[source];
    }
    for (size_t level = 0; level < levels->count && found < saved->count; level++)
        to[level] = total > 0 ? to[level] / total : 1 / (double)levels->count;
}

static void adopt_levels(const Term *term, const Term *saved, const size_t *source,
                         const double *from, double *to) {
    size_t *first = NEW(size_t, saved->n_columns + 1);
    for (size_t column = 0; column < saved->n_columns; column++)
        first[column + 1] = first[column] + saved->levels[column].count;
    for (size_t column = 0; column < term->n_columns; to += term->levels[column++].count)
        adopt_shares(&term->levels[column], &saved->levels[source[column]],
                     from + first[source[column]], to);
    free(first);
}

/* Elements that the new structure makes equal get their mean, and its zeros are dropped. */
static void adopt_matrix(const Param *param, const Param *saved, const size_t *source,
                         const double *from, double *to) {
    size_t d = param->term->n_columns;
    bool whole = param->extent == EXTENT_MATRIX;
    for (size_t i = 0; i < d; i++)
        for (size_t j = whole ? 0 : i; j < (whole ? d : i + 1); j++) {
            size_t slot = param_matrix_slot(saved, source[i], source[j]);
            double value = slot == NO_SLOT ? 0 : from[slot];
            double *target = &to[param_matrix_slot(param, i, j)];
            *target += (value - *target) / (param->extent == EXTENT_IDENTITY ? (double)i + 1 : 1);
        }
}

/* What the saved coefficients add for one of the new regressor's levels, or for a unit of it. */
static double saved_effect(const Regressor *regressor, size_t level, const Design *saved,
                           const double *coefficients) {
    const Regressor *old = saved ? design_find(saved, regressor->name) : NULL;
    if (!old || old->factor != regressor->factor)
        return 0;
    const Names *levels = &regressor->levels;
    if (old->factor)
        level = schema_find_level(&old->levels, (Span){levels->text[level], levels->length[level]});
    return level == 0 || level == NAMES_ABSENT ? 0 : coefficients[old->first + level];
}

/* A factor may have another baseline than it had. `saved` may be NULL. */
static void adopt_coefficients(const Design *design, const Design *saved, const double *from,
                               double *to) {
    to[0] = from[0];
    for (size_t i = 0; i < design->n_regressors; i++) {
        const Regressor *regressor = &design->regressors[i];
        double baseline = saved_effect(regressor, 0, saved, from);
        to[0] += baseline;
        for (size_t level = 1; level <= regressor_width(regressor); level++)
            to[regressor->first + level] = saved_effect(regressor, level, saved, from) - baseline;
    }
}

/* A centre that had no covariates becomes the intercept. One on a boundary must be able to leave.
 */
static void adopt_regression(const Param *param, const Param *saved, const double *from,
                             double *to) {
    const double farthest = 30;
    Link link = param->term->family->univariate->link;
    double intercept = link_apply(link, *from);
    if (link != LINK_IDENTITY && (*from == 0 || (*from == 1 && link == LINK_LOGIT)))
        intercept = copysign(farthest, intercept);
    adopt_coefficients(param->design, saved->design, saved->design ? from : &intercept, to);
}

static void adopt_term(const Term *term, const Term *saved, const size_t *source,
                       const double *from, double *to) {
    for (size_t p = 0; p < term->n_params; p++) {
        const Param *param = &term->params[p];
        const double *values = from + saved->params[p].offset;
        if (param->design)
            adopt_regression(param, &saved->params[p], values, to + param->offset);
        else if (param_is_matrix(param))
            adopt_matrix(param, &saved->params[p], source, from, to);
        else if (param->extent == EXTENT_LEVELS)
            adopt_levels(term, saved, source, values, to + param->offset);
        else
            for (size_t i = 0; i < param->size; i++)
                to[param->offset + i] = values[param->extent == EXTENT_SCALAR ? 0 : source[i]];
    }
}

/* The columns are matched between the copies of a term, or else within it. */
static void adopt_copies(Mixture *mixture, const Mixture *saved, size_t t,
                         const size_t *components) {
    static const size_t ONLY_COLUMN[] = {0};
    const Term *term = &mixture->model->terms[t];
    const Term *old = &saved->model->terms[t];
    size_t *columns = match_columns(term, old, !saved->model->schema->unnamed);
    bool copied = term->copies > 1;
    for (size_t copy = 0; copy < term->copies; copy++)
        for (size_t k = term->first; k < term_end(term, mixture->k); k++)
            adopt_term(term + copy, old + (copied ? columns[copy] : 0),
                       copied ? ONLY_COLUMN : columns, mixture_component(saved, components[k]),
                       mixture_component(mixture, k));
    free(columns);
}

static void adopt_weight_coef(Mixture *mixture, const Mixture *saved, const size_t *components) {
    const Param *param = mixture->model->weight_coef;
    const Param *old = saved->model->weight_coef;
    if (!old)
        logit_flatten(mixture);
    for (size_t k = 0; old && k < mixture->k; k++)
        adopt_coefficients(param->design, old->design,
                           mixture_component(saved, components[k]) + old->offset,
                           mixture_component(mixture, k) + param->offset);
    logit_rebase(mixture->model, mixture->k, mixture->values);
}

/* Components of different families cannot trade places. */
Mixture mixture_convert(const Model *model, const Mixture *saved) {
    const Names *labels =
        formula_fewest_components(&model->formula) > 1 ? &(Names){0} : &model->schema->labels;
    size_t *components = match_components(labels, &saved->model->schema->labels, saved->k);
    Mixture mixture = mixture_new(model, saved->k);
    for (size_t k = 0; k < saved->k; k++)
        mixture_set_weight(&mixture, k, mixture_weight(saved, components[k]));
    for (size_t t = 0; t < model->n_terms; t += model->terms[t].copies)
        adopt_copies(&mixture, saved, t, components);
    if (model->weight_coef)
        adopt_weight_coef(&mixture, saved, components);
    ties_pool(&mixture);
    free(components);
    return mixture;
}

bool mixture_adopt(const Model *model, const Mixture *saved, Mixture *adopted, Error *error) {
    for (size_t t = 0; t < model->n_terms; t += model->terms[t].copies)
        if (count_columns(&model->terms[t]) != count_columns(&saved->model->terms[t]))
            return error_set(error, "the model has %zu columns and the data %zu; name them with -c",
                             count_columns(&saved->model->terms[t]),
                             count_columns(&model->terms[t]));
    if (!model_check_size(model, saved->k, error))
        return false;
    *adopted = mixture_convert(model, saved);
    return true;
}
