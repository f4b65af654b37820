/* Puts a buffer in an order that depends on its rows alone. */
#pragma once

#include "read/rows/row_buffer.h"

/* Sorts by group, then values, then label, and merges equal rows. Their frequencies are summed in
 * the order that they had, so merging some of them earlier changes no bit. */
void sort_and_merge(RowBuffer *buffer, int threads);

/* Only brings each group's rows together, in the order that they had. */
void sort_by_group(RowBuffer *buffer, size_t n_groups);

/* Likewise, the rows that lack the same values. Does nothing, and returns false, if none lacks any.
 */
bool sort_by_gaps(RowBuffer *buffer);
