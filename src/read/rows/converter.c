#include "read/rows/converter.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"

_Static_assert((int)BATCH_ROWS <= (int)STREAM_MAX_ROWS, "a batch is passed on whole");
_Static_assert((int)CODE_MISSING == (int)LEVEL_MISSING && (int)CODE_MISSING == (int)LABEL_UNKNOWN,
               "codes are stored as they are");

Converter *converter_new(const ColumnPlan *plan, size_t capacity, bool scoring) {
    const Parser *parser = plan->columns.parser;
    const Schema *schema = parser->options->schema;
    const Groups *groups = parser->options->groups;
    Converter *converter = NEW(Converter, 1);
    converter->plan = plan;
    converter->notation = &plan->notation;
    converter->scoring = scoring;
    if (plan->has_levels) {
        converter->levels = NEW(Dictionary, plan->data.count);
        for (size_t i = 0; i < plan->data.count; i++) {
            converter->levels[i] =
                dictionary_new(scoring ? &schema->levels[i] : NULL, &plan->notation);
            converter->levels[i].tick_box = plan->tick_box[plan->data.at[i]];
        }
    }
    converter->factors = NEW(Dictionary, plan->n_regressors);
    for (size_t i = 0; i < plan->n_regressors; i++)
        converter->factors[i] = dictionary_new(
            scoring ? &plan_regressor(plan, i, schema)->levels : NULL, &plan->notation);
    converter->labels = dictionary_new(scoring ? &schema->labels : NULL, &plan->notation);
    converter->groups = dictionary_new(scoring && groups ? &groups->keys : NULL, NULL);
    Dataset *data = &converter->data;
    data->width = plan->width;
    data->values = NEW(double, capacity * data->width);
    data->freq = plan->role[ROLE_FREQ] == NO_COLUMN ? NULL : NEW(double, capacity);
    data->label = plan->role[ROLE_LABEL] == NO_COLUMN ? NULL : NEW(int32_t, capacity);
    return converter;
}

void converter_free(Converter *converter) {
    for (size_t i = 0; converter->levels && i < converter->plan->data.count; i++)
        dictionary_free(&converter->levels[i]);
    free(converter->levels);
    for (size_t i = 0; i < converter->plan->n_regressors; i++)
        dictionary_free(&converter->factors[i]);
    free(converter->factors);
    dictionary_free(&converter->labels);
    dictionary_free(&converter->groups);
    buffer_free(&converter->key);
    dataset_free(&converter->data);
    free(converter);
}

void converter_mark(Converter *converter, size_t row, RowState state) {
    if (state > converter->state[row])
        converter->state[row] = (uint8_t)state;
    converter->all_usable = false;
}

void converter_reject(Converter *converter, size_t row, RowCause cause, size_t column,
                      Verdict verdict) {
    RowState state = cause >= CAUSE_UNSEEN_LEVEL ? ROW_UNSEEN : ROW_BAD;
    if (state > converter->state[row])
        converter->error[row] = (RowError){cause, column, verdict, converter->field};
    converter_mark(converter, row, state);
}

void converter_judge(Converter *converter, size_t row, size_t column, double *value,
                     Verdict verdict) {
    if (verdict == TOKEN_MISSING) {
        *value = NAN;
        converter_note_lack(converter, row, LACKS_NUMBER);
    } else if (verdict != TOKEN_GOOD) {
        converter->met_bound |= verdict == TOKEN_BOUND;
        converter_reject(converter, row, CAUSE_CELL, column, verdict);
    }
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
            converter_judge(converter, row, column, values,
                            token_read_number(*cell, notation, range, values));
    }
}

void converter_read(Converter *converter, const Records *records, size_t column, NumberRange range,
                    double *values, size_t stride) {
    if (range == RANGE_REAL)
        read_cells(converter, records, column, RANGE_REAL, values, stride);
    else
        read_cells(converter, records, column, range, values, stride);
}

void converter_read_required(Converter *converter, const Records *records, size_t column,
                             NumberRange range, double *values, size_t stride) {
    converter_read(converter, records, column, range, values, stride);
    for (size_t row = 0; converter->any_lacks && row < records->rows; row++)
        if (isnan(values[row * stride]))
            converter_mark(converter, row, ROW_SKIPPED);
}
