#include "read/plan/plan.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/text.h"
#include "read/plan/bare_pair.h"
#include "read/plan/column_checks.h"
#include "read/plan/conditions.h"
#include "read/plan/parts.h"
#include "read/plan/regressors.h"
#include "read/plan/roles.h"
#include "read/plan/rough.h"

/* A column may be a group and have a role too, so groups take theirs last. */
static bool take_groups(ColumnPlan *plan, const ReadOptions *options, Error *error) {
    Columns *columns = &plan->columns;
    if (!columns_find_list(columns, "by", options->by, &plan->by, error))
        return false;
    for (size_t i = 0; !options->by && options->groups && i < options->groups->n_columns; i++) {
        size_t column = 0;
        if (!columns_find_saved(columns, options->groups->columns[i], "by", &column, error))
            return false;
        columns_append(&plan->by, column);
    }
    for (size_t i = 0; i < plan->by.count; i++) {
        const char **taker = &columns->taken_by[plan->by.at[i]];
        if ((!*taker || strcmp(*taker, "by") == 0) &&
            !columns_take(columns, plan->by.at[i], "by", error))
            return false;
    }
    return true;
}

/* A unit may be its own cluster. */
static bool take_role(ColumnPlan *plan, Role role, const char *given, Error *error) {
    size_t *column = &plan->role[role];
    return columns_find(&plan->columns, ROLE_NAMES[role], span_of(given), column, error) &&
           ((role == ROLE_CLUSTER && *column == plan->role[ROLE_UNIT]) ||
            columns_take(&plan->columns, *column, ROLE_NAMES[role], error));
}

static bool take_named_roles(ColumnPlan *plan, const ReadOptions *options, Error *error) {
    Columns *columns = &plan->columns;
    for (Role role = 0; role < N_ROLES; role++) {
        const char *name = ROLE_NAMES[role];
        const char *given = options->roles[role];
        bool taken = (int)role < N_PAIR_ROLES
                         ? columns_find_list(columns, name, given, &plan->pairs[role], error) &&
                               columns_take_list(columns, &plan->pairs[role], name, error)
                         : !given || take_role(plan, role, given, error);
        if (!taken)
            return false;
    }
    return true;
}

static bool take_data(ColumnPlan *plan, Error *error) {
    return columns_take_list(&plan->columns, &plan->data, "columns", error);
}

/* New data may lack a model's frequencies and labels, but a rate is nothing without exposure. */
static bool adopt_side_roles(ColumnPlan *plan, const Schema *schema, Error *error) {
    Columns *columns = &plan->columns;
    bool exposure = false;
    for (size_t part = 0; part < plan->row->n_parts; part++)
        exposure |= plan->row->parts[part].input.exposure;
    for (Role role = exposure ? ROLE_EXPOSURE : ROLE_FREQ; role < N_ROLES; role++) {
        if (plan->role[role] != NO_COLUMN || !schema->roles[role])
            continue;
        size_t column = columns_named(columns, span_of(schema->roles[role]));
        if (role == ROLE_EXPOSURE &&
            !columns_find_saved(columns, schema->roles[role], "exposure", &column, error))
            return false;
        if (column != NO_COLUMN && (!columns->taken_by[column] ||
                                    (role == ROLE_EXPOSURE && regressors_include(plan, column)))) {
            plan->role[role] = column;
            columns->taken_by[column] = ROLE_NAMES[role];
        }
    }
    return true;
}

/* Where the model or the file has no names, the columns are inferred as for a fit. */
static bool adopt_data(ColumnPlan *plan, const Schema *schema, Error *error) {
    bool nameless = !plan->columns.parser->dialect.has_header;
    for (size_t i = 0; i < schema->n_columns; i++) {
        const char *name = schema->columns[i];
        size_t column = 0;
        if (!columns_find_saved(&plan->columns, name, "columns", &column, error)) {
            plan->data.count = 0;
            return nameless || strspn(name, "0123456789") == strlen(name);
        }
        columns_append(&plan->data, column);
    }
    return true;
}

/* A column that the head leaves empty may fill up later. A missing answer costs nothing, so such
 * an item is taken; a missing number would cost the row, so that column is only watched. */
static void infer_data(ColumnPlan *plan) {
    const Columns *columns = &plan->columns;
    bool levels = plan->shape.kind == INPUT_LEVELS;
    plan->inferred = true;
    for (size_t column = 0; column < columns->width; column++) {
        TokenKind kind = columns->profile.columns[column].kind;
        bool unknown = kind == KIND_MISSING && !columns->profile.complete;
        bool named = *columns->parser->dialect.names[column];
        if (!columns_is_free(columns, column))
            continue;
        const ColumnProfile *profile = &columns->profile.columns[column];
        bool brackets = columns->width > 1 && profile->bounds == profile->kinds[KIND_NUMBER];
        if (levels ? kind != KIND_MISSING || (unknown && named) : kind == KIND_NUMBER && !brackets)
            columns_append(&plan->data, column);
        else if (unknown)
            columns_append(&plan->watched, column);
    }
    if (plan->data.count == 0) { /* then the empty columns stand, and their rows are skipped */
        free(plan->data.at);
        plan->data = columns_of_kind(columns, 1U << KIND_MISSING);
        plan->watched.count = 0;
    }
}

static bool check_data(const ColumnPlan *plan, Error *error) {
    const Columns *columns = &plan->columns;
    if (plan->data.count == 0)
        return columns_fail(columns, error, "there is no %s among %s; name one with --columns",
                            plan->shape.kind == INPUT_LEVELS ? "column of answers"
                                                             : "numeric column",
                            columns_describe(columns, NULL).text);
    const Schema *schema = columns->parser->options->schema;
    if (plan->shape.kind == INPUT_NUMBER && plan->inferred && plan->data.count > 1 &&
        !(schema && schema->n_columns == plan->data.count))
        return columns_fail(columns, error,
                            "the data could be any of %s; choose one or more with "
                            "--columns LIST (-c), and give another its role with %s--freq or --by",
                            columns_describe(columns, &plan->data).text,
                            plan->shape.exposure ? "--exposure, " : "");
    return true;
}

/* No bar is taken for a delimiter, since genotypes have them, but one in the header tells. */
static bool check_delimiter(const Columns *columns, const ReadOptions *options, Error *error) {
    return columns->width > 1 || options->delimiter || options->columns ||
           columns->parser->dialect.form != FORM_CSV || !strchr(*columns->names, '|') ||
           columns_fail(columns, error, "if | separates the columns, give --delimiter '|'");
}

static bool choose_data(ColumnPlan *plan, const ReadOptions *options, Error *error) {
    const Schema *schema = options->schema;
    if (plan->part || (plan->role[ROLE_LOWER] != NO_COLUMN && plan->data.count > 0))
        return column_checks_freq(plan, error);
    if (plan->shape.kind == INPUT_TRIALS) {
        bool complete = roles_complete(plan, error); /* a frequency may be what confused it */
        return column_checks_freq(plan, error) && complete;
    }
    if (!options->columns && schema && !schema->unnamed && !adopt_data(plan, schema, error))
        return false;
    if (!options->columns && plan->data.count == 0)
        infer_data(plan);
    else if (!options->columns && !take_data(plan, error))
        return false;
    return column_checks_freq(plan, error) && check_data(plan, error) &&
           column_checks_measurements(plan, error);
}

static bool find_tick_boxes(ColumnPlan *plan, const ReadOptions *options, Error *error) {
    ColumnList named = {0};
    bool found =
        columns_find_list(&plan->columns, "tick-boxes", options->tick_boxes, &named, error);
    plan->tick_box = NEW(bool, plan->columns.width);
    for (size_t i = 0; i < named.count; i++)
        plan->tick_box[named.at[i]] = true;
    free(named.at);
    const Schema *schema = options->schema;
    for (size_t i = 0; schema && schema->levels && i < schema->n_columns; i++) {
        size_t column = columns_named(&plan->columns, span_of(schema->columns[i]));
        if (column == NO_COLUMN && i < plan->data.count)
            column = plan->data.at[i];
        if (column != NO_COLUMN && has_unticked(&schema->levels[i]))
            plan->tick_box[column] = true;
    }
    return found;
}

/* A lone pair of counts has roles instead, which may be completed from the file. */
static bool take_lists(ColumnPlan *plan, Error *error) {
    if (parts_are_listed(plan))
        return parts_take_columns(plan, error);
    for (size_t role = 0; role < N_PAIR_ROLES; role++) {
        plan->role[role] = plan->pairs[role].count ? *plan->pairs[role].at : NO_COLUMN;
        plan->pairs[role].count = 0;
    }
    return true;
}

static bool choose_response(ColumnPlan *plan, const ReadOptions *options, Error *error) {
    return take_lists(plan, error) && take_groups(plan, options, error) &&
           (!options->schema || adopt_side_roles(plan, options->schema, error)) &&
           rough_take_response(plan, error) && choose_data(plan, options, error) &&
           find_tick_boxes(plan, options, error);
}

static bool choose_conditions(ColumnPlan *plan, const ReadOptions *options, Error *error) {
    if (!take_groups(plan, options, error) || !adopt_side_roles(plan, options->schema, error))
        return false;
    conditions_lay_out(plan);
    return true;
}

static bool choose_columns(ColumnPlan *plan, const ReadOptions *options, Error *error) {
    Columns *columns = &plan->columns;
    for (Role role = 0; role < N_ROLES; role++)
        plan->role[role] = NO_COLUMN;
    return check_delimiter(columns, options, error) && take_named_roles(plan, options, error) &&
           columns_exclude(columns, options->exclude, error) &&
           columns_find_list(columns, "columns", options->columns, &plan->data, error) &&
           take_data(plan, error) && regressors_take(plan, options, error) &&
           (conditions_suffice(plan) ? choose_conditions : choose_response)(plan, options, error);
}

static void choose_notation(ColumnPlan *plan) {
    bool *numeric = NEW(bool, plan->columns.width);
    for (size_t i = 0; i < plan->data.count; i++)
        numeric[plan->data.at[i]] = plan_shape(plan, i)->kind != INPUT_LEVELS;
    for (size_t role = 0; role < N_PAIR_ROLES; role++)
        for (size_t i = 0; i < plan->pairs[role].count; i++)
            numeric[plan->pairs[role].at[i]] = true;
    for (Role role = 0; role < N_ROLES; role++)
        if (plan->role[role] != NO_COLUMN)
            numeric[plan->role[role]] =
                role != ROLE_LABEL && role != ROLE_UNIT && role != ROLE_CLUSTER;
    for (size_t i = 0; i < plan->n_regressors; i++)
        numeric[plan->regressors[i].column] |= !plan->regressors[i].factor;
    plan->notation = profile_choose_notation(&plan->columns.profile, numeric, plan->columns.parser);
    free(numeric);
    if (plan->inferred && plan->shape.kind != INPUT_TRIALS)
        plan->vital_kinds =
            plan->shape.kind == INPUT_LEVELS ? ~(1U << KIND_MISSING) : 1U << KIND_NUMBER;
}

static bool try_plan(const Parser *parser, ColumnPlan *plan, Error *error) {
    *plan = (ColumnPlan){.row = parser->shape,
                         .shape = parser->shape->parts->input,
                         .columns = columns_new(parser),
                         .size = parser->options->size};
    if (choose_columns(plan, parser->options, error))
        return true;
    const Profile *profile = &plan->columns.profile;
    if (profile->broken) /* which is then the likelier cause */
        *error = profile->breakage;
    else if (profile->rows == 0 && profile->complete)
        columns_fail(&plan->columns, error, "there is no data below the header");
    else
        column_checks_explain_packing(plan, error);
    return false;
}

bool plan_make(Parser *parser, ColumnPlan *plan, Error *error) {
    bool made = try_plan(parser, plan, error);
    if (parser_may_widen(parser) &&
        (!made || (plan->inferred && plan->shape.kind == INPUT_LEVELS))) {
        plan_free(plan);
        made = parser_widen(parser, error) && try_plan(parser, plan, error);
    }
    if (!made)
        return false;
    if (!plan->conditions)
        parts_lay_out(plan);
    if (!plan->conditions && !rough_lay_out(plan, error))
        return false;
    plan->first_regressor = plan->width;
    plan->width += plan->n_regressors;
    plan->has_survey = plan->role[ROLE_UNIT] != NO_COLUMN ||
                       plan->role[ROLE_CLUSTER] != NO_COLUMN ||
                       plan->role[ROLE_SAMPLING_WEIGHTS] != NO_COLUMN;
    plan->width += plan->has_survey ? SURVEY_WIDTH : 0;
    choose_notation(plan);
    return !plan->pair || bare_pair_settle(plan, parser, error);
}

void plan_free(ColumnPlan *plan) {
    columns_free(&plan->columns);
    free(plan->data.at);
    for (size_t role = 0; role < N_PAIR_ROLES; role++)
        free(plan->pairs[role].at);
    free(plan->pair_roles);
    free(plan->fields);
    free(plan->regressors);
    free(plan->conditions);
    free(plan->part);
    free(plan->place);
    free(plan->by.at);
    free(plan->watched.at);
    free(plan->tick_box);
    free(plan->unused_freq);
    *plan = (ColumnPlan){0};
}

static char **copy_names(const ColumnPlan *plan, const ColumnList *list) {
    char **names = NEW(char *, list->count);
    for (size_t i = 0; i < list->count; i++)
        names[i] = memory_string(plan->columns.names[list->at[i]]);
    return names;
}

Schema plan_schema(const ColumnPlan *plan) {
    Schema schema = {.size = plan->role[ROLE_TOSSES] == NO_COLUMN ? plan->size : 0,
                     .n_columns = plan->data.count,
                     .columns = copy_names(plan, &plan->data),
                     .censored = plan->censored,
                     .truncated = plan->columns.parser->options->truncated,
                     .seen = plan->columns.parser->options->seen};
    for (Role role = 0; role < N_ROLES; role++)
        if (plan->role[role] != NO_COLUMN)
            schema.roles[role] = memory_string(plan->columns.names[plan->role[role]]);
    for (size_t role = 0; role < N_PAIR_ROLES; role++)
        for (size_t i = 0; i < plan->pairs[role].count; i++) {
            const char *name = plan->columns.names[plan->pairs[role].at[i]];
            names_add(&schema.pairs[role], name, strlen(name));
        }
    if (plan->row->n_parts > 1)
        schema.parts = memory_copy(plan->part, schema.n_columns, sizeof *plan->part);
    if (plan->has_levels)
        schema.levels = NEW(Names, schema.n_columns);
    regressors_describe(plan, &schema);
    return schema;
}

Groups plan_groups(const ColumnPlan *plan) {
    return (Groups){.n_columns = plan->by.count, .columns = copy_names(plan, &plan->by)};
}
