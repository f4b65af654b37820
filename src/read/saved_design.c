#include "read/saved_design.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/text.h"
#include "read/saved_schema.h"

static bool read_levels(const cJSON *levels, Regressor *factor, Error *error) {
    bool sound = cJSON_IsArray(levels);
    for (const cJSON *item = levels->child; item && sound; item = item->next) {
        size_t level = factor->levels.count;
        sound = cJSON_IsString(item) &&
                names_add(&factor->levels, item->valuestring, strlen(item->valuestring)) == level;
    }
    return sound || error_set(error, "\"factors\": \"%s\" must name each level once, by a string",
                              text_excerpt(span_of(factor->name)).text);
}

static bool add_regressor(const char *name, const cJSON *columns, Design *design, Error *error) {
    const cJSON *levels = saved_field(saved_field(columns, "factors"), name);
    if (design->n_regressors == MAX_COVARIATES)
        return error_set(error, "the model is past the limit of %d covariates", MAX_COVARIATES);
    Regressor *regressor = design_add(design, name, levels);
    return !levels || read_levels(levels, regressor, error);
}

/* A hand-written model may show its covariates only in the last component's coefficients, if they
 * are all numbers. */
static bool deduce_design(const cJSON *object, DesignId id, Design *design, Error *error) {
    const cJSON *last = saved_field(object, "components")->child->prev;
    const cJSON *coefficients = saved_field(last, COEFFICIENT_NAMES[id]);
    for (const cJSON *item = cJSON_IsObject(coefficients) ? coefficients->child : NULL; item;
         item = item->next) {
        if (strchr(item->string, '='))
            return error_set(error,
                             "\"columns\" must give the \"%s\" and \"factors\" behind \"%s\"",
                             DESIGN_NAMES[id], text_excerpt(span_of(item->string)).text);
        if (strcmp(item->string, "intercept") != 0 &&
            !add_regressor(item->string, NULL, design, error))
            return false;
    }
    return true;
}

static bool read_design(const cJSON *object, DesignId id, Design *design, Error *error) {
    const cJSON *columns = saved_field(object, "columns");
    const cJSON *names = saved_field(columns, DESIGN_NAMES[id]);
    if (!names)
        return deduce_design(object, id, design, error);
    bool listed = cJSON_IsArray(names);
    for (const cJSON *item = names->child; item && listed; item = item->next) {
        listed = cJSON_IsString(item);
        if (listed && !add_regressor(item->valuestring, columns, design, error))
            return false;
    }
    return listed || error_set(error, "\"columns\": \"%s\" must be an array of column names",
                               DESIGN_NAMES[id]);
}

bool saved_designs_read(const cJSON *object, Schema *schema, Error *error) {
    for (DesignId id = 0; id < N_DESIGNS; id++)
        if (!read_design(object, id, schema_design(schema, id), error) ||
            !design_complete(schema_design(schema, id), error))
            return false;
    return true;
}

bool saved_absent_read(const cJSON *object, Groups *groups, Error *error) {
    const cJSON *absent = saved_field(object, "absent");
    bool sound = !absent || cJSON_IsArray(absent);
    for (const cJSON *item = absent ? absent->child : NULL; item && sound; item = item->next) {
        sound = cJSON_IsString(item);
        char *key = memory_format("%zu:%s", groups->keys.count - 1, sound ? item->valuestring : "");
        names_add(&groups->absent, key, strlen(key));
        free(key);
    }
    return sound || error_set(error, "\"absent\" must be an array of levels, such as \"sex=male\"");
}

const char *saved_coefficients_read(const cJSON *object, const Param *param, double *values) {
    const cJSON *item = NULL;
    bool sound = (size_t)cJSON_GetArraySize(object) == param->size;
    for (size_t i = 0; i < param->size && sound; i++) {
        item = saved_column(object, item, param_coefficient_name(param, i));
        sound = isfinite(values[i] = cJSON_GetNumberValue(item));
    }
    return sound ? NULL
                 : "must be an object with a number for \"intercept\" and for each covariate";
}
