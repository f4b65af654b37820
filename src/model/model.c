#include "model/model.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "model/family.h"

const char *const COVARIANCE_NAMES[N_COVARIANCES] = {
    [COVARIANCE_FULL] = "full",
    [COVARIANCE_DIAG] = "diag",
    [COVARIANCE_TIED] = "tied",
    [COVARIANCE_SPHERICAL] = "spherical",
};

static size_t param_size(const Model *model, const Param *param) {
    size_t columns = model->schema->n_columns;
    if (param->extent == EXTENT_SCALAR)
        return 1;
    if (param->extent == EXTENT_MATRIX && model->covariance != COVARIANCE_DIAG)
        return model_has_correlations(model) ? columns * columns : 1;
    size_t size = 0;
    for (size_t span = 0; span < param_spans(model, param); span++)
        size += param_span_size(model, param, span);
    return size;
}

void model_init(Model *model) {
    model->params[0] = (Param){.name = "weight", .domain = DOMAIN_WEIGHT, .size = 1};
    model->n_params = 1;
    model->size = 1;
    for (size_t i = 0; i < MAX_PARAMS - 1 && model->family->params[i].name; i++) {
        Param param = model->family->params[i];
        param.offset = model->size;
        param.size = param_size(model, &param);
        param.shared = param.extent == EXTENT_MATRIX && model->covariance == COVARIANCE_TIED;
        model->params[model->n_params++] = param;
        model->size += param.size;
    }
}

bool model_check_size(const Model *model, size_t k, Error *error) {
    if (k > MAX_COMPONENTS)
        return error_set(error, "%zu components are past the limit of %d", k, MAX_COMPONENTS);
    if (k * model->size > MAX_MODEL_VALUES)
        return error_set(error,
                         "the model would hold %zu numbers, past the limit of %d; use fewer "
                         "columns or components",
                         k * model->size, MAX_MODEL_VALUES);
    return true;
}

size_t param_matrix_index(const Model *model, const Param *param, size_t i, size_t j) {
    if (model_has_correlations(model))
        return param->offset + i * model->schema->n_columns + j;
    if (i != j)
        return PARAM_ZERO;
    return param->offset + (model->covariance == COVARIANCE_DIAG ? i : 0);
}

double component_deviation(const Model *model, const double *component, size_t column) {
    const Param *cov = &model->params[model->n_params - 1];
    return sqrt(component[param_matrix_index(model, cov, column, column)]);
}

size_t param_spans(const Model *model, const Param *param) {
    return param->extent == EXTENT_LEVELS ? model->schema->n_columns : 1;
}

size_t param_span_size(const Model *model, const Param *param, size_t span) {
    const Schema *schema = model->schema;
    return param->extent == EXTENT_LEVELS ? schema->levels[span].count : schema->n_columns;
}

size_t model_entry_count(const Model *model) {
    size_t columns = model->schema->n_columns;
    size_t matrix = model_has_correlations(model) ? columns * (columns + 1) / 2 : columns;
    size_t count = 0;
    for (size_t p = 0; p < model->n_params; p++)
        count += model->params[p].extent == EXTENT_MATRIX ? matrix : model->params[p].size;
    return count;
}

/* Appends the entries that parameter `p` has for one column. Returns the new end. */
static Entry *list_column(const Model *model, size_t p, size_t column, Entry *end) {
    const Param *param = &model->params[p];
    const Schema *schema = model->schema;
    const char *name = schema->columns[column];
    if (param->extent == EXTENT_COLUMNS) {
        *end++ = (Entry){memory_format("%s.%s", param->name, name), p, param->offset + column};
    } else if (param->extent == EXTENT_LEVELS) {
        const Names *levels = &schema->levels[column];
        for (size_t level = 0; level < levels->count; level++, end++)
            *end = (Entry){memory_format("%s.%s.%s", param->name, name, levels->text[level]), p,
                           end[-1].index + 1};
    } else {
        size_t stop = model_has_correlations(model) ? schema->n_columns : column + 1;
        for (size_t other = column; other < stop; other++)
            *end++ = (Entry){memory_format("%s.%s.%s", param->name, name, schema->columns[other]),
                             p, param_matrix_index(model, param, column, other)};
    }
    return end;
}

size_t model_entries_new(const Model *model, Entry **entries) {
    Entry *end = *entries = NEW(Entry, model_entry_count(model));
    for (size_t p = 0; p < model->n_params; p++) {
        const Param *param = &model->params[p];
        if (param->extent == EXTENT_SCALAR)
            *end++ = (Entry){memory_string(param->name), p, param->offset};
        else
            for (size_t column = 0; column < model->schema->n_columns; column++)
                end = list_column(model, p, column, end);
    }
    return (size_t)(end - *entries);
}

void model_entries_free(Entry *entries, size_t count) {
    for (size_t i = 0; i < count; i++)
        free(entries[i].name);
    free(entries);
}
