/* A batch of rows while its cells become numbers, and what is wrong with each. One thread uses a
 * converter. */
#pragma once

#include "read/plan/plan.h"
#include "read/rows/dictionary.h"
#include "read/stream.h"

typedef enum {
    CAUSE_CELL, /* its verdict says more */
    CAUSE_OUTSIDE_SUPPORT,
    CAUSE_EXCEEDS_TRIALS,
    CAUSE_TRIALS_DISAGREE,
    CAUSE_TOO_MANY_TRIALS,
    CAUSE_BREAKS_PAIR,
    CAUSE_NO_EXPOSURE,
    CAUSE_SUM_TOO_LARGE,
    CAUSE_BOUNDS_CROSS,
    CAUSE_NO_EVENT,
    CAUSE_LATE_DATA,
    CAUSE_UNSEEN_LEVEL,
    CAUSE_UNSEEN_LABEL,
} RowCause;

/* Why a row is ROW_BAD or ROW_UNSEEN. */
typedef struct {
    RowCause cause;
    size_t column;
    Verdict verdict;
    const Field *field; /* of numbers; or NULL if the fault is elsewhere */
} RowError;

/* Why some field of a row may tell nothing. */
typedef enum {
    LACKS_NUMBER = 1,
    LACKS_EVIDENCE = 2, /* it has no trials, no exposure or no answers */
    LACKS_ALL = 4,      /* no field tells anything, and for that alone the row is set aside */
} Lack;

typedef struct {
    const ColumnPlan *plan;
    const Notation *notation;
    bool scoring;        /* codes come from a schema, and a row of frequency 0 is as good as any */
    Dictionary *levels;  /* [plan->data.count] if it has any levels */
    Dictionary *factors; /* [plan->n_regressors] */
    Dictionary labels, groups;
    Buffer key;

    /* The batch. Only the values of a ROW_USABLE mean anything. */
    Dataset data;
    uint8_t state[BATCH_ROWS];
    RowError error[BATCH_ROWS];
    int32_t group[BATCH_ROWS];
    uint8_t lacks[BATCH_ROWS];
    bool all_usable, any_lacks;
    bool met_bound;     /* in any batch, that the plan has no room for */
    const Field *field; /* the one being read */
} Converter;

/* With `scoring`, codes are those of the table's options->schema and options->groups. */
Converter *converter_new(const ColumnPlan *plan, size_t capacity, bool scoring);
void converter_free(Converter *converter);

/* A row takes the worst state that it is given. */
void converter_mark(Converter *converter, size_t row, RowState state);

/* Makes the row ROW_BAD or ROW_UNSEEN. The first of its worst faults is the one to report. */
void converter_reject(Converter *converter, size_t row, RowCause cause, size_t column,
                      Verdict verdict);

static inline void converter_note_lack(Converter *converter, size_t row, Lack lack) {
    converter->lacks[row] |= (uint8_t)lack;
    converter->any_lacks = true;
}

/* Acts on what reading a cell into `value` came to. A missing number becomes NAN. */
void converter_judge(Converter *converter, size_t row, size_t column, double *value,
                     Verdict verdict);

/* Reads a column into values[row * stride]. */
void converter_read(Converter *converter, const Records *records, size_t column, NumberRange range,
                    double *values, size_t stride);

/* The same, for a column without which a row is skipped. */
void converter_read_required(Converter *converter, const Records *records, size_t column,
                             NumberRange range, double *values, size_t stride);
