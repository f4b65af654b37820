/* Functions of one column, for the families that are evaluated row by row. */
#include "kernel/loops/loops.h"
#include "kernel/loops/vector.h"

INLINE Vector clamped_exp(Vector x) {
    return vector_exp(-vector_max(-vector_max(x, splat(-690)), splat(-690)));
}

void LOOP(exps)(size_t rows, const double *x, double *out) {
    for (size_t v = 0; v < rows / LANES; v++)
        column(out, 0)[v] = clamped_exp(column(x, 0)[v]);
}

void LOOP(logistics)(size_t rows, const double *x, double *p, double *q) {
    for (size_t v = 0; v < rows / LANES; v++) {
        Vector odds = clamped_exp(column(x, 0)[v]);
        column(q, 0)[v] = 1 / (1 + odds);
        column(p, 0)[v] = odds * column(q, 0)[v];
    }
}

void LOOP(floor_logs)(size_t rows, double *logs) {
    for (size_t v = 0; v < rows / LANES; v++)
        column(logs, 0)[v] = vector_max(column(logs, 0)[v], splat(LOG_ZERO));
}

INLINE Vector weighed(const double *weights, const double *values, size_t v) {
    Vector weight = column(weights, 0)[v];
    return (Vector)((Bits)(weight * column(values, 0)[v]) & (Bits)(weight != 0));
}

void LOOP(weigh)(size_t rows, const double *weights, double *values) {
    for (size_t v = 0; v < rows / LANES; v++)
        column(values, 0)[v] = weighed(weights, values, v);
}

double LOOP(weighed_sum)(size_t rows, const double *weights, const double *values) {
    Vector sums[STRIP] = {0};
    for (size_t at = 0; at < rows / LANES; at += STRIP)
        UNROLLED (v, STRIP)
            sums[v] += weighed(weights, values, at + v);
    return vector_sum(sums[0] + sums[1] + (sums[2] + sums[3]));
}

void LOOP(multiply)(size_t rows, const double *a, const double *b, double *out) {
    for (size_t v = 0; v < rows / LANES; v++)
        column(out, 0)[v] = column(a, 0)[v] * column(b, 0)[v];
}
