#include "read/plan/parts.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/text.h"
#include "read/plan/pairing.h"

bool parts_are_listed(const ColumnPlan *plan) {
    const Schema *schema = plan->columns.parser->options->schema;
    bool listed = plan->row->n_parts > 1 ||
                  (plan->shape.kind == INPUT_TRIALS && schema && schema->n_columns > 0);
    for (size_t role = 0; role < N_PAIR_ROLES; role++)
        listed |= plan->pairs[role].count > 1;
    return listed || (plan->shape.kind == INPUT_TRIALS && plan->row->parts->columns);
}

static bool has_pairs(const ColumnPlan *plan, size_t part) {
    return plan->row->parts[part].input.kind == INPUT_TRIALS;
}

/* The list that stands for the pairs among the data columns. */
static ColumnList *leading_list(ColumnPlan *plan) {
    return &plan->pairs[plan->pairs[ROLE_SUCCESSES].count ? ROLE_SUCCESSES : ROLE_FAILURES];
}

static bool adopt_column(ColumnPlan *plan, const char *name, const char *option, ColumnList *list,
                         Error *error) {
    size_t column = 0;
    if (!columns_find_saved(&plan->columns, name, option, &column, error))
        return false;
    columns_append(list, column);
    return columns_take(&plan->columns, column, option, error);
}

/* Any two of successes, failures and trials give the third. */
static bool pairs_are_settled(const ColumnPlan *plan) {
    const ColumnList *pairs = plan->pairs;
    bool trials = pairs[ROLE_TRIALS].count > 0 || plan->size > 0;
    return (pairs[ROLE_SUCCESSES].count > 0) + (pairs[ROLE_FAILURES].count > 0) + trials >= 2;
}

static bool adopt_pairs(ColumnPlan *plan, const Schema *schema, Error *error) {
    for (size_t role = 0; role < N_PAIR_ROLES && !pairs_are_settled(plan); role++) {
        bool wanted = plan->pairs[role].count == 0;
        for (size_t i = 0; wanted && i < schema->pairs[role].count; i++)
            if (!adopt_column(plan, schema->pairs[role].text[i], ROLE_NAMES[role],
                              &plan->pairs[role], error))
                return false;
    }
    if (!pairs_are_settled(plan))
        plan->size = schema->size;
    return true;
}

/* Takes the role from the names, if every column of successes has a partner in it. */
static bool take_partners(ColumnPlan *plan, Role role, Error *error) {
    const ColumnList *successes = &plan->pairs[ROLE_SUCCESSES];
    ColumnList *partners = &plan->pairs[role];
    if (pairs_are_settled(plan) || successes->count == 0)
        return true;
    for (size_t i = 0; i < successes->count; i++) {
        size_t partner = pairing_partner(&plan->columns, successes->at[i], role);
        if (partner == NO_COLUMN) {
            partners->count = 0;
            return true;
        }
        columns_append(partners, partner);
    }
    return columns_take_list(&plan->columns, partners, ROLE_NAMES[role], error);
}

/* One column of trials may serve every pair. */
static bool check_pairs(const ColumnPlan *plan, size_t count, Error *error) {
    if (count == 0)
        return columns_fail(&plan->columns, error,
                            "name the counts with --successes, and --trials, --failures or --size");
    for (size_t role = 0; role < N_PAIR_ROLES; role++) {
        size_t listed = plan->pairs[role].count;
        if (listed > (role == ROLE_TRIALS) && listed != count)
            return columns_fail(&plan->columns, error,
                                "--%s names %zu column%s, but there are %zu pairs of counts",
                                ROLE_NAMES[role], listed, listed == 1 ? "" : "s", count);
    }
    return true;
}

static bool complete_pairs(ColumnPlan *plan, const Schema *schema, Error *error) {
    if ((schema && !adopt_pairs(plan, schema, error)) ||
        !take_partners(plan, ROLE_FAILURES, error) || !take_partners(plan, ROLE_TRIALS, error))
        return false;
    plan->binary = plan->pairs[ROLE_SUCCESSES].count > 0 && !pairs_are_settled(plan);
    plan->size = plan->binary ? 1 : plan->size;
    const ColumnList *leading = leading_list(plan);
    if (!check_pairs(plan, pairs_are_settled(plan) ? leading->count : 0, error))
        return false;
    plan->pair_roles = NEW(PairRoles, plan->columns.width);
    for (size_t i = 0; i < leading->count; i++)
        for (size_t role = 0; role < N_PAIR_ROLES; role++) {
            const ColumnList *list = &plan->pairs[role];
            plan->pair_roles[leading->at[i]][role] =
                list->count ? list->at[i % list->count] : NO_COLUMN;
        }
    return true;
}

/* Fills lists[part] from each part's own LIST. Those of a part of pairs are its successes. */
static bool take_own_lists(ColumnPlan *plan, ColumnList *lists, Error *error) {
    for (size_t part = 0; part < plan->row->n_parts; part++) {
        ColumnList *list = &lists[part];
        if (!columns_find_list(&plan->columns, "part", plan->row->parts[part].columns, list,
                               error) ||
            !columns_take_list(&plan->columns, list, "part", error))
            return false;
        for (size_t i = 0; has_pairs(plan, part) && i < list->count; i++)
            columns_append(&plan->pairs[ROLE_SUCCESSES], list->at[i]);
    }
    return true;
}

static size_t saved_columns(const ColumnPlan *plan, size_t part) {
    const Schema *schema = plan->columns.parser->options->schema;
    return schema && plan->row->n_parts > 1 ? schema_part_columns(schema, part) : 0;
}

/* Parts with no list of their own share out the pairs, and the columns of --columns, as the saved
 * model does. The last part of pairs takes all that are left. */
static bool share_out(ColumnPlan *plan, ColumnList *lists, Error *error) {
    const Schema *schema = plan->columns.parser->options->schema;
    const ColumnList *sources[2] = {&plan->data, leading_list(plan)};
    size_t used[2] = {0};
    for (size_t part = 0, first = 0; part < plan->row->n_parts;
         first += saved_columns(plan, part++)) {
        bool pairs = has_pairs(plan, part);
        size_t count = pairs && !saved_columns(plan, part) ? SIZE_MAX : saved_columns(plan, part);
        used[pairs] += pairs ? lists[part].count : 0;
        for (size_t i = 0; !plan->row->parts[part].columns && i < count; i++)
            if (used[pairs] < sources[pairs]->count)
                columns_append(&lists[part], sources[pairs]->at[used[pairs]++]);
            else if (pairs || plan->data.count > 0)
                break;
            else if (!adopt_column(plan, schema->columns[first + i], "columns", &lists[part],
                                   error))
                return false;
        if (lists[part].count == 0)
            return columns_fail(&plan->columns, error, "no column is left for part %zu", part + 1);
    }
    return (used[0] == sources[0]->count && used[1] == sources[1]->count) ||
           columns_fail(&plan->columns, error,
                        "more columns are named than the model's parts take");
}

static void join_lists(ColumnPlan *plan, const ColumnList *lists) {
    plan->data.count = 0;
    plan->part = NEW(uint8_t, plan->columns.width);
    for (size_t part = 0; part < plan->row->n_parts; part++)
        for (size_t i = 0; i < lists[part].count; i++) {
            plan->part[plan->data.count] = (uint8_t)part;
            columns_append(&plan->data, lists[part].at[i]);
        }
}

bool parts_take_columns(ColumnPlan *plan, Error *error) {
    ColumnList lists[MAX_FAMILIES] = {0};
    bool pairs = false;
    for (size_t part = 0; part < plan->row->n_parts; part++)
        pairs |= has_pairs(plan, part);
    bool taken = take_own_lists(plan, lists, error) &&
                 (!pairs || complete_pairs(plan, plan->columns.parser->options->schema, error)) &&
                 share_out(plan, lists, error);
    if (taken)
        join_lists(plan, lists);
    for (size_t part = 0; part < plan->row->n_parts; part++)
        free(lists[part].at);
    return taken;
}

void parts_lay_out(ColumnPlan *plan) {
    size_t columns = plan->data.count;
    plan->part = plan->part ? plan->part : NEW(uint8_t, columns + 1);
    plan->place = NEW(size_t, columns);
    plan->fields = NEW(Field, columns + 1);
    for (size_t first = 0, end = 0; first < columns || plan->n_fields == 0; first = end) {
        const InputShape *shape = plan_shape(plan, first);
        for (; end < columns && plan->part[end] == plan->part[first] &&
               (end == first || !input_is_one_number(shape));
             end++)
            plan->place[end] = plan->width + end - first;
        Field field = {shape, first, end - first, plan->width, input_width(shape, end - first)};
        plan->fields[plan->n_fields++] = field;
        plan->width += field.width;
        plan->has_levels |= shape->kind == INPUT_LEVELS;
    }
}
