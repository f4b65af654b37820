#include "read/rows/row_error.h"

#include <math.h>

#include "base/text.h"
#include "read/rows/footer.h"

/* The row in question. */
typedef struct {
    const ColumnPlan *plan;
    const Records *records;
    size_t row;
    Fault *fault;
} BadRow;

static Span cell_of(const BadRow *c, size_t column) {
    return text_trim(records_row(c->records, c->row)[column]);
}

static bool blame(const BadRow *c, size_t column, const char *what) {
    fault_set(c->fault, c->records->starts[c->row], c->records->earlier + c->row,
              ", column %s: \"%s\" %s", text_excerpt(span_of(c->plan->columns.names[column])).text,
              text_excerpt(cell_of(c, column)).text, what);
    return true;
}

/* Marks that stand between digits, with just three digits after the last of them. */
static bool has_thousands(Span cell) {
    for (size_t i = 1; i + 3 < cell.length; i++) {
        const char *at = cell.text + i;
        if (!text_is_digit(*at) && *at != '-' && *at != '+' && text_is_digit(at[1]) &&
            text_is_digit(at[2]) && text_is_digit(at[3]) &&
            (i + 4 == cell.length || !text_is_digit(at[4])) && *cell.text != '0')
            return true;
    }
    return false;
}

static const char *explain_dressed_number(Span cell, const Dialect *dialect) {
    double value = 0;
    if (token_is_spreadsheet_error(cell))
        return "is a spreadsheet error value; mend the formula, or list the value in --na";
    if (text_has(cell, '%'))
        return "is a percentage; write plain numbers, without the percent sign";
    if (has_thousands(cell))
        return "seems to have a thousands separator; write numbers without one, or give "
               "--decimal if it is the decimal mark";
    if (decimal_parse(cell, ',', &value))
        return dialect->form == FORM_CSV && dialect->csv.delimiter != ','
                   ? "has a decimal comma, unlike other numbers here; give --decimal , if all do"
                   : "has a decimal comma; give --decimal ,";
    if (decimal_parse(cell, '.', &value))
        return "has a decimal point, but decimal commas are in use; give --decimal . if they are "
               "not";
    return "is not a plain number; write a minus as a leading -, with no currency sign, brackets "
           "or spaces";
}

static bool is_named_again(const BadRow *c, size_t column) {
    return text_is(cell_of(c, column), c->plan->columns.names[column]);
}

static const char *explain_text(const BadRow *c, size_t column) {
    const Parser *parser = c->plan->columns.parser;
    Span cell = cell_of(c, column);
    if (token_kind(cell, &parser->notation) == KIND_NUMBER)
        return explain_dressed_number(cell, &parser->dialect);
    if (is_named_again(c, column))
        return "repeats the header; remove the row, or pass the files one by one";
    if (*cell.text == '#')
        return "is not a number; comments may stand only above the data";
    if (text_is_digit(*cell.text))
        return "is not a number; remove any unit or note from the cell";
    size_t title_rows = c->records->width == 1 ? 4 : 1;
    if (c->records->first && c->records->earlier + c->row < title_rows &&
        parser->dialect.form == FORM_CSV)
        return "is not a number; mend it, list it in --na if it means a missing value, give "
               "--header-rows N for rows of units or questions, or pass over titles with --skip N";
    if (c->plan->inferred && c->plan->data.count > 1)
        return "is not a number; list it in --na if it means a missing value, or --exclude the "
               "column";
    return "is not a number; if it means a missing value, list it in --na";
}

static const char *explain_fraction(const BadRow *c, size_t column) {
    Span cell = cell_of(c, column);
    if (token_thousands_mark(cell))
        return "is not a whole number, as a count must be; remove any thousands separator";
    if (c->records->width == 1 && text_has(cell, ','))
        return "is not a whole number, as a count must be; if these are two columns under a "
               "title, give --skip 1";
    return "is not a whole number, as a count must be";
}

static bool blame_packing(const BadRow *c, size_t column, const char *what) {
    char packing = token_packing(cell_of(c, column));
    if (!packing || (packing == ',' && !c->plan->shape.whole))
        return blame(c, column, what);
    Error advised;
    error_set(&advised, "%s; %s", what, token_unpacking_advice(packing));
    return blame(c, column, advised.message);
}

static bool blame_verdict(const BadRow *c, size_t column, Verdict verdict) {
    static const char *const WORDS[] = {
        [TOKEN_AMBIGUOUS] =
            ("is ambiguous, as its mark may be a thousands separator; write numbers "
             "without one, or name the decimal mark with --decimal"),
        [TOKEN_INFINITE] = "is infinite, or too large for a double",
        [TOKEN_NEGATIVE] = "is negative; if it means a missing value, list it in --na",
        [TOKEN_TOO_LARGE] = "is past the limit for a count, which is 2^53",
        [TOKEN_OTHER_SIZE] = "does not have the number of tosses that --size gives",
        [TOKEN_NO_TOSSES] = "is not a string of tosses, H and T",
    };
    if (verdict == TOKEN_GOOD || verdict == TOKEN_MISSING)
        return false;
    if (verdict == TOKEN_NO_NUMBER)
        return blame_packing(c, column, explain_text(c, column));
    if (verdict == TOKEN_FRACTION)
        return blame_packing(c, column, explain_fraction(c, column));
    return blame(c, column, WORDS[verdict]);
}

/* Leaves `value` as it is if there is no such column. */
static bool blame_number(const BadRow *c, size_t column, NumberRange range, double *value) {
    return column != NO_COLUMN &&
           blame_verdict(c, column,
                         token_read_number(cell_of(c, column), &c->plan->columns.parser->notation,
                                           range, value));
}

static bool blame_trials(const BadRow *c, const double given[3]) {
    const ColumnPlan *plan = c->plan;
    double row[2];
    Error what;
    Role role = given[ROLE_FAILURES] > given[ROLE_TRIALS] ? ROLE_FAILURES : ROLE_SUCCESSES;
    TrialsVerdict verdict = convert_trials(given, row);
    if (verdict == TRIALS_TOO_MANY)
        error_set(&what, "and the failures make more trials than the limit of 2^53");
    else if (verdict == TRIALS_DISAGREE)
        error_set(&what, "successes and %.0f failures do not add up to the %.0f trials",
                  given[ROLE_FAILURES], given[ROLE_TRIALS]);
    else if (plan->binary)
        error_set(&what,
                  "is more than 1, and no column gives the trials; give --size N or --trials "
                  "COL, or another --model such as poisson");
    else
        error_set(&what, "is more %s than the %.0f trials", ROLE_NAMES[role], given[ROLE_TRIALS]);
    return blame(c, plan->role[role], what.message);
}

/* The first cell that is bad by itself. Fills `given` with the counts of a trials row. */
static bool blame_cell(const BadRow *c, const Converter *converter, double given[3]) {
    const ColumnPlan *plan = c->plan;
    double values[2];
    size_t tosses = plan->role[ROLE_TOSSES];
    if (tosses != NO_COLUMN &&
        blame_verdict(
            c, tosses,
            token_read_tosses(cell_of(c, tosses), converter->notation, plan->size, values)))
        return true;
    for (Role role = 0; role <= ROLE_TRIALS; role++)
        if (blame_number(c, plan->role[role], RANGE_COUNT, &given[role]))
            return true;
    for (size_t i = 0; i < plan->data.count && plan->shape.kind != INPUT_LEVELS; i++)
        if (blame_number(c, plan->data.at[i], convert_data_range(plan), values))
            return true;
    for (size_t i = 0; i < plan->watched.count; i++)
        if (convert_is_late_data(converter, cell_of(c, plan->watched.at[i])))
            return blame(c, plan->watched.at[i],
                         "is in a column that the first rows leave empty; take it with --columns, "
                         "or leave it out with --exclude");
    return blame_number(c, plan->role[ROLE_EXPOSURE], RANGE_NONNEGATIVE, values) ||
           blame_number(c, plan->role[ROLE_FREQ], RANGE_NONNEGATIVE, values);
}

static void blame_unseen(const BadRow *c, Converter *converter) {
    const ColumnList *data = &c->plan->data;
    for (size_t i = 0; converter->levels && i < data->count; i++) {
        if (dictionary_look_up(&converter->levels[i], cell_of(c, data->at[i])) == CODE_UNSEEN) {
            blame(c, data->at[i], "is not a level that the model knows");
            return;
        }
    }
    blame(c, c->plan->role[ROLE_LABEL], "is not a label that the model knows");
}

void row_error_explain(Converter *converter, const Records *records, size_t row, Fault *fault) {
    const ColumnPlan *plan = converter->plan;
    const BadRow c = {plan, records, row, fault};
    double given[3] = {NAN, NAN, plan->size > 0 ? plan->size : NAN};
    if (converter->state[row] == ROW_UNSEEN)
        blame_unseen(&c, converter);
    else if (footer_blame_row(plan, records, row, fault) || blame_cell(&c, converter, given))
        return;
    else if (plan->shape.kind == INPUT_TRIALS)
        blame_trials(&c, given);
    else if (plan->shape.exposure)
        blame(&c, plan->role[ROLE_EXPOSURE], "is no exposure, yet the count is above 0");
    else
        blame(&c, *plan->data.at, "and the row's other counts add up to more than 2^53");
}
