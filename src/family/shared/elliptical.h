/* What the families share whose density falls with the distance (x - mean)' scale^-1 (x - mean).
 * Their parameters begin with the mean and the scale. A row with gaps has the marginal density of
 * the rest, and gives the statistics its expected values (Ghahramani and Jordan 1994).
 *
 * A component's constants and statistics begin as the kernel's normal loops have them. If the
 * family adds statistics, the first is the sum of the weights with which it took the moments. */
#pragma once

#include "family/shared/covariance.h"
#include "kernel/kernel.h"

enum { ELLIPTICAL_MEAN, ELLIPTICAL_SCALE };

/* How many constants and statistics come before the family's own. */
size_t elliptical_constants(const Term *term);
size_t elliptical_stats(const Term *term);

void elliptical_bind(EncodedTerm *encoded, size_t more_constants, size_t more_stats);

/* A block whose gaps, if it has any, each component fills in turn. */
typedef struct {
    const EncodedTerm *encoded;
    Block block;
    const GapRun *runs; /* or NULL */
    double *scratch;
} FilledBlock;

FilledBlock elliptical_open(const EncodedTerm *encoded, const Block *block, double *scratch);

/* For the log densities: sets volumes[row], where the row has gaps, to what its marginal density
 * has above that of the filled row. */
void elliptical_fill(const FilledBlock *filled, const double *constants, double *volumes);

/* For the statistics: adds to them the variation within the gaps, times the rows' weights. */
void elliptical_fill_weighted(const FilledBlock *filled, const double *constants,
                              const double *weights, double *stats);

/* The kernel's normal log densities and moments, of the block as it is now filled. */
void elliptical_normal(const FilledBlock *filled, const Tile *tile);
void elliptical_moments(const FilledBlock *filled, const Tile *tile, double *stats);

/* One component of a tile. */
static inline Tile elliptical_component(const Tile *tile, size_t k) {
    return (Tile){1, tile->cells + k * BLOCK_ROWS, tile->n_constants,
                  tile->constants + k * tile->n_constants, tile->scratch};
}

/* ---- Hooks. They know only the mean and the scale. */

double elliptical_encode(const EncodedTerm *encoded, const double *row, EncodedRow out);
void elliptical_prepare(const EncodedTerm *encoded, const double *params, double *constants);
void elliptical_maximise(const EncodedTerm *encoded, const Update *update);
void elliptical_pool(const EncodedTerm *encoded, const Update *updates, size_t count);
void elliptical_gradient(const EncodedTerm *encoded, const Statistics *statistics,
                         const double *params, double *slopes);
void elliptical_guess(const EncodedTerm *encoded, double *params);
void elliptical_locate(const EncodedTerm *encoded, const double *row, double *coordinates);
bool elliptical_check(const EncodedTerm *encoded, Error *error);
void elliptical_constrain(const EncodedTerm *encoded, double *params, double *scratch);
bool elliptical_collapsed(const EncodedTerm *encoded, const double *params, double rows,
                          double *scratch);
double elliptical_occam(const EncodedTerm *encoded, const Mixture *mixture, const double *rows);
PriorDensity elliptical_log_prior;

void elliptical_apply_structure(Term *term);
void elliptical_prepare_draws(const Term *term, double *params);
void elliptical_complete(const Term *term, const double *params, Dataset *rows);
double elliptical_mean(const Term *term, const double *params, size_t column);
double elliptical_spread(const Term *term, const double *params, size_t column);

/* Family.contour(), for the line at this Mahalanobis distance. */
void elliptical_contour(const Term *term, const double *params, const size_t columns[2],
                        double radius, double turn, double point[2]);

/* Draws a normal row, and stretches it about the mean. */
void elliptical_draw(const Term *term, const double *params, double stretch, Random *random,
                     double *row);

/* The fields of Steps, and of Family, that are the same in all of them. */
#define ELLIPTICAL_STEPS                                                                           \
    .encode = elliptical_encode, .pool = elliptical_pool, .locate = elliptical_locate,             \
    .check = elliptical_check, .collapsed = elliptical_collapsed
#define ELLIPTICAL_FAMILY                                                                          \
    .input = {.kind = INPUT_NUMBERS, .gaps = true}, .structures = COVARIANCE_STRUCTURES,           \
    .apply_structure = elliptical_apply_structure, .prepare_draws = elliptical_prepare_draws,      \
    .complete = elliptical_complete, .spread = elliptical_spread, .mean = elliptical_mean
