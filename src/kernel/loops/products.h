/* Inner products of columns, a register tile at a time: out[i][j] += left[i] . right[j]. */
#pragma once

#include "kernel/loops/vector.h"

INLINE void products_tile(size_t n_right, size_t n_left, size_t rows, const double *left,
                          const double *right, double *out, size_t stride) {
    Vector sum[GROUP][GROUP] = {0};
    for (size_t v = 0; v < rows / LANES; v++)
        UNROLLED (i, n_left)
            UNROLLED (j, n_right)
                sum[i][j] += column(left, i)[v] * column(right, j)[v];
    UNROLLED (i, n_left)
        add_sums(n_right, sum[i], out + i * stride);
}

/* `n_left` is a constant up to GROUP, and `n_right` is any number. */
INLINE void products_by_groups(size_t n_left, size_t rows, const double *left, const double *right,
                               size_t n_right, double *out, size_t stride) {
    for (size_t j = 0; j < n_right; j += GROUP)
        WITH_GROUP(n_right - j, products_tile, n_left, rows, left, right + j * BLOCK_ROWS, out + j,
                   stride);
}
