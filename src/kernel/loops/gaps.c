/* Gaps in normal rows. With P the inverse covariance, the missing values M have the covariance
 * C = P[M][M]^-1 given the rest, and the mean that minimises the whole row's distance. So a pattern
 * costs an inverse only as large as its gap, and the loops for whole rows then serve as they are.
 */
#include "kernel/loops/loops.h"
#include "kernel/loops/vector.h"

/* Sets the lanes of vector v that are in the run. */
INLINE void set_run(const GapRun *run, size_t v, Vector *to, Vector values) {
    Vector row;
    UNROLLED (lane, LANES)
        row[lane] = (double)lane;
    row += (double)(v * LANES);
    Bits inside = (Bits)(row >= (double)run->start) & (Bits)(row < (double)run->end);
    *to = (Vector)((inside & (Bits)values) | (~inside & (Bits)*to));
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
static void regress(const GapRun *run, const Completion *job, size_t v, const double *inverse,
                    double *pulls) {
    size_t m = run->count;
    for (size_t i = 0; i < m; i++) {
        const double *precision = job->precision + run->missing[i] * job->d;
        Vector pull = {0};
        for (size_t j = 0; j < job->d; j++)
            pull += precision[j] * (column(job->features, j)[v] - job->mean[j]);
        ((Vector *)pulls)[i] = pull;
    }
    for (size_t i = 0; i < m; i++) {
        Vector step = {0};
        for (size_t j = 0; j < m; j++)
            step += inverse[i * m + j] * ((Vector *)pulls)[j];
        set_run(run, v, column(job->features, run->missing[i]) + v,
                job->mean[run->missing[i]] - step);
    }
}

/* `precision` is half of P, so C is half the inverse. */
static void add_covariance(const GapRun *run, const Completion *job, const double *inverse) {
    double weight = 0;
#pragma omp simd reduction(+ : weight)
    for (size_t row = run->start; row < run->end; row++)
        weight += job->weights[row] / 2;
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
    for (size_t row = run->start; row < run->end; row++)
        job->volumes[row] = isfinite(volume) ? volume : 0;
}

void LOOP(complete)(const GapRun *runs, const Completion *job) {
    double *pivots = job->scratch + job->d * LANES;
    double *inverse = pivots + job->d;
    for (const GapRun *run = runs; run->count > 0; run = gap_run_next(run)) {
        if (job->matrix)
            invert(run, job->precision, job->d, inverse, pivots);
        for (size_t v = run->start / LANES; v * LANES < run->end; v++) {
            for (size_t i = 0; i < run->count; i++)
                set_run(run, v, column(job->features, run->missing[i]) + v,
                        splat(job->mean[run->missing[i]]));
            if (job->matrix)
                regress(run, job, v, inverse, job->scratch);
        }
        if (job->weights)
            add_covariance(run, job, inverse);
        if (job->volumes)
            add_volume(run, job, pivots);
    }
}
