/* Distances from a mean, and moments about it. The mean is always subtracted first, so that the
 * data's offset costs no precision. */
#include "kernel/loops/loops.h"
#include "kernel/loops/products.h"

INLINE const double *constants_of(const Tile *tile, size_t k) {
    return tile->constants + k * tile->n_constants;
}

void LOOP(diagonal_normal)(const Block *block, const Tile *tile) {
    size_t d = block->n_features;
    for (size_t k = 0; k < tile->k; k++) {
        const double *mean = constants_of(tile, k) + NORMAL_MEAN;
        const double *shape = mean + d;
        for (size_t at = 0; at < block->rows / LANES; at += STRIP) {
            Vector density[STRIP];
            UNROLLED (v, STRIP)
                density[v] = splat(constants_of(tile, k)[NORMAL_OFFSET]);
            for (size_t j = 0; j < d; j++)
                UNROLLED (v, STRIP) {
                    Vector centred = column(block->features, j)[at + v] - mean[j];
                    density[v] -= centred * shape[j] * centred;
                }
            UNROLLED (v, STRIP)
                column(tile->cells, k)[at + v] = vector_max(density[v], splat(LOG_ZERO));
        }
    }
}

INLINE void diagonal_group(size_t n, const Block *block, const Vector *weight, const double *mean,
                           size_t from, double *stats) {
    Vector first[GROUP] = {0};
    Vector second[GROUP] = {0};
    for (size_t v = 0; v < block->rows / LANES; v++)
        UNROLLED (j, n) {
            Vector centred = column(block->features, from + j)[v] - mean[from + j];
            Vector weighted = weight[v] * centred;
            first[j] += weighted;
            second[j] += weighted * centred;
        }
    add_sums(n, first, stats + from);
    add_sums(n, second, stats + block->n_features + from);
}

void LOOP(diagonal_moments)(const Block *block, const Tile *tile, double *stats, size_t n_stats) {
    for (size_t k = 0; k < tile->k; k++)
        for (size_t j = 0; j < block->n_features; j += GROUP)
            WITH_GROUP(block->n_features - j, diagonal_group, block, column(tile->cells, k),
                       constants_of(tile, k) + NORMAL_MEAN, j, stats + k * n_stats);
}

/* Subtracts the squares of n whitened coordinates, from `from` on, for one strip of rows. */
INLINE void whiten_group(size_t n, const Block *block, const double *mean, size_t from, size_t at,
                         Vector *density) {
    size_t d = block->n_features;
    const double *shape = mean + d + from * d;
    Vector white[GROUP][STRIP] = {0};
    for (size_t j = 0; j < from; j++)
        UNROLLED (v, STRIP) {
            Vector centred = column(block->features, j)[at + v] - mean[j];
            UNROLLED (i, n)
                white[i][v] += shape[i * d + j] * centred;
        }
    UNROLLED (j, n)
        UNROLLED (v, STRIP) {
            Vector centred = column(block->features, from + j)[at + v] - mean[from + j];
            UNROLLED (i, n)
                if (i >= j)
                    white[i][v] += shape[i * d + from + j] * centred;
            density[v] -= white[j][v] * white[j][v];
        }
}

void LOOP(full_normal)(const Block *block, const Tile *tile) {
    for (size_t at = 0; at < block->rows / LANES; at += STRIP)
        for (size_t k = 0; k < tile->k; k++) {
            const double *constants = constants_of(tile, k);
            Vector density[STRIP];
            UNROLLED (v, STRIP)
                density[v] = splat(constants[NORMAL_OFFSET]);
            for (size_t i = 0; i < block->n_features; i += GROUP)
                WITH_GROUP(block->n_features - i, whiten_group, block, constants + NORMAL_MEAN, i,
                           at, density);
            UNROLLED (v, STRIP)
                column(tile->cells, k)[at + v] = vector_max(density[v], splat(LOG_ZERO));
        }
}

/* Centres n columns, and takes their weighted inner products with themselves and then with all
 * earlier columns, which are in `centred` already. The block is a copy, which no store can alias.
 */
INLINE void moments_group(size_t n, Block block, const double *weights, const double *mean,
                          size_t from, double *centred, double *stats) {
    _Alignas(Vector) double weighted[GROUP * BLOCK_ROWS];
    Vector first[GROUP] = {0};
    Vector own[GROUP][GROUP] = {0};
    Vector centre[GROUP];
    UNROLLED (i, n)
        centre[i] = splat(mean[from + i]);
    for (size_t v = 0; v < block.rows / LANES; v++) {
        Vector weight = column(weights, 0)[v];
        Vector value[GROUP];
        UNROLLED (i, n) {
            value[i] = column(block.features, from + i)[v] - centre[i];
            Vector product = column(weighted, i)[v] = weight * value[i];
            if (n == GROUP)
                column(centred, from + i)[v] = value[i];
            first[i] += product;
            UNROLLED (j, n)
                if (j <= i)
                    own[i][j] += product * value[j];
        }
    }
    size_t d = block.n_features;
    double *second = stats + d + from * d;
    add_sums(n, first, stats + from);
    UNROLLED (i, n)
        add_sums(i + 1, own[i], second + i * d + from);
    for (size_t j = 0; j < from; j += GROUP)
        products_tile(GROUP, n, block.rows, weighted, centred + j * BLOCK_ROWS, second + j, d);
}

void LOOP(full_moments)(const Block *block, const Tile *tile, double *stats, size_t n_stats) {
    for (size_t k = 0; k < tile->k; k++)
        for (size_t i = 0; i < block->n_features; i += GROUP)
            WITH_GROUP(block->n_features - i, moments_group, *block, tile->cells + k * BLOCK_ROWS,
                       constants_of(tile, k) + NORMAL_MEAN, i, tile->scratch, stats + k * n_stats);
}
