#include "read/rows/convert.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/text.h"
#include "read/limits.h"

_Static_assert((int)BATCH_ROWS <= (int)STREAM_MAX_ROWS, "a batch is passed on whole");
_Static_assert((int)CODE_MISSING == (int)LEVEL_MISSING && (int)CODE_MISSING == (int)LABEL_UNKNOWN,
               "codes are stored as they are");

Converter *convert_new(const ColumnPlan *plan, size_t capacity, bool scoring) {
    const Parser *parser = plan->columns.parser;
    const Schema *schema = parser->options->schema;
    const Groups *groups = parser->options->groups;
    Converter *converter = NEW(Converter, 1);
    converter->plan = plan;
    converter->notation = &plan->notation;
    converter->scoring = scoring;
    if (plan->shape.kind == INPUT_LEVELS) {
        converter->levels = NEW(Dictionary, plan->data.count);
        for (size_t i = 0; i < plan->data.count; i++) {
            converter->levels[i] =
                dictionary_new(scoring ? &schema->levels[i] : NULL, &plan->notation);
            converter->levels[i].tick_box = plan->tick_box[plan->data.at[i]];
        }
    }
    converter->labels = dictionary_new(scoring ? &schema->labels : NULL, &plan->notation);
    converter->groups = dictionary_new(scoring && groups ? &groups->keys : NULL, NULL);
    Dataset *data = &converter->data;
    data->width = plan_width(plan);
    data->values = NEW(double, capacity * data->width);
    data->freq = plan->role[ROLE_FREQ] == NO_COLUMN ? NULL : NEW(double, capacity);
    data->label = plan->role[ROLE_LABEL] == NO_COLUMN ? NULL : NEW(int32_t, capacity);
    return converter;
}

void convert_free(Converter *converter) {
    for (size_t i = 0; converter->levels && i < converter->plan->data.count; i++)
        dictionary_free(&converter->levels[i]);
    free(converter->levels);
    dictionary_free(&converter->labels);
    dictionary_free(&converter->groups);
    buffer_free(&converter->key);
    dataset_free(&converter->data);
    free(converter);
}

/* A row takes the worst state of its cells. */
static void mark(Converter *converter, size_t row, RowState state) {
    if (state > converter->state[row])
        converter->state[row] = (uint8_t)state;
    converter->all_usable = false;
}

/* The first of its worst faults is the one to report. */
static void reject(Converter *converter, size_t row, RowCause cause, size_t column,
                   Verdict verdict) {
    RowState state = cause >= CAUSE_UNSEEN_LEVEL ? ROW_UNSEEN : ROW_BAD;
    if (state > converter->state[row])
        converter->error[row] = (RowError){cause, column, verdict};
    mark(converter, row, state);
}

static void reject_role(Converter *converter, size_t row, RowCause cause, Role role) {
    reject(converter, row, cause, converter->plan->role[role], TOKEN_GOOD);
}

static void mark_verdict(Converter *converter, size_t row, size_t column, Verdict verdict) {
    if (verdict == TOKEN_MISSING)
        mark(converter, row, ROW_SKIPPED);
    else if (verdict != TOKEN_GOOD)
        reject(converter, row, CAUSE_CELL, column, verdict);
}

static NumberRange data_range(const ColumnPlan *plan) {
    if (plan->shape.whole)
        return RANGE_COUNT;
    return plan->shape.support != SUPPORT_REAL ? RANGE_NONNEGATIVE : RANGE_REAL;
}

/* Tries the commonest form of a number first, if no rule of the notation could bear on it. */
ALWAYS_INLINE void read_cells(Converter *converter, const Records *records, size_t column,
                              NumberRange range, double *values, size_t stride) {
    const Notation *notation = converter->notation;
    const bool plain =
        notation->n_na_numbers == 0 && (range != RANGE_REAL || !*notation->doubtful_in_reals);
    const char point = *notation->marks;
    const size_t width = records->width;
    const Span *cell = records->cells + column;
    for (size_t row = 0, rows = records->rows; row < rows; row++, cell += width, values += stride) {
        bool read =
            plain && (range == RANGE_REAL ? decimal_parse(*cell, point, values) && isnormal(*values)
                                          : decimal_parse_short(*cell, values));
        if (__builtin_expect(!read, 0))
            mark_verdict(converter, row, column, token_read_number(*cell, notation, range, values));
    }
}

/* Writes values[row * stride]. */
static void read_numbers(Converter *converter, const Records *records, size_t column,
                         NumberRange range, double *values, size_t stride) {
    if (range == RANGE_REAL)
        read_cells(converter, records, column, RANGE_REAL, values, stride);
    else
        read_cells(converter, records, column, range, values, stride);
}

/* `values` has the successes and the trials. Either, or the failures, may be NAN. */
static inline void complete_trials(Converter *converter, size_t row, double values[2],
                                   double failures) {
    double successes = values[0];
    double trials = values[1];
    values[0] = isnan(successes) ? trials - failures : successes;
    values[1] = isnan(trials) ? successes + failures : trials;
    if (successes > trials || failures > trials)
        reject_role(converter, row, CAUSE_EXCEEDS_TRIALS,
                    failures > trials ? ROLE_FAILURES : ROLE_SUCCESSES);
    else if (successes > MAX_COUNT - failures)
        reject_role(converter, row, CAUSE_TOO_MANY_TRIALS, ROLE_SUCCESSES);
    else if (islessgreater(successes + failures, trials))
        reject_role(converter, row, CAUSE_TRIALS_DISAGREE, ROLE_SUCCESSES);
    else if (values[1] == 0)
        mark(converter, row, ROW_EMPTY);
}

static void check_pair(Converter *converter) {
    const double *values = converter->data.values;
    const double trials = converter->plan->pair_trials;
    for (size_t row = 0, rows = converter->data.rows; row < rows; row++, values += 2)
        if (values[1] != trials && converter->state[row] == ROW_USABLE)
            reject_role(converter, row, CAUSE_BREAKS_PAIR, ROLE_SUCCESSES);
}

/* Fills every second value with the column's counts, or else with `otherwise`. */
static void read_role(Converter *converter, const Records *records, Role role, double otherwise,
                      double *values) {
    size_t column = converter->plan->role[role];
    if (column != NO_COLUMN)
        read_numbers(converter, records, column, RANGE_COUNT, values, 2);
    else
        for (size_t row = 0; row < records->rows; row++)
            values[2 * row] = otherwise;
}

static void read_trials(Converter *converter, const Records *records) {
    const ColumnPlan *plan = converter->plan;
    double *values = converter->data.values;
    double failures[BATCH_ROWS];
    bool has_failures = plan->role[ROLE_FAILURES] != NO_COLUMN;
    read_role(converter, records, ROLE_SUCCESSES, NAN, values);
    read_role(converter, records, ROLE_TRIALS, plan->size > 0 ? plan->size : NAN, values + 1);
    if (has_failures)
        read_numbers(converter, records, plan->role[ROLE_FAILURES], RANGE_COUNT, failures, 1);
    for (size_t row = 0, rows = records->rows; row < rows; row++, values += 2) {
        if (!has_failures && values[0] <= values[1] && values[1] > 0)
            continue;
        if (converter->state[row] == ROW_USABLE)
            complete_trials(converter, row, values, has_failures ? failures[row] : NAN);
    }
    if (plan->pair)
        check_pair(converter);
}

static void read_tosses(Converter *converter, const Records *records) {
    size_t column = converter->plan->role[ROLE_TOSSES];
    for (size_t row = 0; row < records->rows; row++)
        mark_verdict(converter, row, column,
                     token_read_tosses(records_row(records, row)[column], converter->notation,
                                       converter->plan->size, converter->data.values + 2 * row));
}

static void read_exposures(Converter *converter, const Records *records) {
    size_t column = converter->plan->role[ROLE_EXPOSURE];
    double *values = converter->data.values;
    if (column != NO_COLUMN)
        read_numbers(converter, records, column, RANGE_NONNEGATIVE, values + 1, 2);
    for (size_t row = 0; row < records->rows; row++, values += 2) {
        if (column == NO_COLUMN)
            values[1] = 1;
        if (values[1] != 0 || converter->state[row] != ROW_USABLE)
            continue;
        if (values[0] == 0)
            mark(converter, row, ROW_EMPTY);
        else
            reject_role(converter, row, CAUSE_NO_EXPOSURE, ROLE_EXPOSURE);
    }
}

static void check_sums(Converter *converter) {
    const Dataset *data = &converter->data;
    for (size_t row = 0; row < data->rows; row++) {
        if (converter->state[row] != ROW_USABLE)
            continue;
        double room = MAX_COUNT;
        for (size_t i = 0; i < data->width; i++)
            room -= dataset_row(data, row)[i];
        if (room < 0)
            reject(converter, row, CAUSE_SUM_TOO_LARGE, *converter->plan->data.at, TOKEN_GOOD);
        else if (room == MAX_COUNT)
            mark(converter, row, ROW_EMPTY);
    }
}

static void read_data_numbers(Converter *converter, const Records *records) {
    const ColumnPlan *plan = converter->plan;
    Dataset *data = &converter->data;
    for (size_t i = 0; i < plan->data.count; i++)
        read_numbers(converter, records, plan->data.at[i], data_range(plan), data->values + i,
                     data->width);
    if (plan->shape.exposure)
        read_exposures(converter, records);
    else if (plan->shape.sized)
        check_sums(converter);
}

/* Only rows that count may bring a new level or label, which would be a new parameter. */
static void read_levels(Converter *converter, const Records *records) {
    const size_t *columns = converter->plan->data.at;
    const size_t width = converter->data.width;
    for (size_t row = 0; row < records->rows; row++) {
        if (converter->state[row] != ROW_USABLE)
            continue;
        const Span *cells = records_row(records, row);
        double *values = converter->data.values + row * width;
        int32_t lowest = 0;
        int32_t highest = CODE_MISSING;
        for (size_t i = 0; i < width; i++) {
            int32_t code = dictionary_code(&converter->levels[i], cells[columns[i]]);
            lowest = code < lowest ? code : lowest;
            highest = code > highest ? code : highest;
            values[i] = code;
        }
        if (highest == CODE_MISSING)
            mark(converter, row, ROW_EMPTY);
        for (size_t i = 0; lowest == CODE_UNSEEN && i < width; i++)
            if (values[i] == CODE_UNSEEN)
                reject(converter, row, CAUSE_UNSEEN_LEVEL, columns[i], TOKEN_GOOD);
    }
}

static void read_labels(Converter *converter, const Records *records) {
    size_t column = converter->plan->role[ROLE_LABEL];
    for (size_t row = 0; row < records->rows; row++) {
        if (converter->state[row] != ROW_USABLE)
            continue;
        converter->data.label[row] =
            dictionary_code(&converter->labels, records_row(records, row)[column]);
        if (converter->data.label[row] == CODE_UNSEEN)
            reject_role(converter, row, CAUSE_UNSEEN_LABEL, ROLE_LABEL);
    }
}

static void read_groups(Converter *converter, const Records *records) {
    const ColumnList *by = &converter->plan->by;
    for (size_t row = 0; row < records->rows; row++) {
        const Span *cells = records_row(records, row);
        if (by->count == 1) {
            converter->group[row] = dictionary_code(&converter->groups, cells[*by->at]);
            continue;
        }
        for (size_t i = 0; i < by->count; i++)
            groups_extend_key(&converter->key, i, text_unguarded(text_trim(cells[by->at[i]])));
        padded_set_length(&converter->key, converter->key.length);
        converter->group[row] = dictionary_code(&converter->groups, buffer_span(&converter->key));
    }
}

static void watch(Converter *converter, const Records *records, size_t column) {
    for (size_t row = 0; row < records->rows; row++) {
        Span cell = records_row(records, row)[column];
        if (cell.length > 0 &&
            converter->plan->vital_kinds >> token_kind(cell, converter->notation) & 1)
            reject(converter, row, CAUSE_LATE_DATA, column, TOKEN_GOOD);
    }
}

static void drop_uncounted(Converter *converter) {
    for (size_t row = 0; row < converter->data.rows; row++)
        if (converter->state[row] == ROW_USABLE && converter->data.freq[row] == 0)
            mark(converter, row, ROW_EMPTY);
}

void convert_batch(Converter *converter, const Records *records) {
    const ColumnPlan *plan = converter->plan;
    Dataset *data = &converter->data;
    data->rows = records->rows;
    converter->all_usable = true;
    memset(converter->state, ROW_USABLE, records->rows);
    if (plan->role[ROLE_TOSSES] != NO_COLUMN)
        read_tosses(converter, records);
    else if (plan->shape.kind == INPUT_TRIALS)
        read_trials(converter, records);
    else if (plan->shape.kind != INPUT_LEVELS)
        read_data_numbers(converter, records);
    for (size_t i = 0; i < plan->watched.count; i++)
        watch(converter, records, plan->watched.at[i]);
    if (data->freq)
        read_numbers(converter, records, plan->role[ROLE_FREQ], RANGE_NONNEGATIVE, data->freq, 1);
    if (data->freq && !converter->scoring)
        drop_uncounted(converter);
    if (plan->shape.kind == INPUT_LEVELS)
        read_levels(converter, records);
    if (data->label)
        read_labels(converter, records);
    if (plan->by.count > 0)
        read_groups(converter, records);
}

size_t convert_first_fatal(const Converter *converter) {
    size_t row = converter->all_usable ? converter->data.rows : 0;
    while (row < converter->data.rows &&
           (converter->state[row] != ROW_BAD ||
            (converter->plan->by.count > 0 && converter->error[row].cause != CAUSE_BREAKS_PAIR)))
        row++;
    return row;
}
