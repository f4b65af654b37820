#include "read/saved_schema.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/text.h"
#include "read/limits.h"
#include "read/saved_design.h"

const cJSON *saved_field(const cJSON *object, const char *name) {
    const cJSON *field =
        name && cJSON_IsObject(object) ? cJSON_GetObjectItemCaseSensitive(object, name) : NULL;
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
        bool listed = (int)role < N_PAIR_ROLES && cJSON_IsArray(name);
        for (const cJSON *item = listed ? name->child : name; item;
             item = listed ? item->next : NULL) {
            if (!cJSON_IsString(item))
                return error_set(error, "\"columns\": \"%s\" must be a string", ROLE_NAMES[role]);
            if (listed)
                names_add(&schema->pairs[role], item->valuestring, strlen(item->valuestring));
            else
                schema->roles[role] = memory_string(item->valuestring);
        }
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
    if (!levels && schema->covariates.count > 0)
        param = NULL;
    else if (!param && cJSON_IsArray(saved_field(component, family->params->name)))
        param = family->params;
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

static bool read_parts(const cJSON *parts, const Formula *formula, Schema *schema, Error *error) {
    size_t count = formula_parts(formula);
    bool sound = count == 1 || (size_t)cJSON_GetArraySize(parts) == schema->n_columns;
    schema->parts = count > 1 ? NEW(uint8_t, schema->n_columns) : NULL;
    const cJSON *item = count > 1 && parts ? parts->child : NULL;
    for (size_t i = 0; sound && item; item = item->next, i++) {
        double part = cJSON_GetNumberValue(item) - 1;
        sound = part >= (i ? schema->parts[i - 1] : 0) && part < (double)count;
        schema->parts[i] = sound ? (uint8_t)part : 0;
    }
    for (size_t part = 0; sound && part < count; part++)
        sound = schema_part_columns(schema, part) > 0;
    return sound || error_set(error, "\"columns\": \"parts\" must give each data column the number "
                                     "of its part, in order");
}

/* The last component has the last family, whose parameters show the most. */
static bool read_columns(const cJSON *object, const Formula *formula, Schema *schema,
                         Error *error) {
    const cJSON *columns = saved_field(object, "columns");
    const cJSON *data = saved_field(columns, "data");
    const cJSON *components = saved_field(object, "components");
    bool one_part = formula_parts(formula) == 1;
    if (!data && one_part && formula_input(formula, 0).kind == INPUT_TRIALS &&
        cJSON_GetArraySize(saved_field(components->child->prev,
                                       formula->families[formula->count - 1]->params->name)) < 2)
        return true;
    if (!data && one_part)
        return deduce_columns(formula->count > 1 ? components->child->prev : components->child,
                              formula->families[formula->count - 1], schema, error);
    if (!data || !cJSON_IsArray(data) || !data->child)
        return error_set(error, "\"columns\": \"data\" must be an array of column names");
    return name_columns(data, "data", schema, error) &&
           read_parts(saved_field(columns, "parts"), formula, schema, error);
}

static bool read_size(const cJSON *size, Schema *schema, Error *error) {
    schema->size = size ? cJSON_GetNumberValue(size) : 0;
    return (schema->size >= 0 && schema->size <= MAX_COUNT &&
            schema->size == floor(schema->size)) ||
           error_set(error, "\"size\" must be a whole number of trials, at most 2^53");
}

static bool read_period(const cJSON *period, Schema *schema, Error *error) {
    schema->period = period ? cJSON_GetNumberValue(period) : 0;
    return !period || (schema->period >= MIN_PERIOD && schema->period <= MAX_COUNT) ||
           error_set(error, "\"period\" must be a number from %g to 2^53", MIN_PERIOD);
}

bool saved_structure_read(const cJSON *object, Model *model, Error *error) {
    const cJSON *name = saved_field(object, "covariance");
    const Family *family = formula_structured(&model->formula);
    if (!name || !family)
        return true;
    return (cJSON_IsString(name) &&
            family_find_structure(family, span_of(name->valuestring), &model->structure)) ||
           error_set(error, "\"covariance\" must be one of the choices of --covariance, such as %s",
                     family->structures->name);
}

static bool read_range(const cJSON *range, Schema *schema, Error *error) {
    if (!range)
        return true;
    const cJSON *low = cJSON_GetArrayItem(range, 0);
    const cJSON *high = cJSON_GetArrayItem(range, 1);
    schema->truncated = true;
    schema->seen = (Bounds){cJSON_IsNull(low) ? -INFINITY : cJSON_GetNumberValue(low),
                            cJSON_IsNull(high) ? INFINITY : cJSON_GetNumberValue(high)};
    return (cJSON_GetArraySize(range) == 2 && schema->seen.low < schema->seen.high &&
            schema->n_columns <= 1 && !schema->roles[ROLE_UNIT]) ||
           error_set(error, "\"truncate\" must be [low, high], with null for an open end, in a "
                            "model of one column with no unit");
}

bool saved_schema_read(const cJSON *object, const Formula *formula, Schema *schema, Error *error) {
    if (!read_roles(saved_field(object, "columns"), schema, error) ||
        !read_size(saved_field(object, "size"), schema, error) ||
        !read_period(saved_field(object, "period"), schema, error) ||
        !saved_designs_read(object, schema, error) ||
        !read_columns(object, formula, schema, error) ||
        !read_range(saved_field(object, "truncate"), schema, error))
        return false;
    for (size_t part = 0; !schema->levels && part < formula_parts(formula); part++)
        if (formula_input(formula, part).kind == INPUT_LEVELS)
            schema->levels = NEW(Names, schema->n_columns);
    return true;
}

/* Columns nearly always come in the schema's order, which saves a search for each. */
const cJSON *saved_column(const cJSON *object, const cJSON *previous, const char *name) {
    const cJSON *next = previous ? previous->next : NULL;
    return next && strcmp(next->string, name) == 0 ? next : saved_field(object, name);
}

static bool add_levels(const cJSON *value, size_t part, Schema *schema, Error *error) {
    const cJSON *column = NULL;
    for (size_t i = 0; i < schema->n_columns; i++) {
        if (schema->parts && schema->parts[i] != part)
            continue;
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

const cJSON *saved_part(const cJSON *component, const Formula *formula, size_t part) {
    return formula_parts(formula) > 1
               ? cJSON_GetArrayItem(saved_field(component, "parts"), (int)part)
               : component;
}

bool saved_schema_extend(const cJSON *object, const Formula *formula, Schema *schema,
                         Error *error) {
    const cJSON *component = saved_field(object, "components")->child;
    for (size_t k = 0; component; component = component->next, k++) {
        if (!add_label(saved_field(component, "label"), k, &schema->labels, error))
            return false;
        for (size_t i = 0; i < formula->count; i++) {
            const Param *levels = find_param(formula->families[i], EXTENT_LEVELS);
            size_t part = formula->parts[i];
            if (levels &&
                !add_levels(saved_field(saved_part(component, formula, part), levels->name), part,
                            schema, error))
                return false;
        }
    }
    return true;
}
