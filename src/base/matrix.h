/* Symmetric and triangular matrices. All are n by n, stored whole and by rows. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "kernel/product.h"

/* Replaces `matrix` by its lower Cholesky factor, with zeros above. False unless it is positive
 * definite and finite. */
bool matrix_cholesky(double *matrix, size_t n);

/* Inverts a lower triangular matrix in place. */
void matrix_invert_lower(double *lower, size_t n);

void matrix_transpose(double *to, const double *from, size_t n);

/* The lower triangle of out = left' right. What is left above it is of no use. */
void matrix_multiply_lower(double *out, Operand left, Operand right, size_t n);

/* For a symmetric `matrix`: matrix = lower matrix lower', or with `transposed`, lower' matrix
 * lower. */
void matrix_sandwich(double *matrix, const double *lower, size_t n, bool transposed);

/* Replaces `matrix` by its eigenvectors, one a row, in ascending order of values[n]. */
void matrix_eigen(double *matrix, size_t n, double *values);

/* Solves information * step = gradient. Where `information` is not positive definite, its pivots
 * are made so (Gill, Murray and Wright), and the step still goes uphill. Spoils the matrix. */
void matrix_solve_uphill(double *information, size_t n, const double *gradient, double *step);

/* Least squares on a matrix of cross products, by Goodnight's sweep of its first `count` columns in
 * order. Each later row then begins with its coefficients on them, and has its residual sum of
 * squares on the diagonal. A column that the earlier ones determine gets coefficients of 0. Returns
 * the first such, or `count`. */
size_t matrix_sweep(double *matrix, size_t n, size_t count);

/* Copies the lower triangle over the upper. */
void matrix_mirror(double *matrix, size_t n);

double vector_dot(const double *a, const double *b, size_t n);

/* to += scale * from */
void vector_add(double *to, double scale, const double *from, size_t n);

void vector_scale(double *vector, double scale, size_t n);
