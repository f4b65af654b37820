/* Student's t in p dimensions, as a function of the squared distance D and of h = 1 / df:
 * f = -(1 + h p) log(1 + h D) / 2h.  With e = D / (1 + h D) and w = h e, its derivatives by h are
 * e^2 (1/2 + w T) / 2 - p e / 2  and  p e^2 / 2 - e^3 T,  where T = 1/3 + w/4 + w^2/5 + ...
 * These forms hold their precision down to h = 0. */
#include "kernel/loops/loops.h"
#include "kernel/loops/vector.h"

/* Stands for 0. It changes no digit, and keeps e^3 finite. */
static const double LEAST_HEAVINESS = 1e-60;

/* log(1 + y). Near 1, what the sum lost to rounding is put back. */
INLINE Vector vector_log1p(Vector y) {
    Vector sum = 1 + y;
    return vector_log(sum) + (Vector)((Bits)(y - (sum - 1)) & (Bits)(sum < 2));
}

/* T, from its series where the logarithm would cancel. */
INLINE Vector log_remainder(Vector w, Vector logarithm) {
    Vector series = splat(1.0 / 11);
    UNROLLED (i, 8)
        series = series * w + 1 / (double)(10 - i);
    Bits small = (Bits)(w < 0.03);
    Vector large = vector_max(w, splat(0.03));
    Vector direct = (logarithm - large - large * large / 2) / (large * large * large);
    return (Vector)((small & (Bits)series) | (~small & (Bits)direct));
}

void LOOP(student_densities)(const Student *student, double *cells) {
    double h = fmax(student->heaviness, LEAST_HEAVINESS);
    double half_df = 0.5 / h;
    for (size_t v = 0; v < student->rows / LANES; v++) {
        Vector distance = 2 * (student->normal_peak - column(cells, 0)[v]);
        Vector power = half_df + column(student->dimensions, 0)[v] / 2;
        column(cells, 0)[v] = student->normal_peak + column(student->offsets, 0)[v] -
                              power * vector_log1p(h * distance);
    }
}

void LOOP(student_weights)(const Student *student, const double *weights, double *cells,
                           double *sums) {
    double h = fmax(student->heaviness, LEAST_HEAVINESS);
    Vector totals[N_STUDENT_SUMS] = {0};
    _Alignas(Vector) double logarithms[BLOCK_ROWS];
    /* Apart, as two short chains of dependent steps overlap better than one long one. */
    for (size_t v = 0; v < student->rows / LANES; v++)
        column(logarithms, 0)[v] =
            vector_log1p(2 * h * (student->normal_peak - column(cells, 0)[v]));
    for (size_t v = 0; v < student->rows / LANES; v++) {
        Vector weight = column(weights, 0)[v];
        Vector p = column(student->dimensions, 0)[v];
        Vector distance = 2 * (student->normal_peak - column(cells, 0)[v]);
        Vector shrinkage = 1 / (1 + h * distance);
        Vector e = distance * shrinkage;
        Vector t = log_remainder(h * e, column(logarithms, 0)[v]);
        totals[STUDENT_MASS] += column(cells, 0)[v] = weight * (1 + h * p) * shrinkage;
        Vector slope = e * (e * (0.5 + h * e * t) - p) / 2;
        if (student->slopes)
            column(student->slopes, 0)[v] = slope;
        totals[STUDENT_SLOPE] += weight * slope;
        totals[STUDENT_CURVE] += weight * e * e * (p / 2 - e * t);
    }
    add_sums(N_STUDENT_SUMS, totals, sums);
}
