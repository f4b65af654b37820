#include "read/rows/values.h"

#include <math.h>

#include "read/limits.h"
#include "read/rows/bounds.h"

static double *values_of(const Converter *converter, const Field *field) {
    return converter->data.values + field->place;
}

static void reject(Converter *converter, size_t row, RowCause cause, size_t column) {
    converter_reject(converter, row, cause, column, TOKEN_GOOD);
}

/* ---- Pairs of counts */

/* `values` has the successes and the trials. What no column gives is NAN, as is a missing cell. */
static inline void complete_trials(Converter *converter, size_t row, const size_t *role,
                                   double values[2], double failures) {
    double successes = values[0];
    double trials = values[1];
    if (converter->lacks[row] && ((role[ROLE_SUCCESSES] != NO_COLUMN && isnan(successes)) ||
                                  (role[ROLE_FAILURES] != NO_COLUMN && isnan(failures)) ||
                                  (role[ROLE_TRIALS] != NO_COLUMN && isnan(trials)))) {
        values[0] = NAN;
        return;
    }
    values[0] = isnan(successes) ? trials - failures : successes;
    values[1] = isnan(trials) ? successes + failures : trials;
    if (successes > trials || failures > trials)
        reject(converter, row, CAUSE_EXCEEDS_TRIALS,
               role[failures > trials ? ROLE_FAILURES : ROLE_SUCCESSES]);
    else if (successes > MAX_COUNT - failures)
        reject(converter, row, CAUSE_TOO_MANY_TRIALS, role[ROLE_SUCCESSES]);
    else if (islessgreater(successes + failures, trials))
        reject(converter, row, CAUSE_TRIALS_DISAGREE, role[ROLE_SUCCESSES]);
    else if (values[1] == 0)
        converter_note_lack(converter, row, LACKS_EVIDENCE);
}

static void check_bare_pair(Converter *converter) {
    const double *values = converter->data.values;
    const size_t width = converter->data.width;
    const double trials = converter->plan->pair_trials;
    for (size_t row = 0, rows = converter->data.rows; row < rows; row++, values += width)
        if (values[1] != trials && converter->state[row] == ROW_USABLE && !converter->lacks[row])
            reject(converter, row, CAUSE_BREAKS_PAIR, converter->plan->role[ROLE_SUCCESSES]);
}

/* Gives each row the column's number, or `otherwise` if there is no column. */
static void read_or_fill(Converter *converter, const Records *records, size_t column,
                         NumberRange range, double otherwise, double *values) {
    const size_t width = converter->data.width;
    if (column != NO_COLUMN)
        converter_read(converter, records, column, range, values, width);
    else
        for (size_t row = 0, rows = records->rows; row < rows; row++)
            values[row * width] = otherwise;
}

static void read_trials(Converter *converter, const Records *records, const Field *field) {
    const ColumnPlan *plan = converter->plan;
    const size_t *role = plan_pair(plan, field);
    const size_t width = converter->data.width;
    double *values = values_of(converter, field);
    double failures[BATCH_ROWS];
    bool has_failures = role[ROLE_FAILURES] != NO_COLUMN;
    if (plan->censored)
        bounds_read(converter, records, role[ROLE_SUCCESSES]);
    else
        read_or_fill(converter, records, role[ROLE_SUCCESSES], RANGE_COUNT, NAN, values);
    read_or_fill(converter, records, role[ROLE_TRIALS], RANGE_COUNT,
                 plan->size > 0 ? plan->size : NAN, values + 1);
    if (has_failures)
        converter_read(converter, records, role[ROLE_FAILURES], RANGE_COUNT, failures, 1);
    for (size_t row = 0, rows = records->rows; row < rows; row++, values += width) {
        if (!has_failures && values[0] <= values[1] && values[1] > 0)
            continue;
        if (converter->state[row] == ROW_USABLE)
            complete_trials(converter, row, role, values, has_failures ? failures[row] : NAN);
    }
    if (plan->pair)
        check_bare_pair(converter);
}

static void read_tosses(Converter *converter, const Records *records, const Field *field) {
    size_t column = converter->plan->role[ROLE_TOSSES];
    double *values = values_of(converter, field);
    for (size_t row = 0; row < records->rows; row++, values += converter->data.width)
        converter_judge(converter, row, column, values,
                        token_read_tosses(records_row(records, row)[column], converter->notation,
                                          converter->plan->size, values));
}

/* ---- Numbers */

static void read_exposures(Converter *converter, const Records *records, const Field *field) {
    size_t column = converter->plan->role[ROLE_EXPOSURE];
    double *values = values_of(converter, field);
    read_or_fill(converter, records, column, RANGE_NONNEGATIVE, 1, values + 1);
    for (size_t row = 0; column != NO_COLUMN && row < records->rows;
         row++, values += converter->data.width) {
        if (values[1] != 0 || converter->state[row] != ROW_USABLE)
            continue;
        if (values[0] > 0)
            reject(converter, row, CAUSE_NO_EXPOSURE, column);
        else
            converter_note_lack(converter, row, LACKS_EVIDENCE);
    }
}

static void check_sums(Converter *converter, const Field *field) {
    const double *values = values_of(converter, field);
    for (size_t row = 0; row < converter->data.rows; row++, values += converter->data.width) {
        if (converter->state[row] != ROW_USABLE)
            continue;
        double room = MAX_COUNT;
        for (size_t i = 0; i < field->width; i++)
            room -= values[i];
        if (room < 0)
            reject(converter, row, CAUSE_SUM_TOO_LARGE, converter->plan->data.at[field->first]);
        else if (room == MAX_COUNT)
            converter_note_lack(converter, row, LACKS_EVIDENCE);
    }
}

static void check_support(Converter *converter, size_t column, Support support,
                          const double *values) {
    for (size_t row = 0; row < converter->data.rows; row++, values += converter->data.width)
        if (!support_holds(support, *values) && !isnan(*values) &&
            converter->state[row] != ROW_OUTSIDE && !bounds_overlap(converter->plan, values))
            reject(converter, row, CAUSE_OUTSIDE_SUPPORT, column);
}

static void read_numbers(Converter *converter, const Records *records, const Field *field) {
    const InputShape *shape = field->shape;
    for (size_t i = 0; i < field->count; i++) {
        size_t column = converter->plan->data.at[field->first + i];
        double *values = values_of(converter, field) + i;
        if (converter->plan->censored)
            bounds_read(converter, records, column);
        else
            converter_read(converter, records, column, shape->whole ? RANGE_COUNT : RANGE_REAL,
                           values, converter->data.width);
        bounds_open_zeros(converter, column);
        bounds_truncate(converter);
        if (shape->support > (shape->whole ? SUPPORT_NONNEGATIVE : SUPPORT_REAL))
            check_support(converter, column, shape->support, values);
    }
    if (shape->exposure)
        read_exposures(converter, records, field);
    else if (shape->sized)
        check_sums(converter, field);
}

void values_read_numbers(Converter *converter, const Records *records) {
    const ColumnPlan *plan = converter->plan;
    for (const Field *field = plan->fields; field < plan->fields + plan->n_fields; field++) {
        converter->field = field;
        if (plan->role[ROLE_TOSSES] != NO_COLUMN)
            read_tosses(converter, records, field);
        else if (field->shape->kind == INPUT_TRIALS)
            read_trials(converter, records, field);
        else if (field->shape->kind != INPUT_LEVELS)
            read_numbers(converter, records, field);
    }
    if (plan->shape.kind == INPUT_TRIALS)
        bounds_truncate(converter);
    converter->field = NULL;
}

/* ---- Levels */

static void read_levels(Converter *converter, const Records *records, const Field *field) {
    const size_t *columns = converter->plan->data.at + field->first;
    const size_t count = field->count;
    Dictionary *levels = converter->levels + field->first;
    for (size_t row = 0; row < records->rows; row++) {
        if (converter->state[row] != ROW_USABLE)
            continue;
        const Span *cells = records_row(records, row);
        double *values = values_of(converter, field) + row * converter->data.width;
        int32_t lowest = 0;
        int32_t highest = CODE_MISSING;
        for (size_t i = 0; i < count; i++) {
            int32_t code = dictionary_code(&levels[i], cells[columns[i]]);
            lowest = code < lowest ? code : lowest;
            highest = code > highest ? code : highest;
            values[i] = code;
        }
        if (highest == CODE_MISSING)
            converter_note_lack(converter, row, LACKS_EVIDENCE);
        for (size_t i = 0; lowest == CODE_UNSEEN && i < count; i++)
            if (values[i] == CODE_UNSEEN)
                reject(converter, row, CAUSE_UNSEEN_LEVEL, columns[i]);
    }
}

void values_read_levels(Converter *converter, const Records *records) {
    const ColumnPlan *plan = converter->plan;
    for (const Field *field = plan->fields; field < plan->fields + plan->n_fields; field++)
        if (field->shape->kind == INPUT_LEVELS)
            read_levels(converter, records, field);
}

/* ---- Gaps */

/* A field that is missing is so for every alternative, even one that could use some of it. */
static bool settle_row(const ColumnPlan *plan, double *row) {
    bool tells = false;
    for (const Field *field = plan->fields; field < plan->fields + plan->n_fields; field++) {
        double *values = row + field->place;
        if (!input_is_missing(field->shape, values, field->width))
            tells |= !input_is_empty(field->shape, values, field->width);
        else if (field->shape->kind == INPUT_NUMBERS && !field->shape->whole)
            for (size_t i = 0; i < field->width; i++)
                values[i] = NAN;
    }
    return tells;
}

void values_settle_gaps(Converter *converter) {
    const Dataset *data = &converter->data;
    for (size_t row = 0; converter->any_lacks && row < data->rows; row++)
        if (converter->lacks[row] && converter->state[row] == ROW_USABLE &&
            !settle_row(converter->plan, data->values + row * data->width)) {
            converter_note_lack(converter, row, LACKS_ALL);
            converter_mark(converter, row,
                           converter->lacks[row] & LACKS_NUMBER ? ROW_SKIPPED : ROW_EMPTY);
        }
}
