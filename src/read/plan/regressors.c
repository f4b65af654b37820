#include "read/plan/regressors.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/text.h"

static const char *const OPTIONS[N_DESIGNS] = {
    [DESIGN_CENTRE] = "covariates", [DESIGN_WEIGHTS] = "weight-covariates"};

static bool is_among(const ColumnList *list, size_t column) {
    for (size_t i = 0; i < list->count; i++)
        if (list->at[i] == column)
            return true;
    return false;
}

static bool find_columns(const Columns *columns, const ReadOptions *options, DesignId id,
                         ColumnList *list, Error *error) {
    const Design *saved = options->schema ? schema_design(options->schema, id) : NULL;
    if (options->covariates[id] || !saved)
        return columns_find_list(columns, OPTIONS[id], options->covariates[id], list, error);
    for (size_t i = 0; i < saved->n_regressors; i++) {
        size_t column = 0;
        if (!columns_find_saved(columns, saved->regressors[i].name, OPTIONS[id], &column, error))
            return false;
        columns_append(list, column);
    }
    return true;
}

/* A column may serve both designs, and may be an exposure or a number of trials as well. */
static bool take_column(ColumnPlan *plan, DesignId id, size_t column, Error *error) {
    const char *taker = plan->columns.taken_by[column];
    bool shared = taker == ROLE_NAMES[ROLE_EXPOSURE] || taker == ROLE_NAMES[ROLE_TRIALS] ||
                  (taker == OPTIONS[DESIGN_CENTRE] && id == DESIGN_WEIGHTS);
    return shared || columns_take(&plan->columns, column, OPTIONS[id], error);
}

/* A saved model knows best, since its levels may be numbers. */
static bool is_factor(const ColumnPlan *plan, const ReadOptions *options, size_t column) {
    for (DesignId id = 0; options->schema && id < N_DESIGNS; id++) {
        const Regressor *saved =
            design_find(schema_design(options->schema, id), plan->columns.names[column]);
        if (saved)
            return saved->factor;
    }
    return plan->columns.profile.columns[column].kind > KIND_NUMBER;
}

static bool take_design(ColumnPlan *plan, const ReadOptions *options, DesignId id,
                        const ColumnList *factors, Error *error) {
    ColumnList list = {0};
    bool sound = find_columns(&plan->columns, options, id, &list, error);
    plan->regressors =
        memory_resize(plan->regressors, plan->n_regressors + list.count, sizeof(RegressorPlan));
    for (size_t i = 0, index = 0; sound && i < list.count; i++) {
        size_t column = list.at[i];
        if (columns_is_excluded(&plan->columns, column) && options->covariates[id])
            continue;
        sound = take_column(plan, id, column, error);

        plan->regressors[plan->n_regressors++] = (RegressorPlan){
            column, id, index++, is_among(factors, column) || is_factor(plan, options, column)};
    }
    free(list.at);
    return sound;
}

bool regressors_include(const ColumnPlan *plan, size_t column) {
    for (size_t i = 0; i < plan->n_regressors; i++)
        if (plan->regressors[i].column == column)
            return true;
    return false;
}

static bool check_factor(const ColumnPlan *plan, size_t column, Error *error) {
    return regressors_include(plan, column) ||
           columns_fail(&plan->columns, error,
                        "--factors: \"%s\" is not among --covariates or --weight-covariates",
                        text_excerpt(span_of(plan->columns.names[column])).text);
}

bool regressors_take(ColumnPlan *plan, const ReadOptions *options, Error *error) {
    ColumnList factors = {0};
    bool sound = columns_find_list(&plan->columns, "factors", options->factors, &factors, error);
    for (DesignId id = 0; id < N_DESIGNS && sound; id++)
        sound = take_design(plan, options, id, &factors, error);
    for (size_t i = 0; i < factors.count && sound; i++)
        sound = check_factor(plan, factors.at[i], error);
    free(factors.at);
    return sound;
}

void regressors_describe(const ColumnPlan *plan, Schema *schema) {
    for (size_t i = 0; i < plan->n_regressors; i++) {
        const RegressorPlan *regressor = &plan->regressors[i];
        design_add(schema_design(schema, regressor->design), plan->columns.names[regressor->column],
                   regressor->factor);
    }
}

bool regressors_are_discrete(const ColumnPlan *plan) {
    for (size_t i = 0; i < plan->n_regressors; i++)
        if (!plan->regressors[i].factor &&
            plan->columns.profile.columns[plan->regressors[i].column].numbers.fractions > 0)
            return false;
    return true;
}
