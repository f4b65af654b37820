/* The factors of a rising product. */
#include <string.h>

#include "kernel/loops/loops.h"
#include "kernel/loops/vector.h"

INLINE void logs_of(const Factors *factors, size_t from, size_t count, double *logs) {
    Vector index = {0};
    memcpy(&index, factors->index + from, count * sizeof(double));
    Vector result = vector_log(factors->a + index * factors->step);
    memcpy(logs + from, &result, count * sizeof(double));
}

void LOOP(logs)(const Factors *factors, double *logs) {
    size_t whole = factors->count / LANES * LANES;
    for (size_t i = 0; i < whole; i += LANES)
        logs_of(factors, i, LANES, logs);
    logs_of(factors, whole, factors->count % LANES, logs);
}

void LOOP(reciprocals)(const Factors *factors, const double *weights, double sums[2]) {
    double plain = 0;
    double indexed = 0;
#pragma omp simd reduction(+ : plain, indexed)
    for (size_t i = 0; i < factors->count; i++) {
        double share = weights[i] / (factors->a + factors->index[i] * factors->step);
        plain += share;
        indexed += share * factors->index[i];
    }
    sums[0] = plain;
    sums[1] = indexed;
}
