#include "fit/search/schedule.h"

#include "base/memory.h"

enum { MOST_RESAMPLINGS = 8 };

/* The order of starts, over and over. */
static const Start SCHEDULE[] = {
    {FRESH, .method = INIT_KMEANS},
    {FRESH, .method = INIT_KMEANS_NATURAL},
    {LEADER, .move = MOVE_SPLIT},
    {CHALLENGER, INIT_PARTITION, .move = MOVE_SPLIT},
    {FRESH, .method = INIT_KMEANS_PRINCIPAL},
    {FRESH, .method = INIT_KMEANS_BIMODAL},
    {LEADER, .move = MOVE_TO_MISFIT},
    {FRESH, .method = INIT_RANDOM_ROWS},
    {LEADER, .resample = true},
    {CHALLENGER, INIT_KMEANS_SEEDS, .move = MOVE_SPLIT},
    {FRESH, .method = INIT_RANDOM_ROWS},
    {LEADER, .move = MOVE_ANYWHERE},
    {FRESH, .method = INIT_PARTITION},
    {CHALLENGER, INIT_RANDOM_ROWS, .move = MOVE_TO_MISFIT},
    {LEADER, .resample = true},
    {CHALLENGER, INIT_KMEANS_BIMODAL, .resample = true},
    {FRESH, .method = INIT_RANDOM_ROWS},
    {LEADER, .move = MOVE_SPLIT},
    {FRESH, .method = INIT_KMEANS_SEEDS},
    {CHALLENGER, INIT_RANDOM_ROWS, .move = MOVE_SPLIT},
    {LEADER, .resample = true},
    {CHALLENGER, INIT_PARTITION, .resample = true},
    {FRESH, .method = INIT_RANDOM_ROWS},
    {CHALLENGER, INIT_PARTITION, .move = MOVE_ANYWHERE},
};

/* With one coordinate all metrics are alike, so these stand in for the k-means starts. */
static const InitMethod IN_ONE_COORDINATE[INIT_KMEANS_SEEDS] = {
    [INIT_KMEANS] = INIT_KMEANS,
    [INIT_KMEANS_NATURAL] = INIT_KMEANS_SEEDS,
    [INIT_KMEANS_BIMODAL] = INIT_RANDOM_ROWS,
    [INIT_KMEANS_PRINCIPAL] = INIT_PARTITION,
};

/* These come first, where there is a fit of K - 1. */
static const Start GROWTH[] = {
    {GROWN, .move = MOVE_SPLIT},
    {GROWN, .move = MOVE_TO_MISFIT},
};

Start schedule_start(size_t number, bool grown, size_t coordinates) {
    size_t n_growth = grown ? LENGTH(GROWTH) : 0;
    if (number < n_growth)
        return GROWTH[number];
    Start start = SCHEDULE[(number - n_growth) % LENGTH(SCHEDULE)];
    if (coordinates == 1 && start.method < INIT_KMEANS_SEEDS)
        start.method = IN_ONE_COORDINATE[start.method];
    return start;
}

void schedule_make(const Start *start, Init *init, Mixture *mixture) {
    if (start->origin == FRESH) {
        init_start(init, start->method, mixture);
    } else if (start->resample) {
        init_expect(init, mixture);
        init_cross_validate(init, 1 + gsl_rng_uniform_int(init->random, MOST_RESAMPLINGS), mixture);
    } else if (start->origin != EARLIER) {
        split_merge(init, start->move, mixture);
    }
}
