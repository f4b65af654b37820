/* The E-step's two ends where a unit has several rows: its log density is the sum of theirs, and
 * each of them counts by its posterior. */
#pragma once

#include "model/estep.h"

/* The blocks of rows that hold the members of a block of units. */
typedef struct {
    size_t first, end;
} BlockRange;

BlockRange units_member_blocks(const Encoded *encoded, size_t index);

/* Adds the member_cells of block `rows` to the cells of block `index`. */
void units_sum(const Estep *estep, size_t index, size_t rows, const Workspace *workspace);

/* Fills the member_cells of block `rows` from the cells of block `index`. Members of other blocks'
 * units get 0. */
void units_spread(const Estep *estep, size_t index, size_t rows, const Workspace *workspace);
