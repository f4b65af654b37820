/* An angle:  f = exp(concentration cos(x - direction)) / (2 pi I0(concentration)), in radians. As a
 * point on the unit circle, its log density falls with the squared chord to the direction, so the
 * normal loops serve, and nothing cancels.
 * M-step:  the direction of the weighted mean point, and the concentration that suits the chords.
 */
#include <math.h>

#include "base/climb.h"
#include "base/special.h"
#include "family/shared/circle.h"
#include "family/shared/rowwise.h"
#include "family/shared/working.h"
#include "kernel/kernel.h"

enum { DIRECTION, CONCENTRATION };
enum { COS, SIN };

static const double FLAT = 3 / (M_PI * M_PI); /* one over the variance of a flat angle */

static void put_point(double period, double angle, double *point) {
    double radians = remainder(angle, period) * (2 * M_PI / period);
    point[COS] = cos(radians);
    point[SIN] = sin(radians);
}

static void bind(EncodedTerm *encoded) {
    encoded->own = encoded->scoring ? NULL : working_new(encoded);
    encoded->n_features = encoded->n_coordinates = 2;
    encoded->n_stats = 4;
    encoded->n_constants = NORMAL_MEAN + 4;
    encoded->n_scratch = 2;
    encoded->row_cost = 12;
    encoded->component_cost = 20000;
}

static void locate(const EncodedTerm *encoded, const double *row, double *point) {
    put_point(encoded->term->period, row[0], point);
}

static double encode(const EncodedTerm *encoded, const double *row, EncodedRow out) {
    double point[2];
    locate(encoded, row, point);
    out.features[0] = point[COS];
    out.features[BLOCK_ROWS] = point[SIN];
    return 0;
}

static void put_constants(const Term *term, const double *params, double *constants) {
    constants[NORMAL_OFFSET] =
        circle_log_peak(params[CONCENTRATION]) + log(2 * M_PI / term->period);
    put_point(term->period, params[DIRECTION], constants + NORMAL_MEAN);
    constants[NORMAL_MEAN + 2] = constants[NORMAL_MEAN + 3] = params[CONCENTRATION] / 2;
}

static void prepare(const EncodedTerm *encoded, const double *params, double *constants) {
    put_constants(encoded->term, params, constants);
}

static void log_densities(const EncodedTerm *encoded, const Block *block, const Tile *tile) {
    (void)encoded;
    kernel->diagonal_normal(block, tile);
}

static void accumulate(const EncodedTerm *encoded, const Block *block, const Tile *tile,
                       double *stats) {
    kernel->diagonal_moments(block, tile, stats, encoded->n_stats);
}

/* The weighted sums of sin(x - direction) and of 1 - cos(x - direction), and the prior's rows. */
typedef struct {
    double rows, sines, versines;
    double prior_rows, prior_variance;
} Sums;

static Sums sums_about(const EncodedTerm *encoded, const Statistics *statistics, double direction) {
    double point[2];
    Sums sums = {.rows = statistics->rows};
    put_point(encoded->term->period, direction, point);
    for (size_t j = 0; j < 2; j++) {
        double shift = point[j] - statistics->constants[NORMAL_MEAN + j];
        double first = statistics->stats[j] - sums.rows * shift;
        sums.sines += first * (j == COS ? -point[SIN] : point[COS]);
        sums.versines += (statistics->stats[2 + j] - shift * (first + statistics->stats[j])) / 2;
    }
    return sums;
}

static double concentration_slope(double k, const void *context) {
    const Sums *sums = context;
    return sums->rows * circle_variance(k) - sums->versines +
           sums->prior_rows / 2 * (1 / (k + FLAT) - sums->prior_variance);
}

/* The direction turns by the least angle, so that steps can be compared and extended. */
static void maximise(const EncodedTerm *encoded, const Update *update) {
    const Term *term = encoded->term;
    double *params = update->params;
    Sums sums = sums_about(encoded, &update->statistics, params[DIRECTION]);
    if (!update_holds(update, DIRECTION))
        params[DIRECTION] +=
            atan2(sums.sines, sums.rows - sums.versines) / (2 * M_PI) * term->period;
    sums = sums_about(encoded, &update->statistics, params[DIRECTION]);
    sums.prior_rows = term->prior.given ? term->prior.values[0] : 0;
    sums.prior_variance = working_prior_variance(encoded);
    if (update_holds(update, CONCENTRATION) || !(sums.rows + sums.prior_rows > 0))
        return;
    params[CONCENTRATION] = climb(concentration_slope, &sums, params[CONCENTRATION], 1e-3, 1e30);
    working_constrain(encoded, params, NULL);
}

static void gradient(const EncodedTerm *encoded, const Statistics *statistics, const double *params,
                     double *slopes) {
    Sums sums = sums_about(encoded, statistics, params[DIRECTION]);
    slopes[DIRECTION] = params[CONCENTRATION] * sums.sines * (2 * M_PI / encoded->term->period);
    slopes[CONCENTRATION] = concentration_slope(params[CONCENTRATION], &sums);
}

static double variance(double centre, const double *concentration) {
    (void)centre;
    return 1 / (*concentration + FLAT);
}

static double spread(const Term *term, const double *params, size_t column) {
    (void)column;
    return sqrt(variance(0, params + CONCENTRATION)) / (2 * M_PI) * term->period;
}

static void draw(const Term *term, const double *params, double size, Random *random, double *row) {
    (void)size;
    double turns = circle_draw(random, params[CONCENTRATION]) / (2 * M_PI);
    row[0] = angle_wrap(params[DIRECTION] + turns * term->period, term->period);
}

/* ---- Row by row, where a row's size is the period */

enum { RADIANS = NORMAL_MEAN + 4, VERSINE }; /* more constants: a unit, and the mean versine */

static void prepare_cases(const Term *term, const double *params, double *constants) {
    put_constants(term, params, constants);
    constants[RADIANS] = 2 * M_PI / term->period;
    constants[VERSINE] = circle_variance(params[CONCENTRATION]);
}

static double encode_case(const double *row, double *features) {
    put_point(row[1], row[0], features);
    return 0;
}

static inline double versine_of(const Cases *cases, size_t i) {
    double across = cases->features[COS][i] - cases->constants[NORMAL_MEAN + COS];
    double up = cases->features[SIN][i] - cases->constants[NORMAL_MEAN + SIN];
    return (across * across + up * up) / 2;
}

static void case_log_densities(const Cases *cases, double *out) {
    EACH_CASE (i, cases)
        out[i] = cases->constants[NORMAL_OFFSET] - cases->others[0] * versine_of(cases, i);
}

static void derivatives(const Cases *cases, Derivatives *out) {
    const double *point = cases->constants + NORMAL_MEAN;
    double k = cases->others[0], unit = cases->constants[RADIANS], mean = cases->constants[VERSINE];
    EACH_CASE (i, cases) {
        out->score[DIRECTION][i] =
            k * unit *
            (cases->features[SIN][i] * point[COS] - cases->features[COS][i] * point[SIN]);
        out->score[CONCENTRATION][i] = mean - versine_of(cases, i);
        out->information[DIRECTION][DIRECTION][i] = k * (1 - mean) * unit * unit;
        out->information[CONCENTRATION][CONCENTRATION][i] = 0.5 / (1 + k * k);
    }
}

/* An open end is where the cycle begins or ends. */
static double log_between(const Term *term, const double *params, double lower, double upper) {
    double period = term->period;
    lower = isinf(lower) ? period * fmin(floor(upper / period), 0) : lower;
    upper = isinf(upper) ? period * fmax(ceil(lower / period), lower >= 0) : upper;
    if (upper - lower >= period)
        return 0;
    return circle_log_arc(params[CONCENTRATION], (lower - params[DIRECTION]) * (2 * M_PI / period),
                          (upper - params[DIRECTION]) * (2 * M_PI / period));
}

static double working(const double *row) {
    return remainder(row[0], row[1]) * (2 * M_PI / row[1]);
}

static void guess(double centre, double variance, double *concentration) {
    (void)centre;
    *concentration = fmax(1 / variance - FLAT, FLAT);
}

/* Degrees or hours taken for radians would be fitted, and the fit would be nonsense. */
static bool check(const EncodedTerm *encoded, Error *error) {
    const Term *term = encoded->term;

    for (size_t i = 0; term->period == 2 * M_PI && i < encoded->data->rows; i++) {
        double angle = dataset_row(encoded->data, i)[0];
        if (isfinite(angle) && fabs(angle) > 2 * M_PI + 0.05)
            return error_set(error,
                             "%g is more than a turn in radians; give --period 360 for degrees, 24 "
                             "for hours, or "
                             "6.283185307 if these are radians",
                             angle);
    }
    return true;
}

static const Univariate DISTRIBUTION = {
    &ROWWISE_STEPS,           LINK_IDENTITY,  encode_case,
    case_log_densities,       derivatives,    .log_between = log_between,
    .working = working,       .guess = guess, .variance = variance,
    .prepare = prepare_cases, .check = check};

const Family VONMISES = {
    .name = "vonmises",
    .summary = "an angle, or a time within a cycle",
    .input = {.kind = INPUT_NUMBER, .angle = true},
    .params = {{.name = "direction", .domain = DOMAIN_REAL, .centre = true},
               {.name = "concentration", .domain = DOMAIN_NONNEGATIVE}},
    .prior = PRIOR_ROWS_ON("concentration", CONCENTRATION),
    .steps = {.bind = bind,
              .encode = encode,
              .prepare = prepare,
              .log_densities = log_densities,
              .accumulate = accumulate,
              .maximise = maximise,
              .gradient = gradient,
              .spread_prior = working_log_prior,
              .locate = locate,
              .guess = working_guess,
              .check = working_check,
              .constrain = working_constrain,
              .collapsed = working_collapsed,
              .occam = working_occam},
    .univariate = &DISTRIBUTION,
    .spread = spread,
    .draw = draw,
};
