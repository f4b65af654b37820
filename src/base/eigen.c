/* Householder's reduction to a tridiagonal matrix, then QR steps with Wilkinson's shift (Golub and
 * Van Loan, section 8.3). GSL does the same down columns and one number at a time. Here all the
 * work runs along rows, in the vector loops. */
#include <float.h>
#include <gsl/gsl_sort_double.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/matrix.h"
#include "base/memory.h"
#include "kernel/kernel.h"

enum { MAX_STEPS = 60 }; /* for one eigenvalue; two or three are usual */

/* Beside a largest element of 1, this is nothing, and its square is still a normal number. */
static const double NEGLIGIBLE = 1e-100;

typedef struct {
    size_t n;
    double *diagonal, *beside; /* [n]: beside[i] joins i and i + 1 */
    double *basis;             /* [n][n]: a row for each of the tridiagonal matrix's axes */
} Tridiagonal;

/* Turns x into the v for which I - v v' maps x onto its first axis, and returns where it lands. */
static double make_reflector(double *x, size_t count) {
    double length = sqrt(vector_dot(x, x, count));
    double image = -copysign(length, *x);
    *x -= image;
    vector_scale(x, length > NEGLIGIBLE ? 1 / sqrt(length * fabs(*x)) : 0, count);
    return image;
}

/* Leaves each reflector to the right of the diagonal, in the row that it cleared. */
static void reduce(double *matrix, const Tridiagonal *form, double *w) {
    size_t n = form->n;
    for (size_t i = 0, m = n - 1; i < n; i++, m--) {
        double *v = matrix + i * (n + 1) + 1;
        form->diagonal[i] = v[-1];
        form->beside[i] = m ? make_reflector(v, m) : 0;
        for (size_t r = 0; r < m; r++)
            w[r] = vector_dot(v + (r + 1) * n, v, m);
        vector_add(w, -vector_dot(w, v, m) / 2, v, m);
        for (size_t r = 0; r < m; r++) {
            vector_add(v + (r + 1) * n, -v[r], w, m);
            vector_add(v + (r + 1) * n, -w[r], v, m);
        }
    }
}

static void reflect_axes(const double *reflectors, const Tridiagonal *form) {
    size_t n = form->n;
    for (size_t r = 0; r < n; r++) {
        double *axis = form->basis + r * n;
        axis[r] = 1;
        for (size_t first = r; first > 0; first--) {
            const double *v = reflectors + (first - 1) * n + first;
            vector_add(axis + first, -vector_dot(axis + first, v, n - first), v, n - first);
        }
    }
}

/* Chases a bulge from axis `first` down to `last`. */
static void qr_step(const Tridiagonal *form, size_t first, size_t last) {
    double *d = form->diagonal;
    double *e = form->beside;
    double half = (d[last - 1] - d[last]) / 2;
    double square = e[last - 1] * e[last - 1];
    double x = d[first] - d[last] + square / (half + copysign(sqrt(half * half + square), half));
    double bulge = e[first];
    for (size_t i = first; i < last; i++) {
        double length = sqrt(x * x + bulge * bulge);
        double c = length > NEGLIGIBLE ? x / length : 1;
        double s = length > NEGLIGIBLE ? bulge / length : 0;
        double turned = s * (d[i + 1] - d[i]) + 2 * c * e[i];
        if (i > first)
            e[i - 1] = length;
        d[i] += s * turned;
        d[i + 1] -= s * turned;
        x = e[i] = c * turned - e[i];
        if (i + 1 < last) {
            bulge = s * e[i + 1];
            e[i + 1] *= c;
        }
        kernel->rotate(form->basis + i * form->n, form->basis + (i + 1) * form->n, c, s, form->n);
    }
}

static bool is_joined(const Tridiagonal *form, size_t i) {
    double size = fabs(form->diagonal[i]) + fabs(form->diagonal[i + 1]);
    return fabs(form->beside[i]) > DBL_EPSILON / 2 * size + sqrt(NEGLIGIBLE);
}

static void diagonalise(const Tridiagonal *form) {
    for (size_t last = form->n; last-- > 1;)
        for (int step = 0; step < MAX_STEPS && is_joined(form, last - 1); step++) {
            size_t first = last - 1;
            while (first > 0 && is_joined(form, first - 1))
                first--;
            qr_step(form, first, last);
        }
}

void matrix_eigen(double *matrix, size_t n, double *values) {
    double *numbers = NEW(double, n *(n + 2));
    size_t *order = NEW(size_t, n);
    Tridiagonal form = {n, numbers, numbers + n, numbers + 2 * n};
    double largest = DBL_MIN;
    matrix_mirror(matrix, n);
    for (size_t i = 0; i < n * n; i++)
        largest = fabs(matrix[i]) > largest ? fabs(matrix[i]) : largest;
    vector_scale(matrix, 1 / largest, n * n);
    reduce(matrix, &form, values);
    reflect_axes(matrix, &form);
    diagonalise(&form);
    gsl_sort_index(order, form.diagonal, 1, n);
    for (size_t e = 0; e < n; e++) {
        values[e] = form.diagonal[order[e]] * largest;
        memcpy(matrix + e * n, form.basis + order[e] * n, n * sizeof(double));
    }
    free(order);
    free(numbers);
}
