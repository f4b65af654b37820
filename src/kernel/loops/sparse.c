/* The loops of linear.c, for rows whose features are mostly 0. */
#include "kernel/loops/loops.h"
#include "kernel/loops/vector.h"

INLINE void sparse_linear_group(size_t n, const SparseBlock *block, const Tile *tile,
                                size_t first) {
    size_t stride = tile->n_constants;
    const double *constants = tile->constants + first * stride;
    for (size_t row = 0; row < block->rows; row++) {
        double sum[GROUP] = {0};
        for (size_t i = block->starts[row]; i < block->starts[row + 1]; i++)
            UNROLLED (k, n)
                sum[k] +=
                    constants[k * stride + block->nonzeros[i].index] * block->nonzeros[i].value;
        UNROLLED (k, n)
            tile->cells[(first + k) * BLOCK_ROWS + row] = sum[k];
    }
}

void LOOP(sparse_linear)(const SparseBlock *block, const Tile *tile) {
    for (size_t k = 0; k < tile->k; k += GROUP)
        WITH_GROUP(tile->k - k, sparse_linear_group, block, tile, k);
}

void LOOP(sparse_sums)(const SparseBlock *block, const Tile *tile, double *stats, size_t n_stats) {
    for (size_t k = 0; k < tile->k; k++, stats += n_stats)
        for (size_t row = 0; row < block->rows; row++) {
            double weight = tile->cells[k * BLOCK_ROWS + row];
            const Nonzero *end = block->nonzeros + block->starts[row + 1];
            if (weight == 0)
                continue;
#pragma GCC unroll 4
            for (const Nonzero *at = block->nonzeros + block->starts[row]; at < end; at++)
                stats[at->index] += weight * at->value;
        }
}
