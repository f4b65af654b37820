#include "read/rows/level_checks.h"

#include <math.h>

#include "base/text.h"

static bool check_repeats(const ColumnPlan *plan, const Schema *schema, const Dataset *data,
                          Error *error) {
    ColumnList doubted = {0};
    for (size_t i = 0; i < schema->n_columns; i++) {
        size_t levels = schema->levels[i].count;
        double answers = 0;
        for (size_t row = 0; row < data->rows && answers <= (double)levels; row++)
            answers += dataset_row(data, row)[plan->place[i]] == LEVEL_MISSING
                           ? 0
                           : ceil(dataset_freq(data, row));
        if (levels > 1 && answers <= (double)levels)
            columns_append(&doubted, plan->data.at[i]);
    }
    return columns_doubt(&plan->columns, &doubted, "a column with no repeats " NO_ANSWER, error);
}

/* Among text, nothing but recurrence tells a first row of answers from a header. */
static bool check_header(const ColumnPlan *plan, const Schema *schema, Error *error) {
    const Parser *parser = plan->columns.parser;
    const char *list = parser->options->columns;
    bool named = list ? list[strspn(list, "0123456789,- ")] != '\0' : !plan->inferred;
    if (named || parser->options->header_rows > 0 || !parser->dialect.has_header ||
        parser->dialect.form != FORM_CSV)
        return true;
    size_t recurring = 0;
    for (size_t i = 0; i < schema->n_columns; i++) {
        const char *name = parser->dialect.names[plan->data.at[i]];
        recurring += !text_is_digit(*name) &&
                     names_find(&schema->levels[i], name, strlen(name)) != NAMES_ABSENT;
    }
    return 2 * recurring <= schema->n_columns ||
           columns_fail(&plan->columns, error,
                        "the first row (%s) recurs among the answers; give --no-header if it is "
                        "data, remove the copies of a repeated header, or give --header-rows 1",
                        columns_describe(&plan->columns, &plan->data).text);
}

/* Read as gaps, the blanks of a tick box leave it one answer, which says nothing. One such column
 * with few blanks may just be a question on which all agree. */
static bool check_tick_boxes(const ColumnPlan *plan, const Schema *schema, Error *error) {
    const Profile *profile = &plan->columns.profile;
    ColumnList doubted = {0};
    size_t blanks = 0;
    for (size_t i = 0; i < schema->n_columns; i++) {
        size_t column = plan->data.at[i];
        if (schema->levels[i].count == 1 && !plan->tick_box[column] &&
            profile->columns[column].empties > 0) {
            columns_append(&doubted, column);
            blanks += profile->columns[column].empties;
        }
    }
    bool often = blanks > 2 && 4 * blanks >= profile->rows && blanks < profile->rows;
    if (doubted.count == 1 && !often)
        doubted.count = 0;
    return columns_doubt(
        &plan->columns, &doubted,
        "a column with one answer and otherwise blanks says nothing while a blank is a missing "
        "value; leave it out, or if a blank means no, give --tick-boxes",
        error);
}

/* .a to .z and ._ are further kinds of missing value, unless all the levels begin with a point. */
static bool check_stand_ins(const Columns *columns, const Names *levels, const char *name,
                            Error *error) {
    bool undotted = false;
    for (size_t i = 0; i < levels->count; i++)
        undotted |= *levels->text[i] != '.';
    for (size_t i = 0; i < levels->count; i++) {
        const char *text = levels->text[i];
        bool dotted =
            levels->length[i] == 2 && *text == '.' && (text_is_letter(text[1]) || text[1] == '_');
        if ((dotted && undotted) || token_is_spreadsheet_error(span_of(text)))
            return columns_fail(columns, error,
                                "column \"%s\" has \"%s\", which is %s; if it means a missing "
                                "value, list it in --na",
                                text_excerpt(span_of(name)).text, text_excerpt(span_of(text)).text,
                                dotted ? "a code for no answer" : "a spreadsheet error value");
    }
    return true;
}

/* The labels are sorted. Those of -1 and 1 alone are two classes. */
static bool check_unknown_label(const ColumnPlan *plan, const Names *labels, Error *error) {
    const ReadOptions *options = plan->columns.parser->options;
    bool known = options->schema &&
                 schema_find_level(&options->schema->labels, span_of("-1")) != NAMES_ABSENT;
    return options->na || known || schema_find_level(labels, span_of("-1")) != 0 ||
           schema_find_level(labels, span_of("0")) != 1 ||
           columns_fail(&plan->columns, error,
                        "--label: among labels from 0, -1 usually means unknown; if so give --na "
                        "-1, which applies to every column, and if it is a class give --na NA");
}

bool level_checks_pass(const ColumnPlan *plan, const Schema *schema, const Dataset *data,
                       Error *error) {
    const Columns *columns = &plan->columns;
    if (!check_stand_ins(columns, &schema->labels, schema->roles[ROLE_LABEL], error) ||
        !check_unknown_label(plan, &schema->labels, error))
        return false;
    for (size_t i = 0; i < plan->n_regressors; i++) {
        const Regressor *factor = plan_regressor(plan, i, schema);
        if (!check_stand_ins(columns, &factor->levels, factor->name, error))
            return false;
    }
    if (!schema->levels)
        return true;
    for (size_t i = 0; i < schema->n_columns; i++)
        if (!check_stand_ins(columns, &schema->levels[i], schema->columns[i], error))
            return false;
    return check_tick_boxes(plan, schema, error) && check_header(plan, schema, error) &&
           (!plan->inferred || check_repeats(plan, schema, data, error));
}
