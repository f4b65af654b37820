/* A product of matrices, as the vector loops take it. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef enum { TRIANGLE_BOTH, TRIANGLE_LOWER, TRIANGLE_UPPER } Triangle;

/* A matrix stored by rows. Naming a triangle only saves work: the zeros beyond must be there. */
typedef struct {
    const double *at;
    size_t stride; /* between its rows */
    Triangle triangle;
} Operand;

/* out[rows][columns] += scale * left[rows][depth] * right[depth][columns] */
typedef struct {
    size_t rows, depth, columns;
    double scale;
    Operand left, right;
    bool transposed; /* left is stored as [depth][rows], and its triangle is of that */
    double *out;
    size_t stride;
    bool lower_only; /* what lands above the diagonal of `out` is then of no use */
} Product;
