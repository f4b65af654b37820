/* Gaps in normal rows. With P the inverse covariance, the missing values M have the covariance
 * C = P[M][M]^-1 given the rest, and the mean that minimises the whole row's distance. So a pattern
 * costs an inverse only as large as its gap, and the loops for whole rows then serve as they are.
 */
#include "kernel/loops/loops.h"
#include "kernel/loops/vector.h"

/* The lanes of vector v that are in the run. */
INLINE Bits lanes_in(const GapRun *run, size_t v) {
    Vector row;
    UNROLLED (lane, LANES)
        row[lane] = (double)lane;
    row += (double)(v * LANES);
    return (Bits)(row >= (double)run->start) & (Bits)(row < (double)run->end);
}

INLINE void set_lanes(Vector *to, Bits lanes, Vector values) {
    *to = (Vector)((lanes & (Bits)values) | (~lanes & (Bits)*to));
}

/* Inverts P[M][M] by Gauss and Jordan's elimination, and writes the pivots. Where columns all but
 * depend on one another, rounding could leave a pivot below 0. */
static void invert(const GapRun *run, const double *precision, size_t d, double *restrict inverse,
                   double *restrict pivots) {
    size_t m = run->count;
    for (size_t i = 0; i < m; i++)
        for (size_t j = 0; j < m; j++)
            inverse[i * m + j] = precision[run->missing[i] * d + run->missing[j]];
    for (size_t p = 0; p < m; p++) {
        double *lead = inverse + p * m;
        double least = 1e-15 * precision[run->missing[p] * (d + 1)];
        pivots[p] = lead[p] > least ? lead[p] : least;
        double reciprocal = 1 / pivots[p];
        for (size_t j = 0; j < m; j++)
            lead[j] = j == p ? reciprocal : lead[j] * reciprocal;
        for (double *other = inverse; other < inverse + m * m; other += m) {
            double factor = other[p];
            for (size_t j = 0; other != lead && j < m; j++)
                other[j] = (j == p ? 0 : other[j]) - factor * lead[j];
        }
    }
}

/* With the gaps at their means, one Newton step on the distance reaches its minimum. */
INLINE void regress(size_t n, const GapRun *run, Completion job, size_t at, const Bits *lanes,
                    const double *inverse) {
    size_t m = run->count;
    Vector *pulls = column(job.scratch, 0);
    for (size_t i = 0; i < m; i++) {
        const double *precision = job.precision + run->missing[i] * job.d;
        Vector pull[STRIP] = {0};
        for (size_t j = 0; j < job.d; j++)
            UNROLLED (v, n)
                pull[v] += precision[j] * (column(job.features, j)[at + v] - job.mean[j]);
        UNROLLED (v, n)
            pulls[i * n + v] = pull[v];
    }
    for (size_t i = 0; i < m; i++) {
        Vector step[STRIP] = {0};
        for (size_t j = 0; j < m; j++)
            UNROLLED (v, n)
                step[v] += inverse[i * m + j] * pulls[j * n + v];
        UNROLLED (v, n)
            set_lanes(column(job.features, run->missing[i]) + at + v, lanes[v],
                      job.mean[run->missing[i]] - step[v]);
    }
}

/* Fills the run's rows in n vectors from `at`. */
INLINE void fill(size_t n, const GapRun *run, const Completion *job, size_t at,
                 const double *inverse) {
    Bits lanes[STRIP];
    UNROLLED (v, n)
        lanes[v] = lanes_in(run, at + v);
    for (size_t i = 0; i < run->count; i++)
        UNROLLED (v, n)
            set_lanes(column(job->features, run->missing[i]) + at + v, lanes[v],
                      splat(job->mean[run->missing[i]]));
    if (job->matrix)
        regress(n, run, *job, at, lanes, inverse);
}

/* `precision` is half of P, so C is half the inverse. */
static void add_covariance(const GapRun *run, const Completion *job, const double *inverse) {
    Vector sum = {0};
    for (size_t v = run->start / LANES; v * LANES < run->end; v++)
        sum += (Vector)(lanes_in(run, v) & (Bits)column(job->weights, 0)[v]);
    double weight = vector_sum(sum) / 2;
    for (size_t i = 0; i < run->count; i++) {
        size_t at = run->missing[i];
        if (!job->matrix)
            job->second[at] += weight / job->precision[at];
        for (size_t j = 0; job->matrix && j <= i; j++)
            job->second[at * job->d + run->missing[j]] += weight * inverse[i * run->count + j];
    }
}

/* log det(2 pi C) / 2. The product is emptied before it can leave the range of a double. */
static void add_volume(const GapRun *run, const Completion *job, const double *pivots) {
    double volume = 0;
    double product = 1;
    for (size_t i = 0; i < run->count; i++) {
        double factor = M_PI / (job->matrix ? pivots[i] : job->precision[run->missing[i]]);
        if (product * factor > 1e-100 && product * factor < 1e100)
            product *= factor;
        else
            volume += log(factor);
    }
    volume = (volume + log(product)) / 2;
    for (size_t v = run->start / LANES; v * LANES < run->end; v++)
        set_lanes(column(job->volumes, 0) + v, lanes_in(run, v),
                  splat(isfinite(volume) ? volume : 0));
}

void LOOP(complete)(const GapRun *runs, const Completion *job) {
    double *pivots = job->scratch + job->d * LANES * STRIP;
    double *inverse = pivots + job->d;
    for (const GapRun *run = runs; run->count > 0; run = gap_run_next(run)) {
        if (job->matrix)
            invert(run, job->precision, job->d, inverse, pivots);
        size_t at = run->start / LANES;
        for (; (at + STRIP) * LANES <= run->end; at += STRIP)
            fill(STRIP, run, job, at, inverse);
        for (; at * LANES < run->end; at++)
            fill(1, run, job, at, inverse);
        if (job->weights)
            add_covariance(run, job, inverse);
        if (job->volumes)
            add_volume(run, job, pivots);
    }
}
