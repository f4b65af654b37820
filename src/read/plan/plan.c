#include "read/plan/plan.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/text.h"
#include "read/plan/bare_pair.h"
#include "read/plan/column_checks.h"
#include "read/plan/roles.h"

static const char EXCLUDE[] = "exclude";

static bool take_all(Columns *columns, const ColumnList *list, const char *option, Error *error) {
    for (size_t i = 0; i < list->count; i++)
        if (!columns_take(columns, list->at[i], option, error))
            return false;
    return true;
}

static bool find_saved(const Columns *columns, const char *name, const char *remedy, size_t *column,
                       Error *error) {
    *column = columns_named(columns, span_of(name));
    return *column != NO_COLUMN ||
           columns_fail(columns, error, "the model's column \"%s\" is not among %s%s",
                        text_excerpt(span_of(name)).text, columns_describe(columns, NULL).text,
                        remedy);
}

/* A column may be a group and have a role too, so groups take theirs last. */
static bool take_groups(ColumnPlan *plan, const ReadOptions *options, Error *error) {
    Columns *columns = &plan->columns;
    if (!columns_find_list(columns, "by", options->by, &plan->by, error))
        return false;
    for (size_t i = 0; !options->by && options->groups && i < options->groups->n_columns; i++) {
        size_t column = 0;
        if (!find_saved(columns, options->groups->columns[i], "; its fits are grouped by it",
                        &column, error))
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

static bool take_named_roles(ColumnPlan *plan, const ReadOptions *options, Error *error) {
    for (Role role = 0; role < N_ROLES; role++)
        if (options->roles[role] &&
            (!columns_find(&plan->columns, ROLE_NAMES[role], span_of(options->roles[role]),
                           &plan->role[role], error) ||
             !columns_take(&plan->columns, plan->role[role], ROLE_NAMES[role], error)))
            return false;
    return true;
}

static bool take_excluded(Columns *columns, const char *items, Error *error) {
    ColumnList excluded = {0};
    bool found = columns_find_list(columns, EXCLUDE, items, &excluded, error);
    for (size_t i = 0; i < excluded.count; i++)
        if (!columns->taken_by[excluded.at[i]])
            columns->taken_by[excluded.at[i]] = EXCLUDE;
    free(excluded.at);
    return found;
}

/* Leaves out what is excluded, so that -c 2-9 --exclude 5 works. */
static bool take_data(ColumnPlan *plan, Error *error) {
    size_t kept = 0;
    for (size_t i = 0; i < plan->data.count; i++)
        if (plan->columns.taken_by[plan->data.at[i]] != EXCLUDE)
            plan->data.at[kept++] = plan->data.at[i];
    plan->data.count = kept;
    return take_all(&plan->columns, &plan->data, "columns", error);
}

/* New data may lack a model's frequencies and labels, but a rate is nothing without exposure. */
static bool adopt_side_roles(ColumnPlan *plan, const Schema *schema, Error *error) {
    Columns *columns = &plan->columns;
    for (Role role = plan->shape.exposure ? ROLE_EXPOSURE : ROLE_FREQ; role < N_ROLES; role++) {
        if (plan->role[role] != NO_COLUMN || !schema->roles[role])
            continue;
        size_t column = columns_named(columns, span_of(schema->roles[role]));
        if (role == ROLE_EXPOSURE &&
            !find_saved(columns, schema->roles[role], "; give --exposure COL", &column, error))
            return false;
        if (column != NO_COLUMN && !columns->taken_by[column]) {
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
        if (!find_saved(&plan->columns, name, "; name its columns with --columns", &column,
                        error)) {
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
        if (levels ? kind != KIND_MISSING || (unknown && named) : kind == KIND_NUMBER)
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
    if (plan->shape.kind == INPUT_NUMBER && plan->data.count > 1)
        return columns_fail(columns, error,
                            "this model takes one column, but it could be any of %s; choose with "
                            "--columns COL (-c), and give another its role with %s--freq or --by",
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

static bool choose_columns(ColumnPlan *plan, const ReadOptions *options, Error *error) {
    Columns *columns = &plan->columns;
    for (Role role = 0; role < N_ROLES; role++)
        plan->role[role] = NO_COLUMN;
    return check_delimiter(columns, options, error) && take_named_roles(plan, options, error) &&
           take_excluded(columns, options->exclude, error) &&
           columns_find_list(columns, "columns", options->columns, &plan->data, error) &&
           take_data(plan, error) && take_groups(plan, options, error) &&
           (!options->schema || adopt_side_roles(plan, options->schema, error)) &&
           choose_data(plan, options, error) && find_tick_boxes(plan, options, error);
}

static void choose_notation(ColumnPlan *plan) {
    bool *numeric = NEW(bool, plan->columns.width);
    for (size_t i = 0; i < plan->data.count; i++)
        numeric[plan->data.at[i]] = plan->shape.kind != INPUT_LEVELS;
    for (Role role = 0; role < N_ROLES; role++)
        if (plan->role[role] != NO_COLUMN)
            numeric[plan->role[role]] = role != ROLE_LABEL;
    plan->notation = profile_choose_notation(&plan->columns.profile, numeric, plan->columns.parser);
    free(numeric);
    if (plan->inferred && plan->shape.kind != INPUT_TRIALS)
        plan->vital_kinds =
            plan->shape.kind == INPUT_LEVELS ? ~(1U << KIND_MISSING) : 1U << KIND_NUMBER;
}

static bool try_plan(const Parser *parser, const InputShape *shape, ColumnPlan *plan,
                     Error *error) {
    *plan = (ColumnPlan){
        .shape = *shape, .columns = columns_new(parser), .size = parser->options->size};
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
    const InputShape *shape = parser->shape;
    bool made = try_plan(parser, shape, plan, error);
    if (parser_may_widen(parser) && (!made || (plan->inferred && shape->kind == INPUT_LEVELS))) {
        plan_free(plan);
        made = parser_widen(parser, error) && try_plan(parser, shape, plan, error);
    }
    if (!made)
        return false;
    choose_notation(plan);
    return !plan->pair || bare_pair_settle(plan, parser, error);
}

void plan_free(ColumnPlan *plan) {
    columns_free(&plan->columns);
    free(plan->data.at);
    free(plan->by.at);
    free(plan->watched.at);
    free(plan->tick_box);
    free(plan->unused_freq);
    *plan = (ColumnPlan){0};
}

size_t plan_width(const ColumnPlan *plan) {
    return input_width(&plan->shape, plan->data.count);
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
                     .columns = copy_names(plan, &plan->data)};
    for (Role role = 0; role < N_ROLES; role++)
        if (plan->role[role] != NO_COLUMN)
            schema.roles[role] = memory_string(plan->columns.names[plan->role[role]]);
    if (plan->shape.kind == INPUT_LEVELS)
        schema.levels = NEW(Names, schema.n_columns);
    return schema;
}

Groups plan_groups(const ColumnPlan *plan) {
    return (Groups){.n_columns = plan->by.count, .columns = copy_names(plan, &plan->by)};
}
