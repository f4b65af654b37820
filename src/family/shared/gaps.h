/* Finds the runs of rows that lack the same columns. The reader sorts rows so that runs are long,
 * but any order gives the same results. */
#pragma once

#include "base/buffer.h"
#include "kernel/kernel.h"
#include "model/dataset.h"

/* A table of the runs in each block, made of size_t. It is empty if no value is NAN. */
Buffer gaps_tabulate(const Dataset *data);

/* Those of one block, or NULL if it has none. `table` may be NULL. */
static inline const GapRun *gaps_in_block(const size_t *table, size_t index) {
    return table && table[index] ? (const GapRun *)(table + table[index]) : NULL;
}

/* Roughly, the multiplications that filling them takes, for each row of the data. */
double gaps_cost(const size_t *table, const Dataset *data, bool matrix);
