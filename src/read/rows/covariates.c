#include "read/rows/covariates.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/text.h"

static void skip_gaps(Converter *converter, const Records *records, size_t column) {
    for (size_t row = 0; row < records->rows; row++)
        if (token_is_missing(text_trim(records_row(records, row)[column]), converter->notation))
            converter_mark(converter, row, ROW_SKIPPED);
}

void covariates_read_numbers(Converter *converter, const Records *records) {
    const ColumnPlan *plan = converter->plan;
    for (size_t i = 0; i < plan->n_regressors; i++)
        if (plan->regressors[i].factor)
            skip_gaps(converter, records, plan->regressors[i].column);
        else
            converter_read_required(converter, records, plan->regressors[i].column, RANGE_REAL,
                                    converter->data.values + plan_regressor_place(plan, i),
                                    plan->width);
}

/* A row that is only scored has a fitted mean even without a response. */
void covariates_read_levels(Converter *converter, const Records *records) {
    const ColumnPlan *plan = converter->plan;
    for (size_t i = 0; i < plan->n_regressors; i++) {
        size_t column = plan->regressors[i].column;
        double *value = converter->data.values + plan_regressor_place(plan, i);
        for (size_t row = 0; plan->regressors[i].factor && row < records->rows;
             row++, value += plan->width) {
            if (converter->state[row] != ROW_USABLE && !converter->scoring)
                continue;
            *value = dictionary_code(&converter->factors[i], records_row(records, row)[column]);
            if (*value == CODE_UNSEEN)
                converter_reject(converter, row, CAUSE_UNSEEN_LEVEL, column, TOKEN_GOOD);
        }
    }
}

static bool is_absent(Converter *converter, size_t row, const Regressor *factor, double code) {
    const Names *absent = &converter->plan->columns.parser->options->groups->absent;
    converter->key.length = 0;
    buffer_format(&converter->key, "%d:%s=%s", converter->group[row], factor->name,
                  factor->levels.text[(size_t)code]);
    return names_find(absent, converter->key.bytes, converter->key.length) != NAMES_ABSENT;
}

void covariates_check_groups(Converter *converter) {
    const ColumnPlan *plan = converter->plan;
    const ReadOptions *options = plan->columns.parser->options;
    if (!converter->scoring || !options->groups || options->groups->absent.count == 0)
        return;
    for (size_t i = 0; i < plan->n_regressors; i++)
        for (size_t row = 0; plan->regressors[i].factor && row < converter->data.rows; row++) {
            double *code =
                converter->data.values + row * plan->width + plan_regressor_place(plan, i);
            if (*code >= 0 &&
                is_absent(converter, row, plan_regressor(plan, i, options->schema), *code)) {
                *code = CODE_UNSEEN;
                converter_reject(converter, row, CAUSE_UNSEEN_LEVEL, plan->regressors[i].column,
                                 TOKEN_GOOD);
            }
        }
}

void covariates_read_conditions(Converter *converter, const Records *records) {
    const ColumnPlan *plan = converter->plan;
    for (size_t j = 0; j < plan->first_regressor; j++) {
        const Condition *condition = &plan->conditions[j];
        double *values = converter->data.values + j;
        if (condition->column != NO_COLUMN)
            converter_read(converter, records, condition->column, condition->range, values,
                           plan->width);
        for (size_t row = 0; condition->column == NO_COLUMN && row < records->rows; row++)
            values[row * plan->width] = condition->otherwise;
    }
    for (size_t row = 0; row < records->rows; row++)
        converter_mark(converter, row, ROW_EMPTY);
}

size_t covariates_expanded_width(const ColumnPlan *plan, const Schema *schema) {
    return plan->width - plan->n_regressors + schema_covariate_count(schema);
}

void covariates_expand(const ColumnPlan *plan, const Schema *schema, const Dataset *data,
                       double *values) {
    size_t before = plan->first_regressor;
    size_t after = plan->width - before - plan->n_regressors;
    for (size_t row = 0; row < data->rows; row++) {
        const double *cells = dataset_row(data, row) + before;
        memcpy(values, dataset_row(data, row), before * sizeof(double));
        values += before;
        for (DesignId id = 0; id < N_DESIGNS; id++) {
            const Design *design = schema_design(schema, id);
            design_expand(design, cells, values);
            cells += design->n_regressors;
            values += design->count;
        }
        memcpy(values, cells, after * sizeof(double));
        values += after;
    }
}

/* Such a column holds names or dates, and would fit every row exactly. */
static bool check_repeats(const Regressor *regressor, double total, Error *error) {
    return regressor->levels.count < 3 || (double)regressor->levels.count != total ||
           error_set(error,
                     "the covariate %s is a factor with another level in every row; leave it out, "
                     "or write it as plain numbers",
                     text_excerpt(span_of(regressor->name)).text);
}

bool covariates_complete(const ColumnPlan *plan, Schema *schema, Dataset *data, Error *error) {
    Error cause;
    bool sound = true;
    bool factors = false;
    for (size_t i = 0; i < plan->n_regressors && sound; i++) {
        factors |= plan->regressors[i].factor;
        sound = check_repeats(plan_regressor(plan, i, schema), dataset_total(data), &cause);
    }
    if (plan->n_regressors > 0 && data->rows == 0)
        sound = error_set(&cause, "no row has both data and all of the covariates");
    for (DesignId id = 0; id < N_DESIGNS && sound; id++)
        sound = design_complete(schema_design(schema, id), &cause);
    if (!sound)
        return columns_fail(&plan->columns, error, "%s", cause.message);
    if (factors) {
        size_t width = covariates_expanded_width(plan, schema);
        double *values = memory_resize(NULL, data->rows, width * sizeof(double));
        covariates_expand(plan, schema, data, values);
        free(data->values);
        data->values = values;
        data->width = width;
    }
    size_t place = plan->first_regressor;
    for (DesignId id = 0; id < N_DESIGNS; place += schema_design(schema, id++)->count)
        design_measure(schema_design(schema, id), data, place);
    return true;
}
