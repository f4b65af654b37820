#include "fit/search/split_merge.h"

#include <gsl/gsl_pow_int.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "fit/ascent/iterate.h"
#include "fit/search/kmeans.h"

static const size_t MOST_SPLITTING_STEPS = 6;
static const size_t CROSS_VALIDATED_STEPS = 6;

static const double HOST_FALL = 1.5;         /* the power of its rank by which a host's odds fall */
static const double ON_PRINCIPAL_AXES = 0.3; /* the chance that a split is made there */
static const double EMPTY_ODDS = 1e9;
static const double LEAST_OWNED = 0.3; /* of an even share, so that no odds are overwhelming */

/* A component is the likelier to move, the fewer rows are surely its own. */
static size_t choose_mover(Init *init, const Mixture *fit) {
    double *odds = NEW(double, init->k);
    for (size_t row = 0; row < init->rows; row++) {
        size_t home = (size_t)init->assignment.home[row];
        odds[home] += init->freq[row] * gsl_pow_8(init_shares(init, home)[row] / init->freq[row]);
    }
    for (size_t k = 0; k < init->k; k++) {
        double owned = odds[k] / init->pass->encoded->total * (double)init->k + LEAST_OWNED;
        odds[k] = mixture_weight(fit, k) > 0 ? 1 / (owned * owned) : EMPTY_ODDS;
        if (mixture_is_anchored(fit, k) ||
            (mixture_holds_weight(fit, k) && mixture_weight(fit, k) == 0))
            odds[k] = 1 / EMPTY_ODDS;
    }
    size_t mover = random_choice(init->random, odds, init->k, 1);
    free(odds);
    return mover;
}

/* Gives the mover a fraction of a row, and the others the rest in their present proportions. */
static void set_fraction(Init *init, size_t mover, size_t row, double fraction) {
    double others = 0;
    for (size_t k = 0; k < init->k; k++)
        others += k == mover ? 0 : init_shares(init, k)[row];
    double factor =
        others > 1e-290 * init->freq[row] ? (1 - fraction) * init->freq[row] / others : 0;
    for (size_t k = 0; k < init->k; k++)
        init_shares(init, k)[row] *= factor;
    init_shares(init, mover)[row] = fraction * init->freq[row];
}

static void empty(Init *init, size_t mover) {
    for (size_t row = 0; row < init->rows; row++)
        if (init_shares(init, mover)[row] > 1e-6 * init->freq[row])
            set_fraction(init, mover, row, 0);
    memset(init_shares(init, mover), 0, init->rows * sizeof(double));
}

/* One EM step lets the others take up the rows that the mover leaves. */
static void merge(Init *init, size_t mover, Mixture *fit) {
    empty(init, mover);
    init_maximise(init, mover, 0, fit);
    init_expect(init, fit);
    empty(init, mover);
}

/* A row that is impossible counts as merely very unlikely. */
static double row_loglik(const Init *init, size_t row) {
    return fmax(init->assignment.loglik[row], -1e30);
}

/* A component that covers two clusters is wide, so its rows are unlikely for its weight. Those
 * components are ranked first. */
static size_t choose_host(Init *init, const Mixture *fit) {
    double *odds = NEW(double, 2 * init->k);
    double *width = odds + init->k;
    for (size_t row = 0; row < init->rows; row++) {
        odds[init->assignment.home[row]] += init->freq[row];
        width[init->assignment.home[row]] -= init->freq[row] * row_loglik(init, row);
    }
    for (size_t k = 0; k < init->k; k++)
        width[k] = odds[k] > 0 ? width[k] / odds[k] + log(mixture_weight(fit, k)) : -INFINITY;
    for (size_t k = 0; k < init->k; k++) {
        double rank = 1;
        for (size_t other = 0; other < init->k; other++)
            rank += width[other] > width[k];
        odds[k] = odds[k] > 0 ? pow(rank, -HOST_FALL) : 0;
    }
    size_t host = random_choice(init->random, odds, init->k, 1);
    free(odds);
    return host;
}

static void split(Init *init, size_t host, size_t mover) {
    Clustering halves = {
        random_uniform(init->random) < ON_PRINCIPAL_AXES ? init->principal : init->embedding,
        init_shares(init, host), 2, (Metric)gsl_rng_uniform_int(init->random, METRIC_BIMODAL + 1),
        gsl_rng_uniform_int(init->random, MOST_SPLITTING_STEPS + 1)};
    if (init->embedding)
        kmeans(&halves, init->random, init->cluster);
    else
        init_partition(init, 2, 1);
    init_hand_over(init, host, mover);
}

static size_t choose_misfit(Init *init) {
    double *odds = NEW(double, init->rows);
    double mean = 0;
    for (size_t row = 0; row < init->rows; row++)
        mean += init->freq[row] / init->pass->encoded->total * row_loglik(init, row);
    for (size_t row = 0; row < init->rows; row++)
        odds[row] = 1e-9 + gsl_pow_4(fmax(mean - row_loglik(init, row), 0));
    size_t row = random_choice(init->random, odds, init->rows, 1);
    free(odds);
    return row;
}

/* Gives the mover a part of each of the rows nearest to one. */
static void surround(Init *init, size_t centre, size_t mover) {
    double rows = (double)init->rows;
    double wanted = fmin(rows, init_between(init, 1, fmax(2, rows / (double)init->k)));
    double fraction = fmin(1, init_between(init, 0.03, 2));
    double *distances = kmeans_distances(init->embedding, init->freq, centre);
    double *copy = memory_copy(distances, init->rows, sizeof(double));
    double radius = gsl_stats_select(copy, 1, init->rows, (size_t)wanted - 1);
    for (size_t row = 0; row < init->rows; row++)
        if (distances[row] <= radius)
            set_fraction(init, mover, row, fraction);
    free(copy);
    free(distances);
}

void split_merge(Init *init, Move move, Mixture *fit) {
    init_expect(init, fit);
    size_t mover = choose_mover(init, fit);
    if (mixture_weight(fit, mover) > 0)
        merge(init, mover, fit);
    if (move == MOVE_SPLIT || !init->embedding)
        split(init, choose_host(init, fit), mover);
    else if (move == MOVE_TO_MISFIT)
        surround(init, choose_misfit(init), mover);
    else
        surround(init, gsl_rng_uniform_int(init->random, init->rows), mover);
    if (init->embedding)
        init_maximise(init, mover, init_between(init, 3e-5, 0.1), fit);
    else
        init_cross_validate(init, CROSS_VALIDATED_STEPS, fit);
}
