/* d real numbers:  f = det(2 pi cov)^(-1/2) exp(-(x - mean)' cov^-1 (x - mean) / 2).
 * M-step:  the weighted mean, and the covariance that suits the weighted scatter about it. */
#include <math.h>

#include "base/matrix.h"
#include "family/shared/elliptical.h"
#include "family/shared/normal.h"

static void bind(EncodedTerm *encoded) {
    elliptical_bind(encoded, 0, 0);
}

static void log_densities(const EncodedTerm *encoded, const Block *block, const Tile *tile) {
    FilledBlock filled = elliptical_open(encoded, block, tile->scratch);
    if (!filled.runs) {
        elliptical_normal(&filled, tile);
        return;
    }
    _Alignas(64) double volumes[BLOCK_ROWS] = {0};
    for (size_t k = 0; k < tile->k; k++) {
        Tile one = elliptical_component(tile, k);
        elliptical_fill(&filled, one.constants, volumes);
        elliptical_normal(&filled, &one);
        vector_add(one.cells, 1, volumes, block->rows);
    }
}

static void accumulate(const EncodedTerm *encoded, const Block *block, const Tile *tile,
                       double *stats) {
    FilledBlock filled = elliptical_open(encoded, block, tile->scratch);
    if (!filled.runs) {
        elliptical_moments(&filled, tile, stats);
        return;
    }
    for (size_t k = 0; k < tile->k; k++, stats += encoded->n_stats) {
        Tile one = elliptical_component(tile, k);
        elliptical_fill_weighted(&filled, one.constants, one.cells, stats);
        elliptical_moments(&filled, &one, stats);
    }
}

static void draw(const Term *term, const double *params, double size, Random *random, double *row) {
    (void)size;
    elliptical_draw(term, params, 1, random, row);
}

/* In two columns, the squared distance is exponential with a mean of 2. */
static void contour(const Term *term, const double *params, const size_t columns[2], double share,
                    double turn, double point[2]) {
    elliptical_contour(term, params, columns, sqrt(-2 * log1p(-share)), turn, point);
}

const Family GAUSSIAN = {
    .name = "gaussian",
    .summary = "one or more real numbers",
    .params = {{.name = "mean", .domain = DOMAIN_REAL, .extent = EXTENT_COLUMNS, .centre = true},
               {.name = "cov",
                .root = "sd",
                .domain = DOMAIN_DEFINITE,
                .extent = EXTENT_MATRIX,
                .can_share = true}},
    .prior = {"A",
              "A rows of a tenth of the data's variance, on cov",
              1,
              ELLIPTICAL_SCALE,
              {0},
              elliptical_log_prior},
    .in_format_1 = true,
    .robust_models = "-m uniform+gaussian or -m t",
    .steps = {.bind = bind,
              .prepare = elliptical_prepare,
              .log_densities = log_densities,
              .accumulate = accumulate,
              .maximise = elliptical_maximise,
              .gradient = elliptical_gradient,
              .guess = elliptical_guess,
              .constrain = elliptical_constrain,
              .occam = elliptical_occam,
              ELLIPTICAL_STEPS},
    .univariate = &NORMAL_DISTRIBUTION,
    .draw = draw,
    .contour = contour,
    ELLIPTICAL_FAMILY,
};
