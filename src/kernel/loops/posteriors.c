/* Log-sum-exp: across components for the E-step, and along rows for the gradient function. */
#include "kernel/loops/loops.h"
#include "kernel/loops/vector.h"

enum { LINE = 8 }; /* doubles in a cache line */

/* The largest term of each row goes to `top`. */
INLINE void find_top(const Tile *tile, const double *log_weights, size_t at, Vector *top) {
    Vector best[STRIP];
    UNROLLED (v, STRIP)
        best[v] = column(tile->cells, 0)[at + v] + log_weights[0];
    for (size_t k = 1; k < tile->k; k++)
        UNROLLED (v, STRIP)
            best[v] = vector_max(best[v], column(tile->cells, k)[at + v] + log_weights[k]);
    UNROLLED (v, STRIP)
        top[at + v] = best[v];
}

/* Turns one strip's cells into their ratios to the top, and sums those. The exponentials leave the
 * memory bus idle, so each component's step fetches some lines of the next block meanwhile. */
INLINE void exponentiate(Tile tile, const double *log_weights, size_t at, const Vector *top,
                         const double *ahead, size_t lines_each, Vector *scale) {
    Vector sum[STRIP] = {0};
    for (size_t k = 0; k < tile.k; k++) {
        Vector *cells = column(tile.cells, k) + at;
        double log_weight = log_weights[k];
        for (size_t line = 0; line < lines_each; line++, ahead += LINE)
            __builtin_prefetch(ahead, 0, 2);
        UNROLLED (v, STRIP)
            sum[v] += cells[v] = vector_exp(cells[v] + log_weight - top[at + v]);
    }
    UNROLLED (v, STRIP)
        scale[at + v] = sum[v];
}

double LOOP(posteriors)(const Block *block, const Tile *tile, const double *log_weights,
                        double *rows, double *loglik) {
    size_t vectors = block->rows / LANES;
    Vector *top = column(loglik, 0);
    Vector scale[BLOCK_VECTORS];
    size_t steps = block->next ? tile->k * vectors / STRIP : 0;
    size_t lines_each = steps ? (block->n_features * BLOCK_ROWS / LINE + steps / 2) / steps : 0;
    for (size_t at = 0; at < vectors; at += STRIP)
        find_top(tile, log_weights, at, top);
    for (size_t at = 0; at < vectors; at += STRIP)
        exponentiate(*tile, log_weights, at, top,
                     steps ? block->next + at / STRIP * tile->k * lines_each * LINE : NULL,
                     lines_each, scale);
    const Vector *freq = column(block->freq, 0);
    const Vector *base = column(block->base, 0);
    Vector total = {0};
    for (size_t v = 0; v < vectors; v++) {
        top[v] = top[v] + base[v] + vector_log(scale[v]);
        total += freq[v] * top[v];
        scale[v] = freq[v] / scale[v];
    }
    for (size_t k = 0; k < tile->k; k++) {
        Vector *cells = column(tile->cells, k);
        Vector sum = {0};
        for (size_t v = 0; v < vectors; v++)
            sum += cells[v] *= scale[v];
        rows[k] += vector_sum(sum);
    }
    return vector_sum(total);
}

void LOOP(softmax)(const Block *block, const Tile *tile, double *total) {
    size_t vectors = block->rows / LANES;
    Vector top[BLOCK_VECTORS];
    Vector sum[BLOCK_VECTORS];
    for (size_t v = 0; v < vectors; v++) {
        top[v] = column(tile->cells, 0)[v];
        sum[v] = splat(0);
        for (size_t k = 1; k < tile->k; k++)
            top[v] = vector_max(top[v], column(tile->cells, k)[v]);
    }
    for (size_t k = 0; k < tile->k; k++)
        for (size_t v = 0; v < vectors; v++) {
            Vector logit = column(tile->cells, k)[v] - top[v];
            column(total, k)[v] += logit;
            sum[v] += column(tile->cells, k)[v] = vector_exp(logit);
        }
    for (size_t v = 0; v < vectors; v++) {
        Vector log_sum = vector_log(sum[v]);
        Vector scale = 1 / sum[v];
        for (size_t k = 0; k < tile->k; k++) {
            column(total, k)[v] -= log_sum;
            column(tile->cells, k)[v] *= scale;
        }
    }
}

/* The sum with `shift` taken off each exponent. The largest exponent left goes to `excess`. */
INLINE double shifted_ratios(const Block *block, const Vector *cells, const Vector *offsets,
                             double shift, Vector *excess) {
    Vector sum[2] = {0};
    for (size_t at = 0; at < block->rows / LANES; at += STRIP) {
        Vector exponents[STRIP];
        UNROLLED (v, STRIP)
            exponents[v] = cells[at + v] + offsets[at + v] - shift;
        UNROLLED (v, STRIP) {
            *excess = vector_max(*excess, exponents[v]);
            sum[v % 2] += column(block->freq, 0)[at + v] * vector_exp(exponents[v]);
        }
    }
    return vector_sum(sum[0] + sum[1]);
}

/* The shift stays as it is unless a term comes near to overflowing. */
void LOOP(ratios)(const Block *block, const Tile *tile, const double *loglik, ScaledSum *totals) {
    const double safe = 300;
    Vector offsets[BLOCK_VECTORS];
    for (size_t v = 0; v < block->rows / LANES; v++)
        offsets[v] = column(block->base, 0)[v] - column(loglik, 0)[v];
    for (size_t k = 0; k < tile->k; k++) {
        Vector excess = splat(safe);
        double sum =
            shifted_ratios(block, column(tile->cells, k), offsets, totals[k].shift, &excess);
        if (vector_sum(excess) > safe * LANES) {
            double rise = 0;
            UNROLLED (lane, LANES)
                rise = fmax(rise, excess[lane]);
            totals[k] = (ScaledSum){totals[k].shift + rise, totals[k].sum * exp(-rise)};
            sum = shifted_ratios(block, column(tile->cells, k), offsets, totals[k].shift, &excess);
        }
        totals[k].sum += sum;
    }
}
