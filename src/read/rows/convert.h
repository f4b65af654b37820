/* Turns a batch of records into numbers, a column at a time. One thread uses a converter. */
#pragma once

#include "read/plan/plan.h"
#include "read/rows/dictionary.h"
#include "read/stream.h"

typedef struct {
    const ColumnPlan *plan;
    const Notation *notation;
    bool scoring;       /* codes come from a schema, and a row of frequency 0 is as good as any */
    Dictionary *levels; /* [plan->data.count] for INPUT_LEVELS */
    Dictionary labels, groups;
    Buffer key;

    /* The batch. Only the values of a ROW_USABLE mean anything. */
    Dataset data;
    uint8_t state[BATCH_ROWS];
    int32_t group[BATCH_ROWS];
    bool all_usable;
} Converter;

/* With `scoring`, codes are those of the table's options->schema and options->groups. */
Converter *convert_new(const ColumnPlan *plan, size_t capacity, bool scoring);
void convert_free(Converter *converter);

void convert_batch(Converter *converter, const Records *records);

/* ---- The rules, which also explain a bad row. */

NumberRange convert_data_range(const ColumnPlan *plan);

typedef enum {
    TRIALS_GOOD,
    TRIALS_EXCEEDED,
    TRIALS_DISAGREE,
    TRIALS_TOO_MANY,
} TrialsVerdict;

/* From the successes, failures and trials, of which one may be NAN, makes {successes, trials}. */
TrialsVerdict convert_trials(const double given[3], double row[2]);

/* Whether a column that was empty in the head holds what would have made it data. */
bool convert_is_late_data(const Converter *converter, Span cell);
