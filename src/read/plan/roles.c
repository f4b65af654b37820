#include "read/plan/roles.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/text.h"
#include "read/plan/pairing.h"
#include "read/table/role_names.h"

static bool has(const ColumnPlan *plan, Role role) {
    return plan->role[role] != NO_COLUMN;
}

/* Any two of successes, failures and trials give the third. */
static bool is_settled(const ColumnPlan *plan) {
    bool trials = has(plan, ROLE_TRIALS) || plan->size > 0;
    return has(plan, ROLE_TOSSES) ||
           has(plan, ROLE_SUCCESSES) + has(plan, ROLE_FAILURES) + trials >= 2;
}

static void assign(ColumnPlan *plan, Role role, size_t column) {
    plan->role[role] = column;
    plan->columns.taken_by[column] = ROLE_NAMES[role];
}

static bool is_named(const ColumnPlan *plan) {
    return has(plan, ROLE_SUCCESSES) || has(plan, ROLE_FAILURES) || has(plan, ROLE_TRIALS) ||
           has(plan, ROLE_TOSSES);
}

/* Takes the model's roles, unless the file lacks one. A size that was given replaces its trials. */
static void adopt_roles(ColumnPlan *plan, const Schema *schema, const char **lacking) {
    size_t found[ROLE_TOSSES + 1];
    for (Role role = 0; role <= ROLE_TOSSES; role++) {
        const char *name = schema->roles[role];
        bool replaced =
            plan->size > 0 &&
            (role == ROLE_TRIALS || (role == ROLE_FAILURES && schema->roles[ROLE_SUCCESSES]));
        found[role] = name && !replaced ? columns_named(&plan->columns, span_of(name)) : NO_COLUMN;
        if (name && !replaced && found[role] == NO_COLUMN) {
            *lacking = name;
            return;
        }
    }
    bool partly_named = is_named(plan);
    for (Role role = 0; role <= ROLE_TOSSES && !(partly_named && is_settled(plan)); role++)
        if (!has(plan, role) && found[role] != NO_COLUMN && !plan->columns.taken_by[found[role]])
            assign(plan, role, found[role]);
    if (is_named(plan) && !is_settled(plan))
        plan->size = schema->size;
}

static bool take_by_name(ColumnPlan *plan, const Role *roles, Role role, unsigned kinds,
                         Error *error) {
    Columns *columns = &plan->columns;
    ColumnList found = {0};
    for (size_t column = 0; column < columns->width; column++)
        if (roles[column] == role && columns_is_free(columns, column) &&
            kinds >> columns->profile.columns[column].kind & 1)
            columns_append(&found, column);
    bool clear =
        found.count <= 1 ||
        columns_fail(columns, error, "the %s could be any of %s; choose with --%s COL",
                     ROLE_NAMES[role], columns_describe(columns, &found).text, ROLE_NAMES[role]);
    if (found.count == 1)
        assign(plan, role, found.at[0]);
    free(found.at);
    return clear;
}

/* All three are taken, to be checked against each other, unless options have settled the trials. */
static bool take_of_kind(ColumnPlan *plan, const Role *roles, unsigned kinds, Error *error) {
    bool sized = plan->size > 0 || has(plan, ROLE_TRIALS) || has(plan, ROLE_FAILURES);
    for (Role role = 0; (int)role < N_PAIR_ROLES && !(sized && is_settled(plan)); role++)
        if (!has(plan, role) && !(role == ROLE_TRIALS && plan->size > 0) &&
            !take_by_name(plan, roles, role, kinds, error))
            return false;
    return true;
}

/* "ref" and "alt" may hold bases, so text takes a role only for want of numbers. */
static bool take_usual_names(ColumnPlan *plan, Error *error) {
    Role *roles = NEW(Role, plan->columns.width);
    bool clear =
        pairing_find_roles(plan, roles, error) &&
        take_of_kind(plan, roles, 1U << KIND_NUMBER, error) &&
        (is_settled(plan) || take_of_kind(plan, roles, 1U << KIND_MISSING, error)) &&
        (!is_named(plan) || is_settled(plan) || take_of_kind(plan, roles, 1U << KIND_TEXT, error));
    free(roles);
    return clear;
}

/* Beside numbers, a lone T may be a base or a treatment. */
static void take_tosses(ColumnPlan *plan) {
    const Columns *columns = &plan->columns;
    ColumnList found = columns_of_kind(columns, 1U << KIND_TOSSES);
    ColumnList numeric = columns_of_kind(columns, 1U << KIND_NUMBER);
    if (found.count == 1 && (numeric.count == 0 || columns->profile.columns[*found.at].sequences ||
                             columns_is_called(columns, *found.at, "toss tosses flip flips")))
        assign(plan, ROLE_TOSSES, *found.at);
    free(found.at);
    free(numeric.at);
}

static void assign_pair(ColumnPlan *plan, size_t first, size_t second) {
    if (pairing_is_mismatch(&plan->columns, first, second))
        return;
    plan->pair = true;
    plan->role[ROLE_TRIALS] = NO_COLUMN;
    assign(plan, ROLE_SUCCESSES, first);
    assign(plan, ROLE_FAILURES, second);
}

static void take_last_number(ColumnPlan *plan, size_t column) {
    bool trials_given = plan->size > 0 || plan->columns.parser->options->roles[ROLE_TRIALS];
    if (has(plan, ROLE_SUCCESSES) && columns_is_called(&plan->columns, column, "n"))
        assign(plan, ROLE_TRIALS, column);
    else if (has(plan, ROLE_SUCCESSES))
        assign_pair(plan, plan->role[ROLE_SUCCESSES], column);
    else if (has(plan, ROLE_TRIALS) && !trials_given)
        assign_pair(plan, column, plan->role[ROLE_TRIALS]);
    else if (!has(plan, ROLE_FAILURES))
        assign(plan, ROLE_SUCCESSES, column);
}

static void take_unnamed(ColumnPlan *plan, const ColumnList *numeric) {
    if (numeric->count == 2 && !is_named(plan) && plan->size == 0)
        assign_pair(plan, numeric->at[0], numeric->at[1]);
    else if (numeric->count == 1)
        take_last_number(plan, *numeric->at);
    plan->binary = numeric->count <= 1 && has(plan, ROLE_SUCCESSES) && !is_settled(plan);
    if (plan->binary)
        plan->size = 1;
}

static bool infer_from_contents(ColumnPlan *plan, const Schema *schema, Error *error) {
    Columns *columns = &plan->columns;
    ColumnList numeric = columns_of_kind(columns, 1U << KIND_NUMBER);
    if (schema && plan->size == 0 && numeric.count + is_named(plan) == 1)
        plan->size = schema->size;
    take_unnamed(plan, &numeric);
    free(numeric.at);
    return is_settled(plan) ||
           columns_fail(columns, error,
                        "cannot tell the successes and trials among the columns %s; give "
                        "--successes COL with --trials COL, --failures COL or --size N, or choose "
                        "another --model",
                        columns_describe(columns, NULL).text);
}

bool roles_complete(ColumnPlan *plan, Error *error) {
    Columns *columns = &plan->columns;
    const Schema *schema = columns->parser->options->schema;
    const char *lacking = NULL;
    size_t successes = plan->role[ROLE_SUCCESSES];
    if (successes != NO_COLUMN && columns->profile.columns[successes].kind == KIND_TOSSES &&
        !has(plan, ROLE_FAILURES) && !has(plan, ROLE_TRIALS)) {
        plan->role[ROLE_SUCCESSES] = NO_COLUMN;
        assign(plan, ROLE_TOSSES, successes);
    }
    if (schema && !is_settled(plan))
        adopt_roles(plan, schema, &lacking);
    if (is_settled(plan))
        return true;
    plan->inferred = !is_named(plan);
    if (!take_usual_names(plan, error))
        return false;
    if (!has(plan, ROLE_SUCCESSES) && !is_settled(plan) && !has(plan, ROLE_FAILURES))
        take_tosses(plan);
    if (is_settled(plan))
        return true;
    /* Usual names may stand in for the model's own, but a guess from the numbers may not. */
    if (lacking && plan->inferred && !text_is_digit(*lacking) &&
        columns->parser->dialect.has_header)
        return columns_fail(columns, error,
                            "the model's column \"%s\" is not among %s; give --successes COL with "
                            "--trials COL, --failures COL or --size N",
                            text_excerpt(span_of(lacking)).text,
                            columns_describe(columns, NULL).text);
    return infer_from_contents(plan, schema, error);
}
