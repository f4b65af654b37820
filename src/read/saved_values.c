#include "read/saved_values.h"

#include <math.h>
#include <stdlib.h>

#include "base/matrix.h"
#include "base/memory.h"
#include "base/text.h"
#include "model/constraint.h"
#include "model/entry.h"
#include "model/logit.h"
#include "model/manifold.h"
#include "read/saved_design.h"
#include "read/saved_schema.h"

#define COMPONENT_FIELDS "label family weight weight_coef se lower upper"

/* A sum this near 1 differs by rounding alone, and is left so that values load exactly. */
static const char UNSTRUCTURED[] = "does not have the structure that \"covariance\" names";
static const double OFF_MANIFOLD = 0.1;
static const double ROUNDING = 1e-12;

/* Each function that reads a parameter returns what is wrong with it, or NULL. */

static const char *read_number(const cJSON *item, Domain domain, double *value) {
    *value = cJSON_GetNumberValue(item);
    if (!isfinite(*value))
        return "must hold only finite numbers";
    if (domain == DOMAIN_POSITIVE && *value <= 0)
        return "must be above 0";
    if (!domain_is_closed(domain))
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

static const char *read_levels(const cJSON *object, const Term *term, double *values) {
    static const char FORM[] = "must have the form {column: {level: p}}, for each of the columns";
    const cJSON *column = NULL;
    const double *start = values;
    if ((size_t)cJSON_GetArraySize(object) != term->n_columns)
        return FORM;
    for (size_t i = 0; i < term->n_columns; values += term->levels[i++].count) {
        column = saved_column(object, column, term->columns[i]);
        if (!cJSON_IsObject(column))
            return FORM;
        for (const cJSON *item = column->child; item; item = item->next) {
            size_t level = names_find(&term->levels[i], item->string, strlen(item->string));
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

static const char *store_matrix(const Param *param, double *matrix, double *component) {
    size_t d = param->term->n_columns;
    for (size_t i = d; i-- > 0;) {
        for (size_t j = 0; j <= i; j++) {
            double value = matrix[i * d + j];
            size_t index = param_matrix_slot(param, i, j);
            double scale = sqrt(fabs(matrix[i * d + i])) * sqrt(fabs(matrix[j * d + j]));
            if (!nearly_equal(value, matrix[j * d + i], scale))
                return "must be symmetric";
            if (index == NO_SLOT
                    ? value != 0
                    : param->extent == EXTENT_IDENTITY && !nearly_equal(value, matrix[0], scale))
                return UNSTRUCTURED;
            if (index != NO_SLOT)
                component[index] = component[param_matrix_slot(param, j, i)] = value;
        }
    }
    bool definite = true;
    for (size_t i = 0; i < d; i++)
        definite &= matrix[i * d + i] > 0;
    if (definite && param->extent == EXTENT_MATRIX)
        definite = matrix_cholesky(matrix, d);
    return definite ? NULL : "must be positive definite";
}

static const char *read_matrix(const cJSON *rows, const Param *param, double *component) {
    static const char FORM[] = "must be a square matrix, with a row for each column";
    size_t d = param->term->n_columns;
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
        problem = read_vector(row, d, DOMAIN_REAL, matrix + i * d);
    if (!problem)
        problem = store_matrix(param, matrix, component);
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

static const char *normalise_spans(const Param *param, double *values) {
    for (size_t span = 0; span < param_spans(param); span++) {
        size_t size = param_span_size(param, span);
        if (!normalise(values, size, 1))
            return "must have a sum above 0";
        values += size;
    }
    return NULL;
}

static const char *read_param(const cJSON *item, const Param *param, double *component) {
    double *values = component + param->offset;
    if (!item)
        return "is missing";
    if (param->reciprocal) {
        *values = cJSON_IsNull(item) ? 0 : 1 / cJSON_GetNumberValue(item);
        return *values >= 0 && isfinite(*values) ? NULL : "must be above 0, or null for infinity";
    }
    if (param->extent == EXTENT_SCALAR)
        return cJSON_IsNumber(item) ? read_number(item, param->domain, values) : "must be a number";
    if (param->design)
        return saved_coefficients_read(item, param, values);
    if (param_is_matrix(param))
        return read_matrix(item, param, component);
    const char *problem = param->extent == EXTENT_LEVELS
                              ? read_levels(item, param->term, values)
                              : read_vector(item, param->size, param->domain, values);
    if (!problem && param->domain == DOMAIN_SIMPLEX)
        problem = normalise_spans(param, values);
    return problem;
}

/* The copies of a term have an array for each parameter. */
static const char *read_copy(const cJSON *item, const Param *param, const Mixture *mixture,
                             size_t k) {
    const Term *term = param->term;
    double *component = mixture_component(mixture, k);
    if (item && term->copies > 1 && (size_t)cJSON_GetArraySize(item) != term->copies)
        return "must be an array with one entry for each column";
    const char *problem = read_param(
        term->copies > 1 ? cJSON_GetArrayItem(item, (int)term->copy) : item, param, component);
    if (!problem && param->shared &&
        memcmp(component + param->offset, mixture_component(mixture, term->first) + param->offset,
               param->size * sizeof(double)) != 0)
        return "must be the same in every component, as \"covariance\" is tied, EEI or EII";
    return problem;
}

/* A mistyped name would otherwise leave its parameter at a default. `term` may be NULL. */
static bool check_keys(const cJSON *object, const char *others, const Term *term, size_t k,
                       Error *error) {
    if (!cJSON_IsObject(object))
        return error_set(error, "component %zu: \"parts\" must hold an object for each part",
                         k + 1);
    for (const cJSON *item = object->child; item; item = item->next) {
        bool known = text_is_any(span_of(item->string), others) &&
                     !strpbrk(item->string, "ABCDEFGHIJKLMNOPQRSTUVWXYZ");
        for (size_t p = 0; term && p < term->n_params; p++)
            known |= strcmp(item->string, term->params[p].name) == 0;
        if (!known)
            return error_set(error, "component %zu: \"%s\" is not one of its fields", k + 1,
                             text_excerpt(span_of(item->string)).text);
    }
    return true;
}

static bool read_term(const cJSON *item, const Term *term, Mixture *mixture, size_t k,
                      Error *error) {
    const cJSON *part = saved_part(item, &mixture->model->formula, term->part);
    bool preset =
        term->family->preset && term->family->preset(term, NULL, mixture_params(mixture, k, term));
    for (const Param *param = term->params;
         cJSON_IsObject(part) && param < term->params + term->n_params; param++) {
        if (preset && !saved_field(part, param->name))
            continue;
        const char *problem =
            read_copy(param->reciprocal ? cJSON_GetObjectItemCaseSensitive(part, param->name)
                                        : saved_field(part, param->name),
                      param, mixture, k);
        if (problem)
            return error_set(error, "component %zu: \"%s\" %s", k + 1, param->name, problem);
    }
    return term->copy > 0 || check_keys(part, part == item ? COMPONENT_FIELDS : "", term, k, error);
}

/* The baseline's may go without saying. */
static bool read_weight_coef(const cJSON *item, Mixture *mixture, size_t k, Error *error) {
    const Param *param = mixture->model->weight_coef;
    const cJSON *field = saved_field(item, COEFFICIENT_NAMES[DESIGN_WEIGHTS]);
    const char *problem = !field && (!param || k == 0) ? NULL
                          : param ? read_param(field, param, mixture_component(mixture, k))
                                  : "needs at least one weight covariate";
    return !problem || error_set(error, "component %zu: \"weight_coef\" %s", k + 1, problem);
}

/* If no component has a weight, they are equal. */
static bool read_component(const cJSON *item, bool weighted, Mixture *mixture, size_t k,
                           Error *error) {
    const Model *model = mixture->model;
    if (!cJSON_IsObject(item))
        return error_set(error, "\"components\" must hold objects, but entry %zu is none", k + 1);
    const cJSON *family = saved_field(item, "family");
    const char *own = model_family_of(model, k)->name;
    if (family && !(cJSON_IsString(family) && strcmp(family->valuestring, own) == 0))
        return error_set(error,
                         "component %zu: its \"family\" must be \"%s\", by the order in \"model\"",
                         k + 1, own);
    for (const Term *term = model->terms; term < model->terms + model->n_terms; term++)
        if (term_covers(term, k) && !read_term(item, term, mixture, k, error))
            return false;
    if (formula_parts(&model->formula) > 1 &&
        !check_keys(item, COMPONENT_FIELDS " parts", NULL, k, error))
        return false;
    mixture_set_weight(mixture, k, 1);
    const char *problem = weighted ? read_param(saved_field(item, "weight"), model->params,
                                                mixture_component(mixture, k))
                                   : NULL;
    return problem ? error_set(error, "component %zu: \"weight\" %s", k + 1, problem)
                   : read_weight_coef(item, mixture, k, error);
}

/* "p.2" holds p in component 2, and "p" in all. */
static bool read_hold(const char *name, const Entries *entries, Mixture *mixture) {
    Constraint hold = {.kind = CONSTRAINT_FIX};
    bool *chosen = NEW(bool, entries->count);
    bool known = constraint_read_name(&hold, span_of(name)) &&
                 (hold.component == EVERY_COMPONENT || hold.component < mixture->k) &&
                 entries_match(entries, hold.name, chosen) > 0;
    for (size_t i = 0; known && i < entries->count; i++)
        for (size_t k = 0; chosen[i] && k < mixture->k; k++) {
            size_t slot = entry_slot(&entries->list[i], k);
            if (slot != NO_SLOT && (hold.component == EVERY_COMPONENT || hold.component == k))
                mixture_freedom(mixture, k)[slot] = mixture_freedom(
                    mixture, k)[param_mirror(model_param_at(mixture->model, slot), slot)] =
                    VALUE_HELD;
        }
    free(chosen);
    return known;
}

static bool read_holds(const cJSON *held, Mixture *mixture, Error *error) {
    bool valid = !held || cJSON_IsArray(held);
    Entries entries = valid && held && held->child ? entries_new(mixture->model) : (Entries){0};
    for (const cJSON *item = held ? held->child : NULL; item && valid; item = item->next)
        valid = cJSON_IsString(item) && read_hold(item->valuestring, &entries, mixture);
    entries_free(&entries);
    return valid ||
           error_set(error,
                     "\"held\" must be an array of the model's parameters, such as \"weight.1\"");
}

/* The values stay as they were written, which may be rounded. */
static bool check_manifolds(const Mixture *mixture, Error *error) {
    const Model *model = mixture->model;
    for (const Param *param = model->params; param < model->params + model->n_params; param++) {
        if (!param->manifold)
            continue;
        Mixture nearest = mixture_clone(mixture);
        double distance = param->manifold->project(&nearest, param);
        mixture_free(&nearest);
        if (distance > OFF_MANIFOLD)
            return error_set(error, "\"%s\" %s", param->name, UNSTRUCTURED);
    }
    return true;
}

bool saved_values_read(const cJSON *object, Mixture *mixture, Error *error) {
    const cJSON *first = saved_field(object, "components")->child;
    bool weighted = false;
    for (const cJSON *item = first; item; item = item->next)
        weighted |= saved_field(item, "weight") != NULL;
    size_t k = 0;
    for (const cJSON *item = first; item; item = item->next)
        if (!read_component(item, weighted, mixture, k++, error))
            return false;
    if (!normalise(mixture->values, mixture->k, mixture->model->size))
        return error_set(error, "the components' \"weight\" must have a sum above 0");
    logit_rebase(mixture->model, mixture->k, mixture->values);
    return check_manifolds(mixture, error) &&
           read_holds(saved_field(object, "held"), mixture, error);
}
