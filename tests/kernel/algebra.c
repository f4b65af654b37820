/* Every variant of the products, and the factorisations built on them, against plain sums. */
#include <gsl/gsl_randist.h>
#include <math.h>
#include <stdlib.h>

#include "base/matrix.h"
#include "base/memory.h"
#include "base/random.h"
#include "kernel/kernel.h"
#include "support/suite.h"

/* They end tiles, panels and runs of depth in every way. */
static const size_t SIZES[] = {1, 2, 3, 5, 7, 8, 9, 13, 16, 23, 33, 42, 131};

static double *matrix_drawn(size_t rows, size_t columns, Triangle triangle, uint64_t stream) {
    Random *random = random_new();
    random_seed(random, rows, stream);
    double *matrix = NEW(double, rows *columns);
    for (size_t i = 0; i < rows; i++)
        for (size_t j = 0; j < columns; j++)
            if (triangle == TRIANGLE_BOTH || (triangle == TRIANGLE_LOWER ? j <= i : j >= i))
                matrix[i * columns + j] = gsl_ran_flat(random, -1, 1);
    random_free(random);
    return matrix;
}

static double plain_element(const Product *product, size_t i, size_t j) {
    const Operand *left = &product->left;
    double sum = 0;
    for (size_t p = 0; p < product->depth; p++)
        sum += left->at[product->transposed ? p * left->stride + i : i * left->stride + p] *
               product->right.at[p * product->right.stride + j];
    return product->scale * sum;
}

static void check_product(const Kernel *variant, Product product) {
    size_t stored = product.transposed ? product.depth : product.rows;
    product.left.stride = product.transposed ? product.rows : product.depth;
    product.right.stride = product.stride = product.columns;
    double *left = matrix_drawn(stored, product.left.stride, product.left.triangle, 1);
    double *right = matrix_drawn(product.depth, product.columns, product.right.triangle, 2);
    double *before = matrix_drawn(product.rows, product.columns, TRIANGLE_BOTH, 3);
    product.out = memory_copy(before, product.rows * product.columns, sizeof(double));
    product.left.at = left;
    product.right.at = right;
    variant->product(&product);
    double worst = 0;
    for (size_t i = 0, at = 0; i < product.rows; i++)
        for (size_t j = 0; j < product.columns; j++, at++)
            if (j <= i || !product.lower_only)
                worst += fabs(product.out[at] - before[at] - plain_element(&product, i, j));
    ASSERT_NEAR(worst, 0, 1e-9);
    free(left), free(right), free(before), free(product.out);
}

TEST_EACH(products, LENGTH(SIZES)) {
    const Kernel *variants[MAX_KERNELS];
    for (size_t v = kernel_variants(variants); v-- > 0;)
        for (size_t form = 0; form < 36; form++)
            check_product(variants[v],
                          (Product){SIZES[_i], SIZES[(_i + form) % LENGTH(SIZES)],
                                    SIZES[(_i + 2 * form) % LENGTH(SIZES)], -0.5,
                                    .left.triangle = (Triangle)(form % 3),
                                    .right.triangle = (Triangle)(form / 3 % 3),
                                    .transposed = form / 9 % 2, .lower_only = form / 18});
}

TEST_EACH(vectors, LENGTH(SIZES)) {
    size_t n = SIZES[_i];
    double *a = matrix_drawn(2, n, TRIANGLE_BOTH, 1);
    const Kernel *variants[MAX_KERNELS];
    for (size_t v = kernel_variants(variants); v-- > 0;) {
        double *sum = memory_copy(a, n, sizeof(double));
        double dot = variants[v]->dot(a, a + n, n);
        variants[v]->add(sum, 3, a + n, n);
        for (size_t i = 0; i < n; i++) {
            dot -= a[i] * a[n + i];
            ASSERT_NEAR(sum[i], a[i] + 3 * a[n + i], 1e-15);
        }
        ASSERT_NEAR(dot, 0, 1e-13);
        double *pair = memory_copy(a, 2 * n, sizeof(double));
        variants[v]->rotate(pair, pair + n, 0.6, 0.8, n);
        for (size_t i = 0; i < n; i++) {
            ASSERT_NEAR(pair[i], 0.6 * a[i] + 0.8 * a[n + i], 1e-15);
            ASSERT_NEAR(pair[n + i], 0.6 * a[n + i] - 0.8 * a[i], 1e-15);
        }
        free(pair);
        free(sum);
    }
    free(a);
}

/* a b, or a b' */
static double *plain_product(const double *a, const double *b, size_t n, bool transposed) {
    double *out = NEW(double, n *n);
    for (size_t i = 0; i < n * n; i++)
        for (size_t p = 0; p < n; p++)
            out[i] += a[i / n * n + p] * b[transposed ? i % n * n + p : p * n + i % n];
    return out;
}

static double distance(const double *a, const double *b, size_t n) {
    double sum = 0;
    for (size_t i = 0; i < n * n; i++)
        sum += fabs(a[i] - (b ? b[i] : i % (n + 1) == 0));
    return sum;
}

/* With S = L L' and W the inverse of L, W S W' is the identity, and so is S (W' I W). */
TEST_EACH(factors, LENGTH(SIZES)) {
    size_t n = SIZES[_i];
    double *lower = matrix_drawn(n, n, TRIANGLE_LOWER, 1);
    for (size_t i = 0; i < n; i++)
        lower[i * (n + 1)] += 2 + sqrt((double)n);
    double *square = plain_product(lower, lower, n, true);
    double *factor = memory_copy(square, n * n, sizeof(double));
    double *white = memory_copy(square, n * n, sizeof(double));
    ck_assert(matrix_cholesky(factor, n));
    ASSERT_NEAR(distance(factor, lower, n), 0, 1e-10);
    matrix_invert_lower(factor, n);
    matrix_sandwich(white, factor, n, false);
    ASSERT_NEAR(distance(white, NULL, n), 0, 1e-10);
    matrix_sandwich(white, factor, n, true);
    double *identity = plain_product(square, white, n, false);
    ASSERT_NEAR(distance(identity, NULL, n), 0, 1e-10);
    square[n * n - 1] = _i % 2 ? NAN : square[n * n - 1] - 1.01 * pow(lower[n * n - 1], 2);
    ck_assert(!matrix_cholesky(square, n));
    free(lower), free(square), free(factor), free(white), free(identity);
}

enum { DENSE, RANK_TWO, GRADED, DIAGONAL, CLOSE_PAIRS, ZERO, N_KINDS };

static double element_of_kind(int kind, const double *drawn, size_t n, size_t i, size_t j) {
    double dense = drawn[i * n + j] + drawn[j * n + i];
    if (kind == RANK_TWO)
        return 1e200 * (1 + drawn[i] * drawn[j]);
    if (kind == GRADED)
        return dense * pow(0.01, (double)(i + j));
    if (kind == CLOSE_PAIRS) /* Wilkinson's matrix */
        return i == j ? fabs((double)i - (double)(n - 1) / 2) : i == j + 1 || j == i + 1;
    return kind == DENSE ? dense : kind == DIAGONAL && i == j ? (double)(i % 3) : 0;
}

/* Orthonormal rows that the matrix only stretches can be nothing else. */
TEST_EACH(eigenvectors, N_KINDS *LENGTH(SIZES)) {
    size_t n = SIZES[_i / N_KINDS];
    double *drawn = matrix_drawn(n, n, TRIANGLE_BOTH, 1);
    double *matrix = NEW(double, n *(n + 1));
    double *values = matrix + n * n;
    for (size_t i = 0; i < n * n; i++)
        matrix[i] = element_of_kind(_i % N_KINDS, drawn, n, i / n, i % n);
    double *vectors = memory_copy(matrix, n * n, sizeof(double));
    matrix_eigen(vectors, n, values);
    double *identity = plain_product(vectors, vectors, n, true);
    double *images = plain_product(vectors, matrix, n, false);
    double tolerance = 2e-15 * (double)(n * n);
    ASSERT_NEAR(distance(identity, NULL, n), 0, tolerance);
    for (size_t e = 0; e < n; e++) {
        ck_assert(e == 0 || values[e - 1] <= values[e]);
        vector_scale(vectors + e * n, values[e], n);
    }
    ASSERT_NEAR(distance(images, vectors, n), 0, tolerance * fmax(-values[0], values[n - 1]));
    free(drawn), free(matrix), free(vectors), free(identity), free(images);
}
