#include "read/saved_schema.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/text.h"
#include "read/limits.h"

const cJSON *saved_field(const cJSON *object, const char *name) {
    const cJSON *field =
        cJSON_IsObject(object) ? cJSON_GetObjectItemCaseSensitive(object, name) : NULL;
    return cJSON_IsNull(field) ? NULL : field;
}

static const Param *find_param(const Family *family, Extent extent) {
    for (size_t p = 0; p < LENGTH(family->params) && family->params[p].name; p++)
        if (family->params[p].extent == extent)
            return &family->params[p];
    return NULL;
}

static bool read_roles(const cJSON *columns, Schema *schema, Error *error) {
    if (columns && !cJSON_IsObject(columns))
        return error_set(error, "\"columns\" must be an object, such as {\"data\": [\"x\"]}");
    for (Role role = 0; role < N_ROLES; role++) {
        const cJSON *name = saved_field(columns, ROLE_NAMES[role]);
        if (name && !cJSON_IsString(name))
            return error_set(error, "\"columns\": \"%s\" must be a string", ROLE_NAMES[role]);
        schema->roles[role] = name ? memory_string(name->valuestring) : NULL;
    }
    return true;
}

static bool make_columns(size_t count, Schema *schema, Error *error) {
    if (count > MAX_COLUMNS)
        return error_set(error, "the model is past the limit of %d columns", MAX_COLUMNS);
    schema->n_columns = count;
    schema->columns = NEW(char *, count);
    return true;
}

/* The names are the strings of an array, or the keys of an object. */
static bool name_columns(const cJSON *names, const char *field, Schema *schema, Error *error) {
    if (!make_columns((size_t)cJSON_GetArraySize(names), schema, error))
        return false;
    Names seen = {0};
    for (const cJSON *item = names->child; item; item = item->next) {
        const char *name = item->string ? item->string : cJSON_GetStringValue(item);
        size_t column = seen.count;
        if (!name || names_add(&seen, name, strlen(name)) != column)
            break;
        schema->columns[column] = memory_string(name);
    }
    bool complete = seen.count == schema->n_columns;
    names_free(&seen);
    return complete || error_set(error, "\"%s\" must name each column once, by a string", field);
}

/* A hand-written model shows its columns only in its parameters. */
static bool deduce_columns(const cJSON *component, const Family *family, Schema *schema,
                           Error *error) {
    const Param *levels = find_param(family, EXTENT_LEVELS);
    const Param *param = levels ? levels : find_param(family, EXTENT_COLUMNS);
    const cJSON *value = param ? saved_field(component, param->name) : NULL;
    if (param && (!value || (cJSON_IsArray(value) && !value->child)))
        return error_set(error, "component 1: \"%s\" is missing or empty", param->name);
    if (levels && (!cJSON_IsObject(value) || !value->child))
        return error_set(error, "component 1: \"%s\" must have the form {column: {level: p}}",
                         param->name);
    if (levels)
        return name_columns(value, param->name, schema, error);
    schema->unnamed = true;
    if (!make_columns(cJSON_IsArray(value) ? (size_t)cJSON_GetArraySize(value) : 1, schema, error))
        return false;
    for (size_t i = 0; i < schema->n_columns; i++)
        schema->columns[i] =
            schema->n_columns == 1 ? memory_string("x") : memory_format("x%zu", i + 1);
    return true;
}

static bool read_columns(const cJSON *object, const Family *family, Schema *schema, Error *error) {
    const cJSON *data = saved_field(saved_field(object, "columns"), "data");
    if (family->input.kind == INPUT_TRIALS)
        return true;
    if (!data)
        return deduce_columns(saved_field(object, "components")->child, family, schema, error);
    if (!cJSON_IsArray(data) || !data->child)
        return error_set(error, "\"columns\": \"data\" must be an array of column names");
    if (family->input.kind == INPUT_NUMBER && data->child->next)
        return error_set(error, "\"columns\": \"data\" must name just one column for this model");
    return name_columns(data, "data", schema, error);
}

static bool read_size(const cJSON *size, Schema *schema, Error *error) {
    schema->size = size ? cJSON_GetNumberValue(size) : 0;
    return (schema->size >= 0 && schema->size <= MAX_COUNT &&
            schema->size == floor(schema->size)) ||
           error_set(error, "\"size\" must be a whole number of trials, at most 2^53");
}

static bool read_covariance(const cJSON *covariance, Model *model, Error *error) {
    model->covariance = COVARIANCE_FULL;
    for (Covariance kind = 0; kind < N_COVARIANCES; kind++) {
        if (cJSON_IsString(covariance) &&
            strcmp(covariance->valuestring, COVARIANCE_NAMES[kind]) == 0) {
            model->covariance = kind;
            return true;
        }
    }
    return !covariance || error_set(error, "\"covariance\" must be full, diag, tied or spherical");
}

bool saved_schema_read(const cJSON *object, Model *model, Schema *schema, Error *error) {
    if (!read_roles(saved_field(object, "columns"), schema, error) ||
        !read_size(saved_field(object, "size"), schema, error) ||
        !read_covariance(saved_field(object, "covariance"), model, error) ||
        !read_columns(object, model->family, schema, error))
        return false;
    if (model->family->input.kind == INPUT_LEVELS)
        schema->levels = NEW(Names, schema->n_columns);
    return true;
}

/* Columns nearly always come in the schema's order, which saves a search for each. */
const cJSON *saved_column(const cJSON *object, const cJSON *previous, const char *name) {
    const cJSON *next = previous ? previous->next : NULL;
    return next && strcmp(next->string, name) == 0 ? next : saved_field(object, name);
}

static bool add_levels(const cJSON *value, Schema *schema, Error *error) {
    const cJSON *column = NULL;
    for (size_t i = 0; i < schema->n_columns; i++) {
        column = saved_column(value, column, schema->columns[i]);
        if (!cJSON_IsObject(column))
            return true; /* which the values' reader reports */
        for (const cJSON *level = column->child; level; level = level->next)
            names_add(&schema->levels[i], level->string, strlen(level->string));
        if (schema->levels[i].count > MAX_LEVELS)
            return error_set(error, "\"%s\" is past the limit of %d levels in a column",
                             value->string, MAX_LEVELS);
    }
    return true;
}

static bool add_label(const cJSON *label, size_t k, Names *labels, Error *error) {
    if (label && !cJSON_IsString(label) && !cJSON_IsNumber(label))
        return error_set(error, "component %zu: \"label\" must be a string", k + 1);
    char number[32];
    const char *text = cJSON_GetStringValue(label);
    if (!text) {
        snprintf(number, sizeof number, "%.15g", label ? label->valuedouble : (double)(k + 1));
        text = number;
    }
    return names_add(labels, text, strlen(text)) == k ||
           error_set(error,
                     "component %zu: its \"label\" \"%s\" is not its own, the same in each group",
                     k + 1, text_excerpt(span_of(text)).text);
}

bool saved_schema_extend(const cJSON *object, const Family *family, Schema *schema, Error *error) {
    const Param *levels = find_param(family, EXTENT_LEVELS);
    const cJSON *component = saved_field(object, "components")->child;
    for (size_t k = 0; component; component = component->next, k++)
        if (!add_label(saved_field(component, "label"), k, &schema->labels, error) ||
            (levels && !add_levels(saved_field(component, levels->name), schema, error)))
            return false;
    return true;
}
