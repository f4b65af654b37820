#include "base/matrix.h"

#include <gsl/gsl_cblas.h>
#include <gsl/gsl_eigen.h>
#include <gsl/gsl_linalg.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

bool matrix_cholesky(double *matrix, size_t n) {
    gsl_matrix_view view = gsl_matrix_view_array(matrix, n, n);
    bool definite = gsl_linalg_cholesky_decomp1(&view.matrix) == GSL_SUCCESS;
    for (size_t i = 0; i < n; i++) {
        definite = definite && isfinite(matrix[i * n + i]); /* GSL lets NaN through */
        memset(matrix + i * n + i + 1, 0, (n - i - 1) * sizeof(double));
    }
    return definite;
}

void matrix_invert_lower(double *lower, size_t n) {
    gsl_matrix_view view = gsl_matrix_view_array(lower, n, n);
    gsl_linalg_tri_invert(CblasLower, CblasNonUnit, &view.matrix);
}

void matrix_sandwich(double *matrix, const double *lower, size_t n, bool transposed) {
    int size = (int)n;
    cblas_dtrmm(CblasRowMajor, CblasLeft, CblasLower, transposed ? CblasTrans : CblasNoTrans,
                CblasNonUnit, size, size, 1, lower, size, matrix, size);
    cblas_dtrmm(CblasRowMajor, CblasRight, CblasLower, transposed ? CblasNoTrans : CblasTrans,
                CblasNonUnit, size, size, 1, lower, size, matrix, size);
}

void matrix_eigen(double *matrix, size_t n, double *values) {
    gsl_matrix_view view = gsl_matrix_view_array(matrix, n, n);
    gsl_vector_view spectrum = gsl_vector_view_array(values, n);
    gsl_matrix *vectors = memory_checked(gsl_matrix_alloc(n, n));
    gsl_eigen_symmv_workspace *work = memory_checked(gsl_eigen_symmv_alloc(n));
    gsl_eigen_symmv(&view.matrix, &spectrum.vector, vectors, work);
    gsl_eigen_symmv_sort(&spectrum.vector, vectors, GSL_EIGEN_SORT_VAL_ASC);
    gsl_matrix_transpose_memcpy(&view.matrix, vectors);
    gsl_eigen_symmv_free(work);
    gsl_matrix_free(vectors);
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

void matrix_mirror(double *matrix, size_t n) {
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < i; j++)
            matrix[j * n + i] = matrix[i * n + j];
}

double vector_dot(const double *a, const double *b, size_t n) {
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t i = 0; i < n; i++)
        sum += a[i] * b[i];
    return sum;
}

void vector_add(double *to, double scale, const double *from, size_t n) {
#pragma omp simd
    for (size_t i = 0; i < n; i++)
        to[i] += scale * from[i];
}
