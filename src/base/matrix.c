#include "base/matrix.h"

#include <gsl/gsl_linalg.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "kernel/kernel.h"

enum {
    PANEL = 8, /* rows that are eliminated one by one, after one product for all earlier rows */
    SHORT = 8, /* a vector of fewer numbers is not worth a call */
};

static size_t panel_end(size_t first, size_t n) {
    return first + PANEL < n ? first + PANEL : n;
}

/* Finishes the rows of the upper factor from `first` on, which owe nothing more to earlier ones. */
static bool factor_panel(double *matrix, size_t n, size_t first) {
    bool definite = true;
    for (size_t i = first; i < panel_end(first, n); i++) {
        double *row = matrix + i * (n + 1);
        for (size_t p = first; p < i; p++)
            vector_add(row, -matrix[p * n + i], matrix + p * n + i, n - i);
        definite = definite && *row > 0 && isfinite(*row);
        *row = sqrt(*row);
        vector_scale(row + 1, 1 / *row, n - i - 1);
    }
    return definite;
}

/* The upper factor is found, since its rows are sums of earlier rows. */
bool matrix_cholesky(double *matrix, size_t n) {
    bool definite = true;
    matrix_mirror(matrix, n);
    for (size_t first = 0; first < n && definite; first += PANEL) {
        Operand above = {matrix + first, n, TRIANGLE_BOTH};
        if (first > 0)
            kernel->product(&(Product){panel_end(first, n) - first, first, n - first, -1, above,
                                       above, .transposed = true, .out = matrix + first * (n + 1),
                                       .stride = n});
        definite = factor_panel(matrix, n, first);
    }
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < i; j++) {
            matrix[i * n + j] = matrix[j * n + i];
            matrix[j * n + i] = 0;
        }
    return definite;
}

/* Forward substitution on the rows of the identity. */
void matrix_invert_lower(double *lower, size_t n) {
    double *panel = memory_resize(NULL, PANEL * n, sizeof(double));
    for (size_t first = 0; first < n; first += PANEL) {
        size_t rows = panel_end(first, n) - first;
        double *out = lower + first * n;
        memcpy(panel, out, rows * n * sizeof(double));
        memset(out, 0, rows * n * sizeof(double));
        kernel->product(&(Product){rows, first, first, -1, .left = {panel, n, TRIANGLE_BOTH},
                                   .right = {lower, n, TRIANGLE_LOWER}, .out = out, .stride = n});
        for (size_t i = 0; i < rows; i++) {
            for (size_t p = 0; p < i; p++)
                vector_add(out + i * n, -panel[i * n + first + p], out + p * n, first + p + 1);
            out[i * n + first + i] = 1;
            vector_scale(out + i * n, 1 / panel[i * n + first + i], first + i + 1);
        }
    }
    free(panel);
}

void matrix_transpose(double *to, const double *from, size_t n) {
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < n; j++)
            to[i * n + j] = from[j * n + i];
}

void matrix_multiply_lower(double *out, Operand left, Operand right, size_t n) {
    memset(out, 0, n * n * sizeof(double));
    kernel->product(&(Product){n, n, n, 1, left, right, .transposed = true, .out = out, .stride = n,
                               .lower_only = true});
}

void matrix_sandwich(double *matrix, const double *lower, size_t n, bool transposed) {
    double *half = memory_resize(NULL, 2 * n * n, sizeof(double));
    Operand side = {lower, n, TRIANGLE_LOWER};
    if (!transposed) {
        matrix_transpose(half + n * n, lower, n);
        side = (Operand){half + n * n, n, TRIANGLE_UPPER};
    }
    memset(half, 0, n * n * sizeof(double));
    kernel->product(&(Product){n, n, n, 1, .left = {matrix, n, TRIANGLE_BOTH}, .right = side,
                               .out = half, .stride = n, .lower_only = transposed});
    matrix_multiply_lower(matrix, side, (Operand){half, n, TRIANGLE_BOTH}, n);
    matrix_mirror(matrix, n);
    free(half);
}

/* It is scaled to a unit diagonal first, which the choice of pivots assumes. */
void matrix_solve_uphill(double *information, size_t n, const double *gradient, double *step) {
    double *scales = memory_resize(NULL, n, sizeof(double) + sizeof(size_t));
    gsl_permutation order = {n, (size_t *)(scales + n)};
    gsl_matrix_view matrix = gsl_matrix_view_array(information, n, n);
    gsl_vector_view solution = gsl_vector_view_array(step, n);
    for (size_t i = 0; i < n; i++) {
        double diagonal = fabs(information[i * n + i]);
        scales[i] = diagonal > 0 ? 1 / sqrt(diagonal) : 0;
        step[i] = gradient[i] * scales[i];
    }
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j <= i; j++)
            information[i * n + j] =
                scales[i] * scales[j] * (information[i * n + j] + information[j * n + i]) / 2;
    gsl_linalg_mcholesky_decomp(&matrix.matrix, &order, NULL);
    gsl_linalg_mcholesky_svx(&matrix.matrix, &order, &solution.vector);
    for (size_t i = 0; i < n; i++)
        step[i] *= scales[i];
    free(scales);
}

size_t matrix_sweep(double *matrix, size_t n, size_t count) {
    size_t dependent = count;
    double *squares = NEW(double, n);
    for (size_t j = 0; j < count; j++)
        squares[j] = matrix[j * n + j];
    for (size_t j = 0; j < count; j++) {
        double pivot = matrix[j * n + j];
        bool determined = !(pivot > 1e-11 * squares[j]);
        dependent = determined && dependent == count ? j : dependent;
        for (size_t i = j + 1; i < n; i++) {
            double coefficient = determined ? 0 : matrix[i * n + j] / pivot;
            vector_add(matrix + i * n, -coefficient, matrix + j * n, n);
            matrix[i * n + j] = coefficient;
        }
    }
    free(squares);
    return dependent;
}

void matrix_mirror(double *matrix, size_t n) {
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < i; j++)
            matrix[j * n + i] = matrix[i * n + j];
}

double vector_dot(const double *a, const double *b, size_t n) {
    if (n >= SHORT)
        return kernel->dot(a, b, n);
    double sum = 0;
    for (size_t i = 0; i < n; i++)
        sum += a[i] * b[i];
    return sum;
}

void vector_add(double *to, double scale, const double *from, size_t n) {
    if (n >= SHORT)
        kernel->add(to, scale, from, n);
    else
        for (size_t i = 0; i < n; i++)
            to[i] += scale * from[i];
}

void vector_scale(double *vector, double scale, size_t n) {
#pragma omp simd
    for (size_t i = 0; i < n; i++)
        vector[i] *= scale;
}
