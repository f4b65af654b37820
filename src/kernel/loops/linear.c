/* Log densities that are linear in a row's features, whose sums are then the statistics. */
#include "kernel/loops/loops.h"
#include "kernel/loops/products.h"

INLINE void linear_group(size_t n, const Block *block, const Tile *tile, size_t first) {
    size_t stride = tile->n_constants;
    const double *constants = tile->constants + first * stride;
    for (size_t at = 0; at < block->rows / LANES; at += STRIP) {
        Vector sum[GROUP][STRIP] = {0};
        for (size_t j = 0; j < block->n_features; j++)
            UNROLLED (k, n)
                UNROLLED (v, STRIP)
                    sum[k][v] += constants[k * stride + j] * column(block->features, j)[at + v];
        UNROLLED (k, n)
            UNROLLED (v, STRIP)
                column(tile->cells, first + k)[at + v] = sum[k][v];
    }
}

void LOOP(linear)(const Block *block, const Tile *tile) {
    for (size_t k = 0; k < tile->k; k += GROUP)
        WITH_GROUP(tile->k - k, linear_group, block, tile, k);
}

void LOOP(sums)(const Block *block, const Tile *tile, double *stats, size_t n_stats) {
    for (size_t k = 0; k < tile->k; k += GROUP)
        WITH_GROUP(tile->k - k, products_by_groups, block->rows, tile->cells + k * BLOCK_ROWS,
                   block->features, block->n_features, stats + k * n_stats, n_stats);
}
