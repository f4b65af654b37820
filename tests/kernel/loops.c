/* Every variant of every loop against the plainest code that does the same. */
#include <gsl/gsl_randist.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/random.h"
#include "kernel/kernel.h"
#include "support/suite.h"

enum { MOST_K = 9, MOST_D = 13, TABLE = 1 + MOST_D + MOST_D * MOST_D, N_SHAPES = 40 };

/* Sizes that end a register tile in every way. */
typedef struct {
    _Alignas(64) double features[MOST_D * BLOCK_ROWS], cells[MOST_K * BLOCK_ROWS];
    double freq[BLOCK_ROWS], base[BLOCK_ROWS], loglik[BLOCK_ROWS], scratch[MOST_D * BLOCK_ROWS];
    double before[MOST_K * BLOCK_ROWS];
    double constants[MOST_K * TABLE], stats[MOST_K * TABLE], log_weights[MOST_K];
    uint32_t codes[MOST_D * BLOCK_ROWS];
    Block block;
    Tile tile;
    size_t d;
} Bench;

static Bench bench;

static void fill(double *values, size_t count, Random *random, double low, double high) {
    for (size_t i = 0; i < count; i++)
        values[i] = gsl_ran_flat(random, low, high);
}

static void set_up(int shape, double lowest_cell, double highest_cell) {
    Random *random = random_new();
    random_seed(random, (uint64_t)shape, 0);
    bench.d = 1 + (size_t)shape % MOST_D;
    fill(bench.features, LENGTH(bench.features), random, -3, 3);
    fill(bench.cells, LENGTH(bench.cells), random, lowest_cell, highest_cell);
    fill(bench.freq, BLOCK_ROWS, random, 0, 5);
    fill(bench.base, BLOCK_ROWS, random, -9, 9);
    fill(bench.loglik, BLOCK_ROWS, random, -9, 0);
    fill(bench.constants, LENGTH(bench.constants), random, -1, 1);
    fill(bench.log_weights, MOST_K, random, -5, 0);
    for (size_t i = 0; i < LENGTH(bench.codes); i++)
        bench.codes[i] = (uint32_t)gsl_rng_uniform_int(random, TABLE);
    for (size_t i = 0; i < LENGTH(bench.stats); i++)
        bench.stats[i] = 1;
    memcpy(bench.before, bench.cells, sizeof bench.cells);
    size_t rows = BLOCK_STEP * (1 + (size_t)shape % (BLOCK_ROWS / BLOCK_STEP));
    bench.block = (Block){0,       rows,        bench.freq,    bench.base, bench.d, bench.features,
                          bench.d, bench.codes, bench.features};
    bench.tile =
        (Tile){1 + (size_t)shape % MOST_K, bench.cells, TABLE, bench.constants, bench.scratch};
    random_free(random);
}

#define FOR_EACH_KERNEL(variant)                                                                   \
    const Kernel *variants[MAX_KERNELS + 1] = {0};                                                 \
    kernel_variants(variants);                                                                     \
    for (const Kernel **at = variants, *(variant) = *at; (variant); (variant) = *++at)

static double feature(size_t j, size_t row) {
    return bench.features[j * BLOCK_ROWS + row];
}

static double centred(const double *constants, size_t j, size_t row) {
    return feature(j, row) - constants[NORMAL_MEAN + j];
}

static double plain_linear(const double *constants, size_t row) {
    double sum = 0;
    for (size_t j = 0; j < bench.d; j++)
        sum += constants[j] * feature(j, row);
    return sum;
}

static double plain_lookup(const double *constants, size_t row) {
    double sum = 0;
    for (size_t j = 0; j < bench.d; j++)
        sum += constants[bench.codes[j * BLOCK_ROWS + row]];
    return sum;
}

static double plain_diagonal(const double *constants, size_t row) {
    double density = constants[NORMAL_OFFSET];
    for (size_t j = 0; j < bench.d; j++)
        density -= constants[NORMAL_MEAN + bench.d + j] * pow(centred(constants, j, row), 2);
    return density;
}

static double plain_full(const double *constants, size_t row) {
    double density = constants[NORMAL_OFFSET];
    for (size_t i = 0; i < bench.d; i++) {
        double white = 0;
        for (size_t j = 0; j <= i; j++)
            white +=
                constants[NORMAL_MEAN + bench.d + i * bench.d + j] * centred(constants, j, row);
        density -= white * white;
    }
    return density;
}

static void check_density(DensityLoop *loop, double (*plain)(const double *, size_t), int shape) {
    set_up(shape, 0, 1);
    loop(&bench.block, &bench.tile);
    for (size_t k = 0; k < bench.tile.k; k++)
        for (size_t row = 0; row < bench.block.rows; row++)
            ASSERT_NEAR(bench.cells[k * BLOCK_ROWS + row], plain(bench.constants + k * TABLE, row),
                        1e-12);
}

TEST_EACH(densities, N_SHAPES) {
    FOR_EACH_KERNEL(variant) {
        check_density(variant->linear, plain_linear, _i);
        check_density(variant->lookup, plain_lookup, _i);
        check_density(variant->diagonal_normal, plain_diagonal, _i);
        check_density(variant->full_normal, plain_full, _i);
    }
}

static void plain_sums(const double *constants, size_t row, double weight, double *stats) {
    (void)constants;
    for (size_t j = 0; j < bench.d; j++)
        stats[j] += weight * feature(j, row);
}

static void plain_histogram(const double *constants, size_t row, double weight, double *stats) {
    (void)constants;
    for (size_t j = 0; j < bench.d; j++)
        stats[bench.codes[j * BLOCK_ROWS + row]] += weight;
}

static void plain_variances(const double *constants, size_t row, double weight, double *stats) {
    for (size_t j = 0; j < bench.d; j++) {
        stats[j] += weight * centred(constants, j, row);
        stats[bench.d + j] += weight * pow(centred(constants, j, row), 2);
    }
}

static void plain_scatter(const double *constants, size_t row, double weight, double *stats) {
    for (size_t i = 0; i < bench.d; i++) {
        stats[i] += weight * centred(constants, i, row);
        for (size_t j = 0; j <= i; j++)
            stats[bench.d + i * bench.d + j] +=
                weight * centred(constants, i, row) * centred(constants, j, row);
    }
}

static void check_stats(StatsLoop *loop, void (*plain)(const double *, size_t, double, double *),
                        int shape) {
    set_up(shape, 0, 2);
    loop(&bench.block, &bench.tile, bench.stats, TABLE);
    for (size_t k = 0; k < MOST_K; k++) {
        double want[TABLE] = {0};
        for (size_t row = 0; k < bench.tile.k && row < bench.block.rows; row++)
            plain(bench.constants + k * TABLE, row, bench.before[k * BLOCK_ROWS + row], want);
        for (size_t i = 0; i < TABLE; i++)
            ASSERT_NEAR(bench.stats[k * TABLE + i], 1 + want[i], 1e-11);
    }
}

TEST_EACH(statistics, N_SHAPES) {
    FOR_EACH_KERNEL(variant) {
        check_stats(variant->sums, plain_sums, _i);
        check_stats(variant->histogram, plain_histogram, _i);
        check_stats(variant->diagonal_moments, plain_variances, _i);
        check_stats(variant->full_moments, plain_scatter, _i);
    }
}

/* Zeroes most features, some rows' all, and lists the rest. */
static SparseBlock thin_out(void) {
    static size_t starts[BLOCK_ROWS + 1];
    static Nonzero nonzeros[MOST_D * BLOCK_ROWS];
    for (size_t row = 0; row < bench.block.rows; row++) {
        starts[row + 1] = starts[row];
        for (size_t j = 0; j < bench.d; j++)
            if (feature(j, row) > 1)
                nonzeros[starts[row + 1]++] = (Nonzero){j, feature(j, row)};
            else
                bench.features[j * BLOCK_ROWS + row] = 0;
    }
    return (SparseBlock){bench.block.rows, starts, nonzeros};
}

static const Kernel *sparse_variant;

static void thinned_linear(const Block *block, const Tile *tile) {
    (void)block;
    SparseBlock rows = thin_out();
    sparse_variant->sparse_linear(&rows, tile);
}

static void thinned_sums(const Block *block, const Tile *tile, double *stats, size_t n_stats) {
    (void)block;
    SparseBlock rows = thin_out();
    sparse_variant->sparse_sums(&rows, tile, stats, n_stats);
}

TEST_EACH(sparse_rows, N_SHAPES) {
    FOR_EACH_KERNEL(variant) {
        sparse_variant = variant;
        check_density(thinned_linear, plain_linear, _i);
        check_stats(thinned_sums, plain_sums, _i);
    }
}

static long double joint(size_t k, size_t row) {
    return expl((long double)bench.before[k * BLOCK_ROWS + row] + bench.log_weights[k]);
}

TEST_EACH(posteriors, N_SHAPES) {
    double depth = _i % 2 ? 8 : 1500; /* the deep ones underflow a double */
    FOR_EACH_KERNEL(variant) {
        set_up(_i, -depth, 0);
        double rows[MOST_K] = {0};
        double total =
            variant->posteriors(&bench.block, &bench.tile, bench.log_weights, rows, bench.loglik);
        for (size_t row = 0; row < bench.block.rows; row++) {
            long double density = 0;
            for (size_t k = 0; k < bench.tile.k; k++)
                density += joint(k, row);
            ASSERT_NEAR(bench.loglik[row], (double)logl(density) + bench.base[row], 1e-15 * depth);
            total -= bench.freq[row] * bench.loglik[row];
            for (size_t k = 0; k < bench.tile.k; k++) {
                double want = (double)(bench.freq[row] * joint(k, row) / density);
                ASSERT_NEAR(bench.cells[k * BLOCK_ROWS + row], want, 1e-15 * depth * want + 1e-300);
                rows[k] -= want;
            }
        }
        ASSERT_NEAR(total, 0, 1e-12 * depth);
        for (size_t k = 0; k < bench.tile.k; k++)
            ASSERT_NEAR(rows[k], 0, 1e-11);
    }
}

TEST_EACH(ratios, N_SHAPES) {
    FOR_EACH_KERNEL(variant) {
        set_up(_i, -50, _i % 2 ? 0 : 2000);
        ScaledSum totals[MOST_K];
        for (size_t k = 0; k < MOST_K; k++)
            totals[k] = (ScaledSum){3, 2};
        variant->ratios(&bench.block, &bench.tile, bench.loglik, totals);
        for (size_t k = 0; k < bench.tile.k; k++) {
            long double sum = 2 * expl(3);
            for (size_t row = 0; row < bench.block.rows; row++)
                sum += bench.freq[row] * expl(bench.before[k * BLOCK_ROWS + row] + bench.base[row] -
                                              bench.loglik[row]);
            ASSERT_NEAR(totals[k].shift + log(totals[k].sum), (double)logl(sum), 1e-11);
        }
    }
}

TEST_EACH(leaps, N_SHAPES) {
    const double ends[] = {33, 34, 40, 41, 77, 100, 450, 451, 900, 2000, 2001, 7000};
    Factors runs = {_i % 2 ? 1 : 1e-3, _i % 5 ? pow(0.1, _i % 7) : 0, 1 + (size_t)_i % 12, ends};
    FOR_EACH_KERNEL(variant) {
        set_up(_i, 0, 1);
        double sums[2] = {0, 0};
        variant->leap_logs(&runs, LEAP_FROM, 5, bench.stats);
        variant->leap_reciprocals(&runs, LEAP_FROM, bench.freq, sums);
        long double want[2] = {0, 0};
        for (size_t run = 0; run < runs.count; run++) {
            long double logs = 5;
            for (int i = LEAP_FROM; i < ends[run]; i++) {
                long double factor = runs.a + (long double)i * runs.step;
                logs += logl(factor);
                want[0] += bench.freq[run] / factor;
                want[1] += bench.freq[run] * i / factor;
            }
            ASSERT_NEAR(bench.stats[run], (double)logs, 4e-15 * ends[run]);
        }
        ASSERT_NEAR(bench.stats[runs.count], 1, 0);
        ASSERT_NEAR(sums[0] / (double)want[0], 1, 1e-14);
        ASSERT_NEAR(sums[1] / (double)want[1], 1, 1e-14);
    }
}

TEST_EACH(factors, N_SHAPES) {
    FOR_EACH_KERNEL(variant) {
        set_up(_i, 0, 1000);
        Factors factors = {pow(10, -7.0 * _i), 0.01 * (_i % 3), (size_t)_i, bench.cells};
        double sums[2];
        variant->logs(&factors, bench.stats);
        variant->reciprocals(&factors, bench.freq, sums);
        double plain = 0;
        double indexed = 0;
        for (size_t i = 0; i < factors.count; i++) {
            double term = factors.a + factors.index[i] * factors.step;
            ASSERT_NEAR(bench.stats[i], log(term), 4e-16 * (1 + fabs(log(term))));
            plain += bench.freq[i] / term;
            indexed += bench.freq[i] * factors.index[i] / term;
        }
        ASSERT_NEAR(bench.stats[factors.count], 1, 0);
        ASSERT_NEAR(sums[0], plain, 1e-14 * plain);
        ASSERT_NEAR(sums[1], indexed, 1e-14 * indexed);
    }
}
