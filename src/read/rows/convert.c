#include "read/rows/convert.h"

#include "base/text.h"
#include "read/rows/covariates.h"
#include "read/rows/survey.h"
#include "read/rows/values.h"

/* Only rows that count may bring a new label, which would be a new component. */
static void read_labels(Converter *converter, const Records *records) {
    size_t column = converter->plan->role[ROLE_LABEL];
    for (size_t row = 0; row < records->rows; row++) {
        if (converter->state[row] != ROW_USABLE)
            continue;
        converter->data.label[row] =
            dictionary_code(&converter->labels, records_row(records, row)[column]);
        if (converter->data.label[row] == CODE_UNSEEN)
            converter_reject(converter, row, CAUSE_UNSEEN_LABEL, column, TOKEN_GOOD);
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
            converter_reject(converter, row, CAUSE_LATE_DATA, column, TOKEN_GOOD);
    }
}

static void drop_uncounted(Converter *converter) {
    for (size_t row = 0; row < converter->data.rows; row++)
        if (converter->state[row] == ROW_USABLE && converter->data.freq[row] == 0)
            converter_mark(converter, row, ROW_EMPTY);
}

void convert_batch(Converter *converter, const Records *records) {
    const ColumnPlan *plan = converter->plan;
    Dataset *data = &converter->data;
    data->rows = records->rows;
    converter->all_usable = true;
    memset(converter->state, ROW_USABLE, records->rows);
    converter->any_lacks = false;
    memset(converter->lacks, 0, records->rows);
    (plan->conditions ? covariates_read_conditions : values_read_numbers)(converter, records);
    covariates_read_numbers(converter, records);
    for (size_t i = 0; i < plan->watched.count; i++)
        watch(converter, records, plan->watched.at[i]);
    if (data->freq)
        converter_read_required(converter, records, plan->role[ROLE_FREQ], RANGE_NONNEGATIVE,
                                data->freq, 1);
    if (data->freq && !converter->scoring)
        drop_uncounted(converter);
    values_read_levels(converter, records);
    if (plan->has_survey)
        survey_read(converter, records);
    values_settle_gaps(converter);
    covariates_read_levels(converter, records);
    if (data->label)
        read_labels(converter, records);
    if (plan->by.count > 0)
        read_groups(converter, records);
    covariates_check_groups(converter);
}

size_t convert_first_fatal(const Converter *converter) {
    size_t row = converter->all_usable ? converter->data.rows : 0;
    while (row < converter->data.rows &&
           (converter->state[row] != ROW_BAD ||
            (converter->plan->by.count > 0 && converter->error[row].cause != CAUSE_BREAKS_PAIR)))
        row++;
    return row;
}
