#include "read/saved_values.h"

#include <math.h>
#include <stdlib.h>

#include "base/matrix.h"
#include "base/memory.h"
#include "base/text.h"
#include "read/saved_schema.h"

/* A sum this near 1 differs by rounding alone, and is left so that values load exactly. */
static const double ROUNDING = 1e-12;

/* Each function that reads a parameter returns what is wrong with it, or NULL. */

static const char *read_number(const cJSON *item, Domain domain, double *value) {
    *value = cJSON_GetNumberValue(item);
    if (!isfinite(*value))
        return "must hold only finite numbers";
    if (domain == DOMAIN_LOCATION || domain == DOMAIN_COVARIANCE)
        return NULL;
    if (domain == DOMAIN_UNIT && (*value < 0 || *value > 1))
        return "must be from 0 to 1";
    return *value < 0 ? "must not be negative" : NULL;
}

/* With one column, a number may stand for the array. */
static const char *read_vector(const cJSON *array, size_t count, Domain domain, double *values) {
    if (count == 1 && cJSON_IsNumber(array))
        return read_number(array, domain, values);
    if (!cJSON_IsArray(array) || (size_t)cJSON_GetArraySize(array) != count)
        return "must be an array with one entry for each column";
    const char *problem = NULL;
    for (const cJSON *item = array->child; item && !problem; item = item->next)
        problem = read_number(item, domain, values++);
    return problem;
}

static const char *read_levels(const cJSON *object, const Schema *schema, double *values) {
    static const char FORM[] = "must have the form {column: {level: p}}, for each of the columns";
    const cJSON *column = NULL;
    const double *start = values;
    if ((size_t)cJSON_GetArraySize(object) != schema->n_columns)
        return FORM;
    for (size_t i = 0; i < schema->n_columns; values += schema->levels[i++].count) {
        column = saved_column(object, column, schema->columns[i]);
        if (!cJSON_IsObject(column))
            return FORM;
        for (const cJSON *item = column->child; item; item = item->next) {
            size_t level = names_find(&schema->levels[i], item->string, strlen(item->string));
            const char *problem =
                level == NAMES_ABSENT ? FORM : read_number(item, DOMAIN_SIMPLEX, &values[level]);
            if (problem)
                return problem;
        }
    }
    return values > start ? NULL : "must give at least one level";
}

static bool nearly_equal(double a, double b, double scale) {
    return fabs(a - b) <= 1e-9 * scale;
}

static const char *store_matrix(const Model *model, const Param *param, double *matrix,
                                double *component) {
    size_t d = model->schema->n_columns;
    for (size_t i = d; i-- > 0;) {
        for (size_t j = 0; j <= i; j++) {
            double value = matrix[i * d + j];
            size_t index = param_matrix_index(model, param, i, j);
            double scale = sqrt(fabs(matrix[i * d + i])) * sqrt(fabs(matrix[j * d + j]));
            if (!nearly_equal(value, matrix[j * d + i], scale))
                return "must be symmetric";
            if (index == PARAM_ZERO ? value != 0
                                    : model->covariance == COVARIANCE_SPHERICAL &&
                                          !nearly_equal(value, matrix[0], scale))
                return "does not have the structure that \"covariance\" names";
            if (index != PARAM_ZERO)
                component[index] = component[param_matrix_index(model, param, j, i)] = value;
        }
    }
    bool definite = true;
    for (size_t i = 0; i < d; i++)
        definite &= matrix[i * d + i] > 0;
    if (definite && model_has_correlations(model))
        definite = matrix_cholesky(matrix, d);
    return definite ? NULL : "must be positive definite";
}

static const char *read_matrix(const cJSON *rows, const Model *model, const Param *param,
                               double *component) {
    static const char FORM[] = "must be a square matrix, with a row for each column";
    size_t d = model->schema->n_columns;
    bool lone = d == 1 && cJSON_IsNumber(rows);
    if (!lone && (!cJSON_IsArray(rows) || (size_t)cJSON_GetArraySize(rows) != d))
        return FORM;
    for (const cJSON *row = rows->child; row && d > 1; row = row->next)
        if ((size_t)cJSON_GetArraySize(row) != d)
            return FORM;
    double *matrix = NEW(double, d *d);
    const char *problem = NULL;
    const cJSON *row = lone ? rows : rows->child;
    for (size_t i = 0; row && i < d && !problem; i++, row = row->next)
        problem = read_vector(row, d, param->domain, matrix + i * d);
    if (!problem)
        problem = store_matrix(model, param, matrix, component);
    free(matrix);
    return problem;
}

static bool normalise(double *values, size_t count, size_t stride) {
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += values[i * stride];
    if (count > 0 && !(sum > 0 && isfinite(sum)))
        return false;
    for (size_t i = 0; i < count && fabs(sum - 1) > ROUNDING; i++)
        values[i * stride] /= sum;
    return true;
}

static const char *normalise_spans(const Model *model, const Param *param, double *values) {
    for (size_t span = 0; span < param_spans(model, param); span++) {
        size_t size = param_span_size(model, param, span);
        if (!normalise(values, size, 1))
            return "must have a sum above 0";
        values += size;
    }
    return NULL;
}

static const char *read_param(const cJSON *item, const Model *model, const Param *param,
                              double *component) {
    double *values = component + param->offset;
    if (!item)
        return "is missing";
    if (param->extent == EXTENT_SCALAR)
        return cJSON_IsNumber(item) ? read_number(item, param->domain, values) : "must be a number";
    if (param->extent == EXTENT_MATRIX)
        return read_matrix(item, model, param, component);
    const char *problem = param->extent == EXTENT_LEVELS
                              ? read_levels(item, model->schema, values)
                              : read_vector(item, param->size, param->domain, values);
    if (!problem && param->domain == DOMAIN_SIMPLEX)
        problem = normalise_spans(model, param, values);
    return problem;
}

/* If no component has a weight, they are equal. */
static bool read_component(const cJSON *item, bool weighted, Mixture *mixture, size_t k,
                           Error *error) {
    const Model *model = mixture->model;
    double *component = mixture_component(mixture, k);
    if (!cJSON_IsObject(item))
        return error_set(error, "\"components\" must hold objects, but entry %zu is none", k + 1);
    component[0] = 1;
    for (size_t p = weighted ? 0 : 1; p < model->n_params; p++) {
        const Param *param = &model->params[p];
        const char *problem = read_param(saved_field(item, param->name), model, param, component);
        if (!problem && param->shared &&
            memcmp(component + param->offset, mixture->values + param->offset,
                   param->size * sizeof(double)) != 0)
            problem = "must be the same in every component, as \"covariance\" is tied";
        if (problem)
            return error_set(error, "component %zu: \"%s\" %s", k + 1, param->name, problem);
    }
    return true;
}

/* "p.2" holds p in component 2, and "p" in all. */
static bool read_hold(const char *name, Mixture *mixture) {
    const Model *model = mixture->model;
    const char *dot = name + strcspn(name, ".");
    char *end = NULL;
    size_t last = *dot ? strtoul(dot + 1, &end, 10) : mixture->k;
    if (last == 0 || last > mixture->k || (end && *end))
        return false;
    for (size_t p = 0; p < model->n_params; p++) {
        if (!text_is(span_between(name, dot), model->params[p].name) &&
            !(p == 0 && strcmp(name, "weights") == 0))
            continue;
        for (size_t k = *dot ? last - 1 : 0; k < last; k++)
            mixture->held[k] |= (uint8_t)(1U << p);
        return true;
    }
    return false;
}

static bool read_holds(const cJSON *held, Mixture *mixture, Error *error) {
    bool valid = !held || cJSON_IsArray(held);
    for (const cJSON *item = held ? held->child : NULL; item && valid; item = item->next)
        valid = cJSON_IsString(item) && read_hold(item->valuestring, mixture);
    return valid ||
           error_set(error,
                     "\"held\" must be an array of the model's parameters, such as \"weight.1\"");
}

bool saved_values_read(const cJSON *object, Mixture *mixture, Error *error) {
    const cJSON *first = saved_field(object, "components")->child;
    const char *weight = mixture->model->params[0].name;
    bool weighted = false;
    for (const cJSON *item = first; item; item = item->next)
        weighted |= saved_field(item, weight) != NULL;
    size_t k = 0;
    for (const cJSON *item = first; item; item = item->next)
        if (!read_component(item, weighted, mixture, k++, error))
            return false;
    if (!normalise(mixture->values, mixture->k, mixture->model->size))
        return error_set(error, "the components' \"%s\" must have a sum above 0", weight);
    return read_holds(saved_field(object, "held"), mixture, error);
}
