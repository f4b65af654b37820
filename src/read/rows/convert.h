/* Turns a batch of records into numbers, a column at a time. One thread uses a converter. */
#pragma once

#include "read/plan/plan.h"
#include "read/rows/dictionary.h"
#include "read/stream.h"

typedef enum {
    CAUSE_CELL, /* its verdict says more */
    CAUSE_EXCEEDS_TRIALS,
    CAUSE_TRIALS_DISAGREE,
    CAUSE_TOO_MANY_TRIALS,
    CAUSE_BREAKS_PAIR,
    CAUSE_NO_EXPOSURE,
    CAUSE_SUM_TOO_LARGE,
    CAUSE_LATE_DATA,
    CAUSE_UNSEEN_LEVEL,
    CAUSE_UNSEEN_LABEL,
} RowCause;

/* Why a row is ROW_BAD or ROW_UNSEEN. */
typedef struct {
    RowCause cause;
    size_t column;
    Verdict verdict;
} RowError;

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
    RowError error[BATCH_ROWS];
    int32_t group[BATCH_ROWS];
    bool all_usable;
} Converter;

/* With `scoring`, codes are those of the table's options->schema and options->groups. */
Converter *convert_new(const ColumnPlan *plan, size_t capacity, bool scoring);
void convert_free(Converter *converter);

void convert_batch(Converter *converter, const Records *records);

/* The first row of the batch that fails the whole file, or the number of rows. With groups, most
 * bad rows fail only their own. */
size_t convert_first_fatal(const Converter *converter);
