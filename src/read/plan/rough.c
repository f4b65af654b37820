#include "read/plan/rough.h"

/* A saved model's bounds serve only if the file has both. */
bool rough_take_response(ColumnPlan *plan, Error *error) {
    size_t *role = plan->role;
    if (role[ROLE_LOWER] == NO_COLUMN || role[ROLE_UPPER] == NO_COLUMN) {
        for (Role end = ROLE_LOWER; end <= ROLE_UPPER; role[end++] = NO_COLUMN)
            if (role[end] != NO_COLUMN)
                plan->columns.taken_by[role[end]] = NULL;
        return true;
    }
    if (plan->data.count > 0 || role[ROLE_SUCCESSES] != NO_COLUMN)
        return columns_fail(&plan->columns, error,
                            "--lower and --upper give the data, so no other option may name it");
    if (plan->shape.kind == INPUT_TRIALS)
        role[ROLE_SUCCESSES] = role[ROLE_LOWER];
    else
        columns_append(&plan->data, role[ROLE_LOWER]);
    return true;
}

/* The column of the row's one number, or NO_COLUMN if it has several. */
static size_t find_response(const ColumnPlan *plan) {
    if (plan->n_fields > 1 || plan->data.count > 1 || plan->shape.kind == INPUT_LEVELS ||
        (plan->shape.kind == INPUT_NUMBERS && plan->shape.sized))
        return NO_COLUMN;
    return plan->data.count ? *plan->data.at : plan->role[ROLE_SUCCESSES];
}

/* A probability of 0 is a bound too. Rows that a saved model scores cannot be read again. */
static bool expects_bounds(const ColumnPlan *plan, size_t response) {
    const ColumnProfile *head = &plan->columns.profile.columns[response];
    return head->bounds > 0 ||
           (plan->shape.support == SUPPORT_PROBABILITY &&
            (head->numbers.least == 0 || plan->columns.parser->options->schema));
}

bool rough_lay_out(ColumnPlan *plan, Error *error) {
    const ReadOptions *options = plan->columns.parser->options;
    size_t response = find_response(plan);
    bool named = options->censored || plan->role[ROLE_UPPER] != NO_COLUMN ||
                 plan->role[ROLE_EVENT] != NO_COLUMN;
    plan->may_censor = response != NO_COLUMN && plan->role[ROLE_FAILURES] == NO_COLUMN;
    if ((named && !plan->may_censor) ||
        (options->truncated && (plan->n_fields > 1 || plan->data.count > 1)))
        return columns_fail(&plan->columns, error, "%s needs a model of one column%s",
                            named ? "censoring" : "--truncate",
                            plan->shape.kind == INPUT_TRIALS
                                ? " of successes, with --trials or --size"
                                : "; name it with -c");
    plan->censored = named || (plan->may_censor && expects_bounds(plan, response));
    plan->upper_place = plan->width;
    plan->width += plan->censored;
    return true;
}
