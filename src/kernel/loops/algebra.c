/* Products of vectors and matrices of any size and alignment, for the work between passes. */
#include "kernel/loops/loops.h"
#include "kernel/loops/vector.h"

enum { DEPTH_STEP = 128 }; /* rows of a strip of the right factor that stay in the nearest cache */

INLINE size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

INLINE size_t most(size_t a, size_t b) {
    return a > b ? a : b;
}

double LOOP(dot)(const double *a, const double *b, size_t count) {
    Vector sum[STRIP] = {0};
    size_t i = 0;
    for (; i + STRIP * LANES <= count; i += STRIP * LANES)
        UNROLLED (v, STRIP)
            sum[v] += load_first(a + i + v * LANES, LANES) * load_first(b + i + v * LANES, LANES);
    for (; i < count; i += LANES)
        sum[0] += load_first(a + i, count - i) * load_first(b + i, count - i);
    return vector_sum(sum[0] + sum[1] + (sum[2] + sum[3]));
}

void LOOP(add)(double *to, double scale, const double *from, size_t count) {
#pragma omp simd
    for (size_t i = 0; i < count; i++)
        to[i] += scale * from[i];
}

void LOOP(rotate)(double *a, double *b, double c, double s, size_t count) {
#pragma omp simd
    for (size_t i = 0; i < count; i++) {
        double first = a[i];
        a[i] = c * first + s * b[i];
        b[i] = c * b[i] - s * first;
    }
}

/* n rows from i, by `width` vectors of columns from j, over the depths from `from` to `end`. */
INLINE void product_tile(size_t n, size_t width, const Product *product, size_t i, size_t j,
                         size_t from, size_t end) {
    size_t across = product->transposed ? 1 : product->left.stride;
    size_t along = product->transposed ? product->left.stride : 1;
    size_t last = product->columns - j - (width - 1) * LANES;
    const double *left = product->left.at + i * across;
    Vector sum[GROUP][GROUP] = {0};
    for (size_t p = from; p < end; p++)
        UNROLLED (v, width) {
            Vector right = load_first(product->right.at + p * product->right.stride + j + v * LANES,
                                      v + 1 < width ? LANES : last);
            UNROLLED (r, n)
                sum[r][v] += left[r * across + p * along] * right;
        }
    UNROLLED (r, n)
        UNROLLED (v, width) {
            double *out = product->out + (i + r) * product->stride + j + v * LANES;
            size_t count = v + 1 < width ? LANES : last;
            store_first(out, load_first(out, count) + product->scale * sum[r][v], count);
        }
}

INLINE void product_strip(size_t width, const Product *product, size_t j, size_t from, size_t end) {
    Triangle left = product->left.triangle;
    bool ends_at_row = left == (product->transposed ? TRIANGLE_UPPER : TRIANGLE_LOWER);
    bool begins_at_row = left != TRIANGLE_BOTH && !ends_at_row;
    from = product->right.triangle == TRIANGLE_LOWER ? most(from, j) : from;
    end = product->right.triangle == TRIANGLE_UPPER ? least(end, j + width * LANES) : end;
    for (size_t i = product->lower_only ? j : 0; i < product->rows; i += GROUP) {
        size_t first = begins_at_row ? most(from, i) : from;
        size_t stop = ends_at_row ? least(end, i + GROUP) : end;
        if (first < stop)
            WITH_GROUP(product->rows - i, product_tile, width, product, i, j, first, stop);
    }
}

void LOOP(product)(const Product *product) {
    for (size_t from = 0; from < product->depth; from += DEPTH_STEP) {
        size_t end = least(from + DEPTH_STEP, product->depth);
        for (size_t j = 0; j < product->columns; j += (size_t)GROUP * LANES)
            WITH_GROUP((product->columns - j + LANES - 1) / LANES, product_strip, product, j, from,
                       end);
    }
}
