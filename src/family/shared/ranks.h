/* The distinct counts in a data set, so that tables can go by rank and not by value. */
#pragma once

#include "model/dataset.h"

enum { LEAP_COST = 2 }; /* of a value past the head, over that of one within it */

/* The first values are 0, 1, 2 and so on, whether they occur or not, as far as that is cheaper. */
typedef struct {
    size_t count;
    double *values; /* [count], ascending */
    size_t head;    /* how many those are */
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
