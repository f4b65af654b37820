/* The distinct counts in a data set, so that tables can go by rank and not by value. */
#pragma once

#include "model/dataset.h"

/* The values start at 0, and short gaps between small counts are filled in, so that most values
 * follow their neighbour by 1. */
typedef struct {
    size_t count;
    double *values; /* [count], ascending */
    size_t n_gaps;
    uint32_t *gaps; /* [n_gaps]: the ranks whose next value is more than 1 away */
    size_t n_dense;
    uint32_t *dense; /* [n_dense]: the rank of each small count that occurs */
} Ranks;

/* Covers every value of every row, and in rows of two values their difference too. The result is
 * one allocation, for free(). */
Ranks *ranks_new(const Dataset *data);

/* The same, of one column. */
Ranks *ranks_of_column(const Dataset *data, size_t column);

/* `value` must be one that ranks_new() covered. */
uint32_t ranks_find(const Ranks *ranks, double value);
