/* Log densities that are sums of several terms, each of which some rows may lack. */
#include "kernel/loops/loops.h"
#include "kernel/loops/vector.h"

void LOOP(add_term)(const Block *block, const Tile *tile, const double *present, double *total) {
    for (size_t k = 0; k < tile->k; k++)
        for (size_t v = 0; v < block->rows / LANES; v++) {
            Vector term = column(tile->cells, k)[v];
            if (present)
                term *= column(present, 0)[v];
            column(total, k)[v] += term + column(block->base, 0)[v];
        }
}

void LOOP(weigh_term)(const Block *block, const Tile *tile, const double *present,
                      const double *weights, double *rows) {
    for (size_t k = 0; k < tile->k; k++) {
        Vector sum = {0};
        for (size_t v = 0; v < block->rows / LANES; v++)
            sum += column(tile->cells, k)[v] = column(weights, k)[v] * column(present, 0)[v];
        rows[k] += vector_sum(sum);
    }
}
