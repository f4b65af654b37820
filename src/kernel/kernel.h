/* The vector loops. One source, in loops/, is compiled for each instruction set. */
#pragma once

#include <stdbool.h>

#include "kernel/block.h"
#include "kernel/product.h"

/* Overwrites the tile's cells with a log density. */
typedef void DensityLoop(const Block *block, const Tile *tile);

/* Adds the rows, weighted by the tile's cells, to stats[tile->k][n_stats]. */
typedef void StatsLoop(const Block *block, const Tile *tile, double *stats, size_t n_stats);

typedef void SparseDensityLoop(const SparseBlock *block, const Tile *tile);
typedef void SparseStatsLoop(const SparseBlock *block, const Tile *tile, double *stats,
                             size_t n_stats);

/* Adds log_weights[k] to the cells and turns them into frequency times posterior. Adds their sums
 * to rows[k], writes each row's loglik[BLOCK_ROWS], and returns the block's log-likelihood. */
typedef double PosteriorLoop(const Block *block, const Tile *tile, const double *log_weights,
                             double *rows, double *loglik);

/* Turns the cells from logits into chances, and adds their logarithms to total[k][BLOCK_ROWS]. */
typedef void SoftmaxLoop(const Block *block, const Tile *tile, double *total);

/* Where a row's log density has several terms, `present` is 1 for the rows that have the tile's
 * term and 0 for the rest, or is NULL if all do. Adds the tile's cells for those rows, and the
 * block's base for all, to total[tile->k][BLOCK_ROWS]. */
typedef void AddTermLoop(const Block *block, const Tile *tile, const double *present,
                         double *total);

/* Fills the tile with weights[tile->k][BLOCK_ROWS] times `present`, and adds its sums to rows[]. */
typedef void WeighTermLoop(const Block *block, const Tile *tile, const double *present,
                           const double *weights, double *rows);

/* A sum that may overflow, kept as exp(shift) * sum. */
typedef struct {
    double shift, sum;
} ScaledSum;

/* Adds freq * exp(cell + base - loglik[row]) over the rows to totals[k], which start as {0}. */
typedef void RatioLoop(const Block *block, const Tile *tile, const double *loglik,
                       ScaledSum *totals);

/* The normal loops read a component's constants as {offset, mean[d], shape[]}, and give
 * offset - distance. Their statistics are the first moments [d], then the second, about `mean`. */
enum { NORMAL_OFFSET, NORMAL_MEAN };

/* Consecutive rows of a block that lack the same features. A list of them ends in a count of 0. */
typedef struct {
    size_t start, end;
    size_t count;
    size_t missing[]; /* ascending */
} GapRun;

static inline const GapRun *gap_run_next(const GapRun *run) {
    return (const GapRun *)(run->missing + run->count);
}

/* One normal component, and a block whose gaps it is to fill with their conditional means. */
typedef struct {
    size_t d;
    bool matrix;
    const double *mean;
    const double *precision; /* half the inverse covariance: [d][d], or without `matrix` [d] */
    double *features;        /* [d][BLOCK_ROWS] */
    double *scratch;         /* aligned, [d][BLOCK_ROWS + d] */
    /* Optional, aligned. Each row of a run gets its marginal log density, less that of the filled
     * row. */
    double *volumes;
    /* Optional. Adds the gaps' conditional covariance, so weighted, to the second moments. */
    const double *weights;
    double *second;
} Completion;

typedef void CompletionLoop(const GapRun *runs, const Completion *job);

/* One component of Student's t, for cells that hold the normal log densities of the same scale. */
typedef struct {
    size_t rows;
    double heaviness;         /* 1 / df */
    double normal_peak;       /* what a cell holds at the centre */
    const double *dimensions; /* [rows]: the values that each row has */
    const double *offsets;    /* [rows]: what the log density at the centre has above normal_peak */
    double *slopes;           /* optional, [rows]: gets the terms of STUDENT_SLOPE, unweighted */
} Student;

/* Turns the cells into its log densities. */
typedef void StudentDensityLoop(const Student *student, double *cells);

/* Turns the cells into `weights` times each row's expected precision. Adds to `sums` their total,
 * and the weighted derivatives of the log density by the heaviness, less those of the offset. */
enum { STUDENT_MASS, STUDENT_SLOPE, STUDENT_CURVE, N_STUDENT_SUMS };
typedef void StudentWeightLoop(const Student *student, const double *weights, double *cells,
                               double *sums);

/* The factors a + index[i] * step, all above 0, of a rising product. */
typedef struct {
    double a, step;
    size_t count;
    const double *index;
} Factors;

/* logs[i] = the logarithm of factor i. */
typedef void LogsLoop(const Factors *factors, double *logs);

/* sums = {the sum of weights[i] / factor i, the sum of weights[i] * index[i] / factor i}. */
typedef void ReciprocalsLoop(const Factors *factors, const double *weights, double sums[2]);

/* Each index, in ascending order, ends a run of factors that begins at index `from`, which is at
 * least LEAP_FROM. The first writes `start` plus each run's sum of logarithms. The second adds to
 * `sums` what ReciprocalsLoop would give for all the runs, each with its weight. */
enum { LEAP_FROM = 32 };
typedef void LeapLogsLoop(const Factors *ends, double from, double start, double *logs);
typedef void LeapReciprocalsLoop(const Factors *ends, double from, const double *weights,
                                 double sums[2]);

typedef double DotLoop(const double *a, const double *b, size_t count);

/* to += scale * from */
typedef void AddLoop(double *to, double scale, const double *from, size_t count);

/* a, b = c a + s b, c b - s a */
typedef void RotateLoop(double *a, double *b, double c, double s, size_t count);

typedef void ProductLoop(const Product *product);

/* These work on aligned columns, of a multiple of BLOCK_STEP rows. Exponents are kept within what
 * a double can hold. */
typedef void ExpsLoop(size_t rows, const double *x, double *out);
typedef void LogisticsLoop(size_t rows, const double *x, double *p, double *q); /* q = 1 - p */
typedef void MultiplyLoop(size_t rows, const double *a, const double *b, double *out);
typedef void FloorLoop(size_t rows, double *logs); /* raises them, and NAN, to LOG_ZERO */
typedef void WeighLoop(size_t rows, const double *weights, double *values); /* 0 times any is 0 */
typedef double WeighedSumLoop(size_t rows, const double *weights, const double *values);

/* For y from 0: log(1 + y) / y, and (y - log(1 + y)) / y^2. At 0 they are 1 and 1/2. */
typedef void Log1psLoop(size_t rows, const double *y, double *ratios, double *remainders);

/* gap = scale (x - centre), and deviance = exp(gap) - 1 - gap. */
typedef struct {
    _Alignas(64) double gap[BLOCK_ROWS];
    double deviance[BLOCK_ROWS];
} Deviances;

typedef void DeviancesLoop(size_t rows, double scale, const double *x, const double *centre,
                           Deviances *out);

/* The sum of log(a + j step) for j below a count, or with `slopes` its two derivatives. `a` is
 * above 0, or NULL for ones. */
typedef struct {
    _Alignas(64) double log[BLOCK_ROWS];
    double by_a[BLOCK_ROWS], by_step[BLOCK_ROWS];
} Risings;

typedef void RisingsLoop(size_t rows, const double *a, double step, const double *counts,
                         bool slopes, Risings *out);

/* The fields of a GammaPeak, at the shapes `scale` times x. */
typedef struct {
    _Alignas(64) double log[BLOCK_ROWS];
    double slope[BLOCK_ROWS], curvature[BLOCK_ROWS];
} GammaPeaks;

typedef void GammaPeaksLoop(size_t rows, double scale, const double *x, GammaPeaks *out);

typedef struct {
    const char *name;
    DotLoop *dot;
    AddLoop *add;
    RotateLoop *rotate;
    ProductLoop *product;

    PosteriorLoop *posteriors;
    RatioLoop *ratios;
    SoftmaxLoop *softmax;
    AddTermLoop *add_term;
    WeighTermLoop *weigh_term;

    DensityLoop *linear; /* the sum of constants[j] * feature[j] */
    StatsLoop *sums;     /* stats[j] += feature[j] */
    SparseDensityLoop *sparse_linear;
    SparseStatsLoop *sparse_sums;

    DensityLoop *lookup;  /* the sum of constants[code[j]] */
    StatsLoop *histogram; /* stats[code[j]] += 1 */

    DensityLoop *diagonal_normal; /* distance = the sum of shape[j] * (x - mean)[j]^2 */
    StatsLoop *diagonal_moments;  /* second moments [d] */

    DensityLoop *full_normal; /* distance = |shape (x - mean)|^2, shape lower triangular [d][d] */
    StatsLoop *full_moments;  /* the lower triangle of [d][d]; needs d * BLOCK_ROWS of scratch */

    CompletionLoop *complete;
    StudentDensityLoop *student_densities;
    StudentWeightLoop *student_weights;

    ExpsLoop *exps;
    LogisticsLoop *logistics;
    MultiplyLoop *multiply;
    FloorLoop *floor_logs;
    WeighLoop *weigh;
    WeighedSumLoop *weighed_sum;
    Log1psLoop *log1ps;
    DeviancesLoop *deviances;
    RisingsLoop *risings;
    GammaPeaksLoop *gamma_peaks;

    LogsLoop *logs;
    ReciprocalsLoop *reciprocals;
    LeapLogsLoop *leap_logs;
    LeapReciprocalsLoop *leap_reciprocals;
} Kernel;

/* The fastest variant that this processor runs, or the one that $EMFIT_KERNEL names if it does. */
extern const Kernel *kernel;

enum { MAX_KERNELS = 3 };

/* Lists the variants that this processor runs, slowest first, and returns their count. */
size_t kernel_variants(const Kernel *variants[MAX_KERNELS]);
