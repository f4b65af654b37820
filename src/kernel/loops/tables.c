/* Log densities that are looked up by a row's codes, whose histogram is then the statistic.
 * Several components go together, so that runs of one code do not wait on one memory cell. */
#include "kernel/loops/loops.h"
#include "kernel/loops/vector.h"

INLINE void lookup_group(size_t n, const Block *block, const Tile *tile, size_t first) {
    size_t stride = tile->n_constants;
    const double *tables = tile->constants + first * stride;
    double *cells = tile->cells + first * BLOCK_ROWS;
    for (size_t row = 0; row < block->rows; row += 2) {
        double sum[GROUP][2] = {0};
        for (size_t j = 0; j < block->n_codes; j++)
            UNROLLED (k, n)
                UNROLLED (i, 2)
                    sum[k][i] += tables[k * stride + block->codes[j * BLOCK_ROWS + row + i]];
        UNROLLED (k, n)
            UNROLLED (i, 2)
                cells[k * BLOCK_ROWS + row + i] = sum[k][i];
    }
}

void LOOP(lookup)(const Block *block, const Tile *tile) {
    for (size_t k = 0; k < tile->k; k += GROUP)
        WITH_GROUP(tile->k - k, lookup_group, block, tile, k);
}

INLINE void histogram_group(size_t n, const Block *block, const double *cells, double *stats,
                            size_t n_stats) {
    for (size_t row = 0; row < block->rows; row++) {
        double weight[GROUP];
        UNROLLED (k, n)
            weight[k] = cells[k * BLOCK_ROWS + row];
        for (size_t j = 0; j < block->n_codes; j++)
            UNROLLED (k, n)
                stats[k * n_stats + block->codes[j * BLOCK_ROWS + row]] += weight[k];
    }
}

void LOOP(histogram)(const Block *block, const Tile *tile, double *stats, size_t n_stats) {
    for (size_t k = 0; k < tile->k; k += GROUP)
        WITH_GROUP(tile->k - k, histogram_group, block, tile->cells + k * BLOCK_ROWS,
                   stats + k * n_stats, n_stats);
}
