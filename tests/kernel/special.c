/* The special loops of every variant, against their definitions in long double. */
#include <math.h>

#include "kernel/kernel.h"
#include "support/suite.h"

static _Alignas(64) double first[BLOCK_ROWS], second[BLOCK_ROWS], third[BLOCK_ROWS];

static void check_risings(const Kernel *variant, double a, double step) {
    Risings got;
    for (size_t i = 0; i < BLOCK_ROWS; i++) {
        first[i] = a;
        second[i] = (double)(i < 20 ? i : i * i / 4);
    }
    variant->risings(BLOCK_ROWS, first, step, second, false, &got);
    variant->risings(BLOCK_ROWS, first, step, second, true, &got);
    for (size_t i = 0; i < BLOCK_ROWS; i++) {
        long double sum = 0, by_a = 0, by_step = 0;
        for (int j = 0; j < second[i]; j++) {
            long double factor = a + (long double)j * step;
            sum += logl(factor);
            by_a += 1 / factor;
            by_step += j / factor;
        }
        ASSERT_NEAR(got.log[i], (double)sum, 1e-14 * (fabs((double)sum) + second[i] + 10));
        ASSERT_NEAR(got.by_a[i], (double)by_a, 1e-13 * (double)by_a);
        ASSERT_NEAR(got.by_step[i], (double)by_step, 1e-13 * (double)by_step);
    }
}

TEST_EACH(rising_products, 15) {
    const Kernel *variants[MAX_KERNELS];
    for (size_t v = kernel_variants(variants); v-- > 0;)
        check_risings(variants[v], (double[]){1, 0.3, 1e-200}[_i % 3],
                      (double[]){0, 1e-11, 0.02, 3, 1e12}[_i / 3]);
}

TEST(remainders_of_log_and_exp) {
    const Kernel *variants[MAX_KERNELS];
    static const _Alignas(64) double zeros[BLOCK_ROWS];
    for (size_t i = 0; i < BLOCK_ROWS; i++)
        first[i] = i ? pow(1.25, (double)i - 105) : 0;
    for (size_t v = 2 * kernel_variants(variants); v-- > 0;) {
        Deviances got;
        double sign = v % 2 ? 1 : -1;
        variants[v / 2]->log1ps(BLOCK_ROWS, first, second, third);
        variants[v / 2]->deviances(BLOCK_ROWS, sign, first, zeros, &got);
        for (size_t i = 0; i < BLOCK_ROWS; i++) {
            long double y = first[i], u = sign * y;
            bool tiny = y < 1e-5;
            double remainder = (double)(tiny ? 0.5 - y / 3 + y * y / 4 : (y - log1pl(y)) / (y * y));
            double deviance = (double)(tiny ? u * u * (0.5 + u / 6 + u * u / 24) : expm1l(u) - u);
            ASSERT_NEAR(second[i], i ? (double)(log1pl(y) / y) : 1, 1e-15);
            ASSERT_NEAR(third[i], remainder, 1e-13 * remainder);
            ASSERT_NEAR(got.deviance[i], deviance, 2e-11 * deviance);
        }
    }
}
