#include "read/plan/conditions.h"

#include <math.h>

#include "base/memory.h"
#include "model/dataset.h"
#include "read/table/role_names.h"

static size_t find(const ColumnPlan *plan, const char *name) {
    return name ? columns_named(&plan->columns, span_of(name)) : NO_COLUMN;
}

/* Where a hand-written model names no response, any column that is left may be it. */
static bool has_response(const ColumnPlan *plan, const Schema *schema) {
    bool unnamed = schema->unnamed || schema_is_blank(schema);
    bool found = find(plan, schema->roles[ROLE_SUCCESSES]) != NO_COLUMN ||
                 find(plan, schema->roles[ROLE_FAILURES]) != NO_COLUMN;
    for (size_t i = 0; !unnamed && i < schema->n_columns; i++)
        found |= find(plan, schema->columns[i]) != NO_COLUMN;
    for (size_t column = 0; unnamed && column < plan->columns.width; column++)
        found |= columns_is_free(&plan->columns, column) &&
                 plan->columns.profile.columns[column].kind == KIND_NUMBER &&
                 role_names_find(span_of(plan->columns.names[column])) != ROLE_TRIALS &&
                 column != find(plan, schema->roles[ROLE_EXPOSURE]);
    return found;
}

bool conditions_suffice(const ColumnPlan *plan) {
    const ReadOptions *options = plan->columns.parser->options;
    return options->response_optional && plan->n_regressors > 0 && !options->columns &&
           !options->roles[ROLE_SUCCESSES] && !options->roles[ROLE_FAILURES] &&
           !options->roles[ROLE_LOWER] && !has_response(plan, options->schema);
}

/* The trials of one pair: from the options, or the model's column, or else its size. */
static Condition trials_of(const ColumnPlan *plan, const Schema *schema, size_t pair) {
    const ColumnList *named = &plan->pairs[ROLE_TRIALS];
    const Names *saved = &schema->pairs[ROLE_TRIALS];
    if (plan->size > 0)
        return (Condition){NO_COLUMN, RANGE_COUNT, plan->size};
    const char *name = saved->count ? saved->text[pair % saved->count] : schema->roles[ROLE_TRIALS];
    return (Condition){named->count ? named->at[pair % named->count]
                                    : find(plan, name ? name : "trials"),
                       RANGE_COUNT, schema->size > 0 ? schema->size : NAN};
}

bool conditions_lack_trials(const ColumnPlan *plan) {
    const Schema *schema = plan->columns.parser->options->schema;
    bool lacking = false;
    for (size_t part = 0; plan->conditions && part < plan->row->n_parts; part++) {
        const InputShape *shape = &plan->row->parts[part].input;
        Condition trials = trials_of(plan, schema, 0);
        lacking |= shape->kind == INPUT_TRIALS
                       ? trials.column == NO_COLUMN && isnan(trials.otherwise)
                       : shape->sized && plan->size == 0;
    }
    return lacking;
}

void conditions_lay_out(ColumnPlan *plan) {
    const Schema *schema = plan->columns.parser->options->schema;
    plan->conditions = NEW(Condition, 2 * schema->n_columns + 2);
    for (size_t part = 0, pairs = 0; part < plan->row->n_parts; part++) {
        const InputShape *shape = &plan->row->parts[part].input;
        for (size_t j = 0; j < input_width(shape, schema_part_columns(schema, part)); j++) {
            Condition *condition = &plan->conditions[plan->width++];
            *condition = (Condition){
                NO_COLUMN, .otherwise = shape->kind == INPUT_LEVELS ? LEVEL_MISSING : NAN};
            if (j % 2 == 1 && shape->kind == INPUT_TRIALS)
                *condition = trials_of(plan, schema, pairs++);
            else if (j % 2 == 1 && shape->exposure)
                *condition = (Condition){plan->role[ROLE_EXPOSURE], RANGE_NONNEGATIVE, 1};
        }
    }
}
