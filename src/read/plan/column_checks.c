#include "read/plan/column_checks.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/text.h"

static const char FREQ_NAMES[] = "freq freqs frequency frequencies count counts";

static size_t find_unused_freq(const ColumnPlan *plan) {
    const Columns *columns = &plan->columns;
    for (size_t column = 0; column < columns->width; column++) {
        const char *taker = columns->taken_by[column];
        bool answers = plan->inferred && plan->shape.kind == INPUT_LEVELS;
        bool guessed = plan->pair && column == plan->role[ROLE_FAILURES];
        guessed |= plan->pair && plan->inferred && column == plan->role[ROLE_SUCCESSES];
        if ((!taker || guessed) &&
            (answers || columns->profile.columns[column].kind == KIND_NUMBER) &&
            (columns_is_called(columns, column, FREQ_NAMES) ||
             (!plan->inferred && !taker && columns_is_called(columns, column, "n"))))
            return column;
    }
    return NO_COLUMN;
}

/* Taking a frequency table for raw rows would give a wrong fit that looks right. */
bool column_checks_freq(ColumnPlan *plan, Error *error) {
    size_t column = plan->role[ROLE_FREQ] == NO_COLUMN ? find_unused_freq(plan) : NO_COLUMN;
    if (column == NO_COLUMN ||
        (plan->inferred && plan->data.count == 1 && *plan->data.at == column))
        return true;
    const char *name = plan->columns.names[column];
    if (plan->inferred || plan->columns.taken_by[column])
        return columns_fail(
            &plan->columns, error,
            "column \"%s\" may say how often each row occurs; if so give --freq %s, "
            "and if not name the data with %s",
            name, name,
            plan->shape.kind == INPUT_TRIALS ? "--successes and --trials or --failures"
                                             : "--columns, or leave it out with --exclude");
    plan->unused_freq = memory_format(
        "column \"%s\" was not used; if it says how often each row occurs, give --freq %s", name,
        name);
    return true;
}

static const Progression *numbers_of(const ColumnPlan *plan, size_t i) {
    return &plan->columns.profile.columns[plan->data.at[i]].numbers;
}

static bool goes_in_steps(const Progression *numbers) {
    return progression_is_running(numbers) || progression_is_evenly_spaced(numbers) ||
           numbers->least == numbers->most;
}

static bool check_histogram(const ColumnPlan *plan, Error *error) {
    size_t bins = NO_COLUMN;
    size_t counts = NO_COLUMN;
    for (size_t i = plan->data.count; i-- > 0;) {
        const Progression *numbers = numbers_of(plan, i);
        if (progression_is_evenly_spaced(numbers))
            bins = plan->data.at[i];
        else if (!goes_in_steps(numbers) && numbers->fractions == 0 && numbers->least >= 0)
            counts = plan->data.at[i];
    }
    if (bins == NO_COLUMN || counts == NO_COLUMN || plan->role[ROLE_FREQ] != NO_COLUMN)
        return true;
    Excerpt name = text_excerpt(span_of(plan->columns.names[bins]));
    return columns_fail(
        &plan->columns, error,
        "column \"%s\" goes in even steps; if this is a histogram give --freq '%s', if the column "
        "numbers the rows give --exclude '%s', or name the data with --columns",
        name.text, text_excerpt(span_of(plan->columns.names[counts])).text, name.text);
}

/* Where every column goes in steps, none stands out as the index of the others. */
bool column_checks_measurements(const ColumnPlan *plan, Error *error) {
    if (!plan->inferred || plan->shape.kind != INPUT_NUMBERS || plan->data.count < 2)
        return true;
    bool measured = false;
    for (size_t i = 0; i < plan->data.count; i++)
        measured |= !goes_in_steps(numbers_of(plan, i));
    if (!check_histogram(plan, error))
        return false;
    ColumnList doubted = {0};
    for (size_t i = 0; i < plan->data.count; i++)
        if (columns_is_identifier(&plan->columns, plan->data.at[i]) ||
            (measured && progression_is_running(numbers_of(plan, i))))
            columns_append(&doubted, plan->data.at[i]);
    return columns_doubt(&plan->columns, &doubted,
                         "a column seems to number or identify the rows; name the data with "
                         "--columns, or give --exclude",
                         error);
}

void column_checks_explain_packing(const ColumnPlan *plan, Error *error) {
    const Columns *columns = &plan->columns;
    size_t found = NO_COLUMN;
    char packing = 0;
    for (size_t column = 0; column < columns->width && packing != ' '; column++) {
        const char *first = columns->profile.columns[column].first;
        char own = token_packing(span_of(first ? first : ""));
        if (own == ' ' || (own && !packing && plan->shape.whole)) {
            packing = own;
            found = column;
        }
    }
    size_t length = strlen(error->message);
    if (packing && columns->parser->dialect.form == FORM_CSV)
        snprintf(error->message + length, sizeof error->message - length,
                 ". Column %zu holds \"%.20s\": %s", found + 1,
                 columns->profile.columns[found].first, token_unpacking_advice(packing));
}
