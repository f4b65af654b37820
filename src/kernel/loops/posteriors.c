/* Log-sum-exp: across components for the E-step, and along rows for the gradient function. */
#include "kernel/loops/loops.h"
#include "kernel/loops/vector.h"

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

double LOOP(posteriors)(const Block *block, const Tile *tile, const double *log_weights,
                        double *rows, double *loglik) {
    size_t vectors = block->rows / LANES;
    Vector *top = column(loglik, 0);
    Vector scale[BLOCK_VECTORS];
    for (size_t at = 0; at < vectors; at += STRIP) {
        find_top(tile, log_weights, at, top);
        UNROLLED (v, STRIP)
            scale[at + v] = splat(0);
    }
    for (size_t k = 0; k < tile->k; k++) {
        Vector *cells = column(tile->cells, k);
        double log_weight = log_weights[k];
        for (size_t v = 0; v < vectors; v++) {
            cells[v] = vector_exp(cells[v] + log_weight - top[v]);
            scale[v] += cells[v];
        }
    }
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

void LOOP(ratios)(const Block *block, const Tile *tile, const double *loglik, ScaledSum *totals) {
    size_t vectors = block->rows / LANES;
    const Vector *freq = column(block->freq, 0);
    for (size_t k = 0; k < tile->k; k++) {
        Vector *cells = column(tile->cells, k);
        Vector top = splat(totals[k].shift);
        for (size_t v = 0; v < vectors; v++) {
            cells[v] += column(block->base, 0)[v] - column(loglik, 0)[v];
            top = vector_max(top, cells[v]);
        }
        double shift = top[0];
        UNROLLED (lane, LANES)
            shift = top[lane] > shift ? top[lane] : shift;
        Vector sum = {0};
        for (size_t v = 0; v < vectors; v++)
            sum += freq[v] * vector_exp(cells[v] - shift);
        if (totals[k].sum > 0 && shift > totals[k].shift)
            totals[k].sum *= exp(totals[k].shift - shift);
        totals[k] = (ScaledSum){shift, totals[k].sum + vector_sum(sum)};
    }
}
