/* Notices rows at the foot of a table that sum the others up. Nothing tells that a chunk is the
 * last with rows in it, so the end of each is looked at. */
#pragma once

#include "read/plan/plan.h"

/* Starts as {0} for each chunk. */
typedef struct {
    size_t rows;  /* of data */
    Fault first;  /* of the summary rows that the chunk ends with, if it does */
    size_t reach; /* after this many more rows, they still count as the foot */
} Footer;

/* `state` has the RowState of each row of the batch. */
void footer_note_batch(Footer *footer, const ColumnPlan *plan, const Records *records,
                       const uint8_t *state);

/* Whether the row is labelled as a summary. If so, says so in `fault`. */
bool footer_blame_row(const ColumnPlan *plan, const Records *records, size_t row, Fault *fault);
