#include "fit/search/split_merge.h"

#include <float.h>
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

static const double RANK_FALL = 1.5; /* the power of its rank by which a component's odds fall */
static const double ON_PRINCIPAL_AXES = 0.3; /* the chance that a split is made there */

/* Draws a component by the rank of its merit. Those of -INFINITY are drawn
 * only if all are. */
static size_t draw_by_rank(Init *init, const double *merit) {
    double *odds = NEW(double, init->k);
    for (size_t k = 0; k < init->k; k++) {
        double rank = 1;
        for (size_t other = 0; other < init->k; other++)
            rank += merit[other] > merit[k];
        odds[k] = merit[k] > -INFINITY ? pow(rank, -RANK_FALL) : DBL_MIN;
    }
    size_t drawn = random_choice(init->random, odds, init->k, 1);
    free(odds);
    return drawn;
}

static double share_of_others(const Init *init, size_t k, size_t row) {
    double sum = 0;
    for (size_t other = 0; other < init->k; other++)
        sum += other == k ? 0 : init_shares(init, other)[row];
    return sum;
}

/* An empty component, or else one whose rows lose little if the others must explain them. */
static size_t choose_mover(Init *init, const Mixture *fit) {
    double *merit = NEW(double, init->k);
    for (size_t row = 0; row < init->rows; row++) {
        size_t home = (size_t)init->assignment.home[row];
        merit[home] +=
            init->freq[row] * log(share_of_others(init, home, row) / init->freq[row] + DBL_MIN);
    }
    size_t mover = init->k;
    for (size_t k = 0; k < init->k; k++) {
        bool empty = mixture_weight(fit, k) == 0;
        if (mixture_is_anchored(fit, k) || (empty && mixture_holds_weight(fit, k)))
            merit[k] = -INFINITY;
        else if (empty)
            mover = k;
    }
    mover = mover < init->k ? mover : draw_by_rank(init, merit);
    free(merit);
    return mover;
}

/* Gives the mover a fraction of a row, and the others the rest in their present proportions. */
static void set_fraction(Init *init, size_t mover, size_t row, double fraction) {
    double others = share_of_others(init, mover, row);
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

/* A component that covers two clusters is often wide, so its rows are unlikely for its weight.
 * One whose rows are all alike, as on a wild value, has nothing to split. */
static void rate_by_width(const Init *init, const Mixture *fit, double *merit) {
    struct {
        double mass, last;
        bool varied;
    } homes[MAX_COMPONENTS] = {0};
    for (size_t row = 0; row < init->rows; row++) {
        size_t k = (size_t)init->assignment.home[row];
        double loglik = row_loglik(init, row);
        homes[k].varied |= homes[k].mass > 0 && loglik != homes[k].last;
        homes[k].last = loglik;
        homes[k].mass += init->freq[row];
        merit[k] -= init->freq[row] * loglik;
    }
    for (size_t k = 0; k < init->k; k++)
        merit[k] =
            homes[k].varied ? merit[k] / homes[k].mass + log(mixture_weight(fit, k)) : -INFINITY;
}

/* Where clusters differ in width, bimodality tells more. A split gains about half its logarithm on
 * each row. */
static void rate_by_bimodality(const Init *init, double *merit) {
    size_t d = init->embedding->dimensions;
    double *bimodality =
        embedding_bimodality(init->embedding, init->freq, init->assignment.home, init->k);
    for (size_t k = 0; k < init->k; k++) {
        double most = gsl_stats_max(bimodality + k * d, 1, d);
        merit[k] = most > 0 ? init_mass(init, k) * log(most / 2) : -INFINITY;
    }
    free(bimodality);
}

static void split(Init *init, const Mixture *fit, size_t mover) {
    Metric metric = (Metric)gsl_rng_uniform_int(init->random, METRIC_BIMODAL + 1);
    double *merit = NEW(double, init->k);
    if (init->embedding && metric == METRIC_BIMODAL && init->k > 2)
        rate_by_bimodality(init, merit);
    else
        rate_by_width(init, fit, merit);
    merit[mover] = -INFINITY;
    size_t host = draw_by_rank(init, merit);
    free(merit);
    bool turned = random_uniform(init->random) < ON_PRINCIPAL_AXES;
    Clustering halves = {turned ? init->principal : init->embedding, init_shares(init, host), 2,
                         metric, gsl_rng_uniform_int(init->random, MOST_SPLITTING_STEPS + 1)};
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
        split(init, fit, mover);
    else if (move == MOVE_TO_MISFIT)
        surround(init, choose_misfit(init), mover);
    else
        surround(init, gsl_rng_uniform_int(init->random, init->rows), mover);
    if (init->embedding)
        init_maximise(init, mover, init_between(init, 3e-5, 0.1), fit);
    else
        init_cross_validate(init, CROSS_VALIDATED_STEPS, fit);
}
