#include "read/rows/row_error.h"

#include <stdio.h>

#include "base/text.h"
#include "read/plan/bare_pair.h"
#include "read/plan/regressors.h"
#include "read/rows/footer.h"

/* The row in question. */
typedef struct {
    const ColumnPlan *plan;
    const Records *records;
    size_t row;
    Fault *fault;
    const Field *field;
} BadRow;

static Span cell_of(const BadRow *c, size_t column) {
    return text_trim(records_row(c->records, c->row)[column]);
}

static void blame(const BadRow *c, size_t column, const char *what) {
    fault_set(c->fault, c->records->starts[c->row], c->records->earlier + c->row,
              ", column %s: \"%s\" %s", text_excerpt(span_of(c->plan->columns.names[column])).text,
              text_excerpt(cell_of(c, column)).text, what);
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

/* Such rows are the lowest of all, so to skip them as missing would bias the fit. */
#define UNDETECTED                                                                                 \
    "if it is past a detection limit, write it as a bound with that limit, such as <2"

static bool may_be_undetected(const BadRow *c, size_t column) {
    Span cell = cell_of(c, column);
    return c->plan->may_censor && !regressors_include(c->plan, column) &&
           (*cell.text == '<' || *cell.text == '>' ||
            text_is_any(cell, "nd n.d. bdl bql blq lod loq"));
}

static const char *explain_text(const BadRow *c, size_t column) {
    const Parser *parser = c->plan->columns.parser;
    Span cell = cell_of(c, column);
    if (token_kind(cell, &c->plan->notation) == KIND_NUMBER)
        return explain_dressed_number(cell, &parser->dialect);
    if (is_named_again(c, column))
        return "repeats the header; remove the row, or pass the files one by one";
    if (regressors_include(c->plan, column) && !parser->options->schema)
        return "is not a number; list it in --na if it means a missing value, or name the column "
               "in --factors if it holds categories";
    if (may_be_undetected(c, column))
        return "is not a number; " UNDETECTED;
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

static void blame_number(const BadRow *c, size_t column, const char *what) {
    char packing = token_packing(cell_of(c, column));
    Error advised;
    error_set(&advised, "%s; %s", what, token_unpacking_advice(packing));
    blame(c, column,
          packing == ' ' || (packing && c->field && c->field->shape->whole) ? advised.message
                                                                            : what);
}

static void blame_cell(const BadRow *c, size_t column, Verdict verdict) {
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
    if (verdict == TOKEN_NO_NUMBER)
        blame_number(c, column, explain_text(c, column));
    else if (verdict == TOKEN_BOUND)
        blame(c, column,
              c->plan->may_censor && !c->plan->censored
                  ? "stands for a bound, and the first rows have none; give --censored"
                  : "is a bound, which only the response of a model of one column can be");
    else if (verdict == TOKEN_FRACTION)
        blame_number(c, column, explain_fraction(c, column));
    else
        blame(c, column, WORDS[verdict]);
}

static void blame_trials(const BadRow *c, RowError error) {
    const ColumnPlan *plan = c->plan;
    const size_t *role = plan_pair(plan, c->field);
    Excerpt trials;
    if (role[ROLE_TRIALS] == NO_COLUMN)
        snprintf(trials.text, sizeof trials.text, "%.0f", plan->size);
    else
        trials = text_excerpt(cell_of(c, role[ROLE_TRIALS]));
    Error what;
    if (error.cause == CAUSE_TRIALS_DISAGREE)
        error_set(&what, "successes and %s failures do not add up to the %s trials",
                  text_excerpt(cell_of(c, role[ROLE_FAILURES])).text, trials.text);
    else if (plan->binary)
        error_set(&what,
                  "is more than 1, and no column gives the trials; give --size N or --trials "
                  "COL, or another --model such as poisson");
    else
        error_set(&what, "is more %s than the %s trials%s",
                  ROLE_NAMES[error.column == role[ROLE_FAILURES] ? ROLE_FAILURES : ROLE_SUCCESSES],
                  trials.text, plan->pair ? "; " BARE_PAIR_ADVICE : "");
    blame(c, error.column, what.message);
}

static void blame_support(const BadRow *c, size_t column) {
    static const char *const RANGES[] = {[SUPPORT_NONNEGATIVE] = "numbers from 0",
                                         [SUPPORT_POSITIVE] = "numbers above 0",
                                         [SUPPORT_UNIT] = "numbers above 0 and below 1",
                                         [SUPPORT_ZERO] = "0",
                                         [SUPPORT_PROBABILITY] = "numbers from 0 to 1"};
    double value = 0;
    bool zero = c->plan->may_censor && decimal_parse(cell_of(c, column), '.', &value) && value == 0;
    Error what;
    error_set(&what,
              "is outside the model's support, which is only %s; choose another model, or %s",
              RANGES[c->field->shape->support],
              zero ? UNDETECTED : "if it means a missing value, list it in --na");
    blame(c, column, what.message);
}

void row_error_explain(const Converter *converter, const Records *records, size_t row,
                       Fault *fault) {
    static const char *const WORDS[] = {
        [CAUSE_TOO_MANY_TRIALS] = "and the failures make more trials than the limit of 2^53",
        [CAUSE_BREAKS_PAIR] = ("is in a row with another number of trials than those above, so "
                               "emfit cannot tell what the two columns count; " BARE_PAIR_ADVICE),
        [CAUSE_NO_EXPOSURE] = "is no exposure, yet the count is above 0",
        [CAUSE_SUM_TOO_LARGE] = "and the row's other counts add up to more than 2^53",
        [CAUSE_BOUNDS_CROSS] = "is above the row's upper bound",
        [CAUSE_NO_EVENT] =
            "is neither 1, for a value that is exact, nor 0, for one whose true value is larger",
        [CAUSE_LATE_DATA] = ("is in a column that the first rows leave empty; take it with "
                             "--columns, or leave it out with --exclude"),
        [CAUSE_UNSEEN_LEVEL] = "is not a level that the model knows",
        [CAUSE_UNSEEN_LABEL] = "is not a label that the model knows",
    };
    const BadRow c = {converter->plan, records, row, fault, converter->error[row].field};
    const RowError error = converter->error[row];
    if (converter->state[row] == ROW_BAD && footer_blame_row(c.plan, records, row, fault))
        return;
    if (error.cause == CAUSE_CELL)
        blame_cell(&c, error.column, error.verdict);
    else if (error.cause == CAUSE_OUTSIDE_SUPPORT)
        blame_support(&c, error.column);
    else if (error.cause == CAUSE_EXCEEDS_TRIALS || error.cause == CAUSE_TRIALS_DISAGREE)
        blame_trials(&c, error);
    else
        blame(&c, error.column, WORDS[error.cause]);
}
