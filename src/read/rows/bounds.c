#include "read/rows/bounds.h"

#include <float.h>
#include <math.h>

#include "base/text.h"

/* A number is its own bounds. Those of a missing cell are NAN. */
static Bounds read_cell(Converter *converter, const Records *records, size_t row, size_t column,
                        bool may_be_infinite) {
    bool whole = converter->plan->shape.whole;
    Span cell = text_trim(records_row(records, row)[column]);
    Inequality sign = token_take_inequality(&cell);
    double x = NAN;
    Verdict verdict = token_read_number(cell, converter->notation,
                                        whole && !sign.side ? RANGE_COUNT : RANGE_REAL, &x);
    if (verdict == TOKEN_MISSING || (verdict == TOKEN_INFINITE && may_be_infinite))
        return (Bounds){NAN, NAN};
    if (verdict != TOKEN_GOOD)
        converter_reject(converter, row, CAUSE_CELL, column, verdict);
    if (sign.side < 0)
        return (Bounds){-INFINITY, !whole ? x : sign.strict ? ceil(x) - 1 : floor(x)};
    if (sign.side > 0)
        return (Bounds){!whole ? x : sign.strict ? floor(x) + 1 : ceil(x), INFINITY};
    return (Bounds){x, x};
}

/* An empty end is open. */
static Bounds read_ends(Converter *converter, const Records *records, size_t row) {
    const size_t *role = converter->plan->role;
    double low = read_cell(converter, records, row, role[ROLE_LOWER], true).low;
    double high = read_cell(converter, records, row, role[ROLE_UPPER], true).high;
    if (low > high)
        converter_reject(converter, row, CAUSE_BOUNDS_CROSS, role[ROLE_LOWER], TOKEN_GOOD);
    if (isnan(low) && isnan(high))
        return (Bounds){NAN, NAN};
    return (Bounds){isnan(low) ? -INFINITY : low, isnan(high) ? INFINITY : high};
}

/* 1, 0, or NAN if the cell is missing. */
static double read_event(Converter *converter, const Records *records, size_t row) {
    size_t column = converter->plan->role[ROLE_EVENT];
    Span cell = text_trim(records_row(records, row)[column]);
    double event = NAN;
    if (text_is_any(cell, "true yes false no"))
        return text_is_any(cell, "true yes");
    Verdict verdict = token_read_number(cell, converter->notation, RANGE_COUNT, &event);
    if (verdict != TOKEN_MISSING && (verdict != TOKEN_GOOD || event > 1))
        converter_reject(converter, row, CAUSE_NO_EVENT, column, verdict);
    return verdict == TOKEN_GOOD ? event : NAN;
}

void bounds_read(Converter *converter, const Records *records, size_t column) {
    const ColumnPlan *plan = converter->plan;
    double *values = converter->data.values;
    for (size_t row = 0; row < records->rows; row++, values += plan->width) {
        Bounds bounds = plan->role[ROLE_UPPER] != NO_COLUMN
                            ? read_ends(converter, records, row)
                            : read_cell(converter, records, row, column, false);
        double event =
            plan->role[ROLE_EVENT] != NO_COLUMN ? read_event(converter, records, row) : 1;
        if (event == 0)
            bounds = (Bounds){bounds.low + plan->shape.whole, INFINITY};
        values[0] =
            plan->shape.support != SUPPORT_REAL && bounds.low < 0 && bounds.high > bounds.low
                ? 0
                : bounds.low;
        values[plan->upper_place] = bounds.high;
        if (isnan(event) || isnan(bounds.low))
            converter_judge(converter, row, column, values, TOKEN_MISSING);
        else if (bounds.high < values[0])
            converter_reject(converter, row, CAUSE_OUTSIDE_SUPPORT, column, TOKEN_GOOD);
    }
}

void bounds_open_zeros(Converter *converter, size_t column) {
    const ColumnPlan *plan = converter->plan;
    double *values = converter->data.values;
    if (plan->shape.support != SUPPORT_PROBABILITY || !plan->may_censor)
        return;
    for (size_t row = 0; row < converter->data.rows; row++, values += plan->width)
        if (*values == 0 && !plan->censored)
            converter_judge(converter, row, column, values, TOKEN_BOUND);
        else if (*values == 0 && values[plan->upper_place] == 0)
            values[plan->upper_place] = DBL_MIN;
}

void bounds_widen_zeros(const ColumnPlan *plan, Dataset *data) {
    if (plan->shape.support != SUPPORT_PROBABILITY || !plan->censored || data->rows == 0)
        return;
    double *uppers = data->values + plan->upper_place;
    double least = 1;
    for (size_t at = 0; at < data->rows * data->width; at += data->width)
        least = uppers[at] > DBL_MIN ? fmin(least, uppers[at]) : least;
    for (size_t at = 0; at < data->rows * data->width; at += data->width)
        if (data->values[at] == 0 && uppers[at] == DBL_MIN)
            uppers[at] = least / 2;
}

void bounds_truncate(Converter *converter) {
    const ColumnPlan *plan = converter->plan;
    const ReadOptions *options = plan->columns.parser->options;
    Bounds seen = options->seen;
    double *values = converter->data.values;
    for (size_t row = 0; options->truncated && row < converter->data.rows;
         row++, values += plan->width) {
        double *upper = plan->censored ? values + plan->upper_place : values;
        bool touches =
            *upper > *values && !plan->shape.whole && (*upper == seen.low || *values == seen.high);
        if (*upper < seen.low || *values > seen.high || touches) {
            converter_mark(converter, row, ROW_OUTSIDE);
        } else if (*upper > *values) {
            *values = fmax(*values, seen.low);
            *upper = fmin(*upper, seen.high);
        }
    }
}

bool bounds_overlap(const ColumnPlan *plan, const double *row) {
    return plan->censored && row[plan->upper_place] > *row &&
           (plan->shape.support != SUPPORT_UNIT || *row < 1);
}
