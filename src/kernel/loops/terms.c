/* The terms of a rising product. */
#include <string.h>

#include "kernel/loops/loops.h"
#include "kernel/loops/vector.h"

INLINE void logs_of(const Terms *terms, size_t from, size_t count, double *logs) {
    Vector index = {0};
    memcpy(&index, terms->index + from, count * sizeof(double));
    Vector result = vector_log(terms->a + index * terms->step);
    memcpy(logs + from, &result, count * sizeof(double));
}

void LOOP(logs)(const Terms *terms, double *logs) {
    size_t whole = terms->count / LANES * LANES;
    for (size_t i = 0; i < whole; i += LANES)
        logs_of(terms, i, LANES, logs);
    logs_of(terms, whole, terms->count % LANES, logs);
}

void LOOP(reciprocals)(const Terms *terms, const double *weights, double sums[2]) {
    double plain = 0;
    double indexed = 0;
#pragma omp simd reduction(+ : plain, indexed)
    for (size_t i = 0; i < terms->count; i++) {
        double share = weights[i] / (terms->a + terms->index[i] * terms->step);
        plain += share;
        indexed += share * terms->index[i];
    }
    sums[0] = plain;
    sums[1] = indexed;
}
