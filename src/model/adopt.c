#include "model/adopt.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/memory.h"
#include "model/family.h"

static size_t find_column(const Schema *saved, const Names *exact, const char *name) {
    size_t column = names_find(exact, name, strlen(name));
    for (size_t i = 0; column == NAMES_ABSENT && i < saved->n_columns; i++)
        column = strcasecmp(name, saved->columns[i]) == 0 ? i : column;
    return column;
}

/* For each of the model's columns, the saved column of that name. Unless all have one, and the
 * saved names differ from each other, each keeps its place. */
static size_t *match_columns(const Schema *schema, const Schema *saved) {
    size_t count = schema->n_columns;
    size_t *source = NEW(size_t, count);
    Names exact = {0};
    for (size_t column = 0; !saved->unnamed && column < saved->n_columns; column++)
        names_add(&exact, saved->columns[column], strlen(saved->columns[column]));
    bool by_name = exact.count == count;
    for (size_t column = 0; column < count && by_name; column++) {
        source[column] = find_column(saved, &exact, schema->columns[column]);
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

static void adopt_levels(const Schema *schema, const Schema *saved, const size_t *source,
                         const double *from, double *to) {
    size_t *first = NEW(size_t, saved->n_columns + 1);
    for (size_t column = 0; column < saved->n_columns; column++)
        first[column + 1] = first[column] + saved->levels[column].count;
    for (size_t column = 0; column < schema->n_columns; to += schema->levels[column++].count)
        adopt_shares(&schema->levels[column], &saved->levels[source[column]],
                     from + first[source[column]], to);
    free(first);
}

/* Elements that the new structure makes equal get their mean, and its zeros are dropped. */
static void adopt_matrix(const Model *model, const Model *saved, size_t p, const size_t *source,
                         const double *from, double *to) {
    size_t d = model->schema->n_columns;
    bool whole = model_has_correlations(model);
    double sharing = model->covariance == COVARIANCE_SPHERICAL ? (double)d : 1;
    for (size_t i = 0; i < d; i++)
        for (size_t j = whole ? 0 : i; j < (whole ? d : i + 1); j++) {
            size_t index = param_matrix_index(saved, &saved->params[p], source[i], source[j]);
            double value = index == PARAM_ZERO ? 0 : from[index];
            double *target = &to[param_matrix_index(model, &model->params[p], i, j)];
            *target += (value - *target) / (sharing > 1 ? (double)i + 1 : 1);
        }
}

static void adopt_component(const Model *model, const Model *saved, const size_t *source,
                            const double *from, double *to) {
    for (size_t p = 0; p < model->n_params; p++) {
        const Param *param = &model->params[p];
        const double *values = from + saved->params[p].offset;
        if (param->extent == EXTENT_MATRIX)
            adopt_matrix(model, saved, p, source, from, to);
        else if (param->extent == EXTENT_LEVELS)
            adopt_levels(model->schema, saved->schema, source, values, to + param->offset);
        else
            for (size_t i = 0; i < param->size; i++)
                to[param->offset + i] = values[param->extent == EXTENT_SCALAR ? 0 : source[i]];
    }
}

Mixture mixture_convert(const Model *model, const Mixture *saved) {
    const Schema *saved_schema = saved->model->schema;
    size_t *columns = match_columns(model->schema, saved_schema);
    size_t *components = match_components(&model->schema->labels, &saved_schema->labels, saved->k);
    Mixture mixture = mixture_new(model, saved->k);
    for (size_t k = 0; k < saved->k; k++)
        adopt_component(model, saved->model, columns, mixture_component(saved, components[k]),
                        mixture_component(&mixture, k));
    mixture_pool_shared(&mixture);
    free(columns);
    free(components);
    return mixture;
}

bool mixture_adopt(const Model *model, const Mixture *saved, Mixture *adopted, Error *error) {
    const Schema *schema = model->schema;
    const Schema *saved_schema = saved->model->schema;
    bool by_column = model->params[1].extent != EXTENT_SCALAR;
    if (by_column && schema->n_columns != saved_schema->n_columns)
        return error_set(error, "the model has %zu columns and the data %zu; name them with -c",
                         saved_schema->n_columns, schema->n_columns);
    if (!model_check_size(model, saved->k, error))
        return false;
    *adopted = mixture_convert(model, saved);
    return true;
}
