/* d real numbers with heavy tails: a normal whose covariance is `scale` divided by a gamma variable
 * of mean 1 and variance 2 / df. It holds h = 1 / df, so that the normal is the boundary h = 0.
 * M-step:  as for the normal, with each row weighted by (df + d) / (df + its squared distance)
 * (Peel and McLachlan 2000). EM would never bring h to 0, so h takes a Newton step on the rows' own
 * t densities, as in Liu and Rubin's ECME. */
#include <gsl/gsl_randist.h>
#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "family/shared/elliptical.h"
#include "family/shared/student.h"

enum { DF = ELLIPTICAL_SCALE + 1 };

/* A step may add h and this much to h, or take away all but a share of it. Only from a negligible
 * h does it go to 0, where one far row could cost any amount. */
static const double LONGEST_RISE = 0.05;
static const double LEAST_SHARE = 0.25;
static const double NEGLIGIBLE_HEAVINESS = 1e-6;

/* In three columns or more, the density at the centre has no bound as df goes to 0. */
static const double MOST_HEAVINESS = 10;

/* Its own constants. Its own statistics are the kernel's N_STUDENT_SUMS. */
typedef struct {
    double heaviness;
    Jet peaks[]; /* [d + 1] */
} Tails;

static size_t df_place(const Term *term) {
    return term->params[DF].offset - term->offset;
}

static Tails *tails_of(const EncodedTerm *encoded, const double *constants) {
    return (Tails *)(constants + elliptical_constants(encoded->term));
}

static void bind(EncodedTerm *encoded) {
    size_t own = sizeof(Tails) + (encoded->data->width + 1) * sizeof(Jet);
    elliptical_bind(encoded, own / sizeof(double), N_STUDENT_SUMS);
    encoded->row_cost = 1.5 * encoded->row_cost + 80;
    encoded->component_cost += 5000;
}

static void prepare(const EncodedTerm *encoded, const double *params, double *constants) {
    Tails *tails = tails_of(encoded, constants);
    elliptical_prepare(encoded, params, constants);
    tails->heaviness = params[df_place(encoded->term)];
    student_peaks(tails->heaviness, encoded->n_features, tails->peaks);
}

/* How many values each row has. */
static void count_dimensions(const FilledBlock *filled, double *dimensions) {
    double d = (double)filled->block.n_features;
    for (size_t row = 0; row < BLOCK_ROWS; row++)
        dimensions[row] = d;
    for (const GapRun *run = filled->runs; run && run->count > 0; run = gap_run_next(run))
        for (size_t row = run->start; row < run->end; row++)
            dimensions[row] -= (double)run->count;
}

static void log_densities(const EncodedTerm *encoded, const Block *block, const Tile *tile) {
    FilledBlock filled = elliptical_open(encoded, block, tile->scratch);
    _Alignas(64) double dimensions[BLOCK_ROWS];
    _Alignas(64) double offsets[BLOCK_ROWS];
    size_t d = block->n_features;
    count_dimensions(&filled, dimensions);
    for (size_t k = 0; k < tile->k; k++) {
        Tile one = elliptical_component(tile, k);
        const Tails *tails = tails_of(encoded, one.constants);
        double peak = tails->peaks[d].value;
        for (size_t row = 0; row < BLOCK_ROWS; row++)
            offsets[row] = peak;
        elliptical_fill(&filled, one.constants, offsets);
        for (const GapRun *run = filled.runs; run && run->count > 0; run = gap_run_next(run))
            for (size_t row = run->start; row < run->end; row++)
                offsets[row] += tails->peaks[d - run->count].value;
        elliptical_normal(&filled, &one);
        kernel->student_densities(&(Student){block->rows, tails->heaviness,
                                             one.constants[NORMAL_OFFSET], dimensions, offsets,
                                             NULL},
                                  one.cells);
    }
}

/* The peak's derivatives are added later, as if every row were whole. This corrects the others. */
static void correct_peaks(const FilledBlock *filled, const Tails *tails, const double *weights,
                          double *sums) {
    const Jet *whole = &tails->peaks[filled->block.n_features];
    for (const GapRun *run = filled->runs; run && run->count > 0; run = gap_run_next(run)) {
        double weight = 0;
#pragma omp simd reduction(+ : weight)
        for (size_t row = run->start; row < run->end; row++)
            weight += weights[row];
        sums[STUDENT_SLOPE] += weight * ((whole - run->count)->slope - whole->slope);
        sums[STUDENT_CURVE] += weight * ((whole - run->count)->curve - whole->curve);
    }
}

static void accumulate(const EncodedTerm *encoded, const Block *block, const Tile *tile,
                       double *stats) {
    FilledBlock filled = elliptical_open(encoded, block, tile->scratch);
    _Alignas(64) double dimensions[BLOCK_ROWS];
    _Alignas(64) double cells[BLOCK_ROWS];
    count_dimensions(&filled, dimensions);
    for (size_t k = 0; k < tile->k; k++, stats += encoded->n_stats) {
        Tile one = elliptical_component(tile, k);
        const Tails *tails = tails_of(encoded, one.constants);
        const double *weights = one.cells;
        double *sums = stats + elliptical_stats(encoded->term);
        one.cells = cells;
        elliptical_fill_weighted(&filled, one.constants, weights, stats);
        elliptical_normal(&filled, &one);
        kernel->student_weights(&(Student){block->rows, tails->heaviness,
                                           one.constants[NORMAL_OFFSET], dimensions, NULL, NULL},
                                weights, cells, sums);
        correct_peaks(&filled, tails, weights, sums);
        elliptical_moments(&filled, &one, stats);
    }
}

/* Q as a parabola in h, about where the statistics were gathered. */
typedef struct {
    double at, slope, information;
} Parabola;

/* Where Q is flat or convex, the parabola is bent so that its top is no further than a step. */
static Parabola parabola_of(const EncodedTerm *encoded, const Statistics *statistics) {
    const Tails *tails = tails_of(encoded, statistics->constants);
    const Jet *peak = &tails->peaks[encoded->n_features];
    const double *sums = statistics->stats + elliptical_stats(encoded->term);
    double slope = sums[STUDENT_SLOPE] + statistics->rows * peak->slope;
    double curve = sums[STUDENT_CURVE] + statistics->rows * peak->curve;
    return (Parabola){tails->heaviness, slope,
                      fmax(-curve, fabs(slope) / (tails->heaviness + LONGEST_RISE))};
}

static void maximise(const EncodedTerm *encoded, const Update *update) {
    Parabola q = parabola_of(encoded, &update->statistics);
    elliptical_maximise(encoded, update);
    if (update_holds(update, DF) || !(q.information > 0 && isfinite(q.information)))
        return;
    double least = q.at < NEGLIGIBLE_HEAVINESS ? 0 : LEAST_SHARE * q.at;
    update->params[df_place(encoded->term)] =
        fmin(fmax(q.at + q.slope / q.information, least), MOST_HEAVINESS);
}

static void gradient(const EncodedTerm *encoded, const Statistics *statistics, const double *params,
                     double *slopes) {
    Parabola q = parabola_of(encoded, statistics);
    size_t place = df_place(encoded->term);
    elliptical_gradient(encoded, statistics, params, slopes);
    slopes[place] += q.slope - q.information * (params[place] - q.at);
}

static void guess(const EncodedTerm *encoded, double *params) {
    elliptical_guess(encoded, params);
    params[df_place(encoded->term)] = STUDENT_FIRST_HEAVINESS;
}

static void constrain(const EncodedTerm *encoded, double *params, double *scratch) {
    elliptical_constrain(encoded, params, scratch);
    params[df_place(encoded->term)] = fmin(params[df_place(encoded->term)], MOST_HEAVINESS);
}

/* That of normals with these scales. The rows of a collapsed component sit on its peak, whose
 * height above the normal's is then no evidence either. */
static double occam(const EncodedTerm *encoded, const Mixture *mixture, const double *rows) {
    const Term *term = encoded->term;
    size_t d = encoded->n_features;
    double factor = elliptical_occam(encoded, mixture, rows);
    double *scratch = NEW(double, covariance_scratch_size(&term->params[ELLIPTICAL_SCALE]));
    Jet *peaks = NEW(Jet, d + 1);
    for (size_t k = term->first; k < term_end(term, mixture->k); k++) {
        const double *params = mixture_params(mixture, k, term);
        student_peaks(params[df_place(term)], d, peaks);
        if (elliptical_collapsed(encoded, params, rows[k], scratch))
            factor -= rows[k] * fmax(peaks[d].value, 0);
    }
    free(peaks);
    free(scratch);
    return factor;
}

static void draw(const Term *term, const double *params, double size, Random *random, double *row) {
    (void)size;
    double h = params[df_place(term)];
    double precision = h > NEGLIGIBLE_HEAVINESS ? gsl_ran_gamma(random, 0.5 / h, 2 * h) : 1;
    elliptical_draw(term, params, 1 / sqrt(fmax(precision, 1e-200)), random, row);
}

/* In two columns, a squared distance beyond s has the chance (1 + s / df)^(-df / 2). */
static void contour(const Term *term, const double *params, const size_t columns[2], double share,
                    double turn, double point[2]) {
    double h = params[df_place(term)], normal = -2 * log1p(-share);
    double squared = h > NEGLIGIBLE_HEAVINESS ? expm1(fmin(h * normal, 200)) / h : normal;
    elliptical_contour(term, params, columns, sqrt(squared), turn, point);
}

const Family STUDENT_T = {
    .name = "t",
    .summary = "one or more real numbers, with outliers",
    .params = {{.name = "mean", .domain = DOMAIN_REAL, .extent = EXTENT_COLUMNS, .centre = true},
               {.name = "scale",
                .root = "sigma",
                .domain = DOMAIN_DEFINITE,
                .extent = EXTENT_MATRIX,
                .can_share = true},
               {.name = "df", .domain = DOMAIN_NONNEGATIVE, .reciprocal = true}},
    .prior = {"A",
              "A rows of a tenth of the data's variance, on scale",
              1,
              ELLIPTICAL_SCALE,
              {0},
              elliptical_log_prior},
    .steps = {.bind = bind,
              .prepare = prepare,
              .log_densities = log_densities,
              .accumulate = accumulate,
              .maximise = maximise,
              .may_overshoot = true,
              .gradient = gradient,
              .guess = guess,
              .constrain = constrain,
              .occam = occam,
              ELLIPTICAL_STEPS},
    .univariate = &STUDENT_DISTRIBUTION,
    .draw = draw,
    .contour = contour,
    ELLIPTICAL_FAMILY,
};
