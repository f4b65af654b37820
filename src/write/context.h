/* The cells that say which fit a row is from, and how that fit went. */
#pragma once

#include "write/report.h"
#include "write/table.h"

/* Opens a row with the file and the group. JSON's tables lie inside their fit, and get neither. */
void context_open_row(Table *table, const Report *report);

/* `status` and `warnings`. */
void context_status(Table *table, const Summary *summary);

/* `estimated` and `held`, for the components from `start` up to `stop`. */
void context_holds(Table *table, const Report *report, size_t start, size_t stop);

/* Which columns of the file were used, and for what. */
void context_columns(Table *table, const Report *report);

/* `error`, which text leaves to stderr. */
void context_error(Table *table, const Report *report);

/* A row of empty cells, for a fit that has nothing to show. */
void context_failed_row(Table *table, const Report *report);
