#include "family/shared/normal.h"

#include <math.h>

#include "base/tails.h"
#include "family/shared/hooks.h"
#include "family/shared/rowwise.h"

static void log_densities(const Cases *cases, double *out) {
    double variance = cases->others[0];
    double peak = -log(2 * M_PI * variance) / 2;
    double curve = 0.5 / variance;
    EACH_CASE (i, cases) {
        double residual = cases->features[0][i] - cases->centre[i];
        out[i] = peak - curve * residual * residual;
    }
}

static void derivatives(const Cases *cases, Derivatives *out) {
    double precision = 1 / cases->others[0];
    EACH_CASE (i, cases) {
        double score = out->score[0][i] = (cases->features[0][i] - cases->centre[i]) * precision;
        out->score[1][i] = (score * score - precision) / 2;
        out->information[0][0][i] = precision;
        out->information[1][1][i] = precision * precision / 2;
    }
}

static double log_tail(const double *params, double x, double size, bool upper) {
    (void)size;
    return log_normal_tail((x - params[0]) / sqrt(params[1]), upper);
}

double normal_working(const double *row) {
    return row[0];
}

static void guess(double centre, double variance, double *others) {
    (void)centre;
    others[0] = variance;
}

double normal_variance(double centre, const double *others) {
    (void)centre;
    return others[0];
}

const Univariate NORMAL_DISTRIBUTION = {&ROWWISE_STEPS,
                                        LINK_IDENTITY,
                                        plain_encode,
                                        log_densities,
                                        derivatives,
                                        log_tail,
                                        .working = normal_working,
                                        .guess = guess,
                                        .variance = normal_variance,
                                        .exact_steps = &LEAST_SQUARES_STEPS};
