/* Gathers every usable row of a table into one buffer. */
#pragma once

#include "read/load.h"
#include "read/plan/plan.h"
#include "read/rows/row_buffer.h"

/* `loaded` has the plan's schema and groups. Adds to them the levels, labels and group keys, each
 * in order of first appearance, and fills loaded->group but for the data. The buffer's order, and
 * which of its rows are merged, depend on the threads. Free the buffer even after a failure. */
MUST_USE bool gather_rows(Parser *parser, const ColumnPlan *plan, Loaded *loaded, RowBuffer *buffer,
                          Error *error);

/* Whether its rows are likely to repeat. */
bool gather_is_discrete(const ColumnPlan *plan);

/* Gives each row new codes. A map is NULL, or has the new code for each old one. */
typedef struct {
    int32_t **levels; /* [width]: a map for each place in a row; or NULL */
    int32_t *labels, *groups;
} Recoding;
void gather_recode(RowBuffer *buffer, const Recoding *recoding);
