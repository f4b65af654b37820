#include "model/level_set.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"

enum { REFINEMENTS = 30, SECANT_STEPS = 8 };

/* Moves knot i, which is higher (`sign` 1) or lower (-1) than both its neighbours, onto the turning
 * point between them. */
static void refine(LevelSets *sets, size_t i, double sign) {
    double ends[2] = {sets->knots[i - 1], sets->knots[i + 1]};
    for (size_t step = 0; step < 2 * REFINEMENTS; step++) {
        size_t side = step % 2;
        double best = sets->knots[i];
        double x =
            conditional_between(&sets->conditional, fmin(best, ends[side]), fmax(best, ends[side]));
        if (isnan(x))
            continue;
        double height = conditional_log_density(&sets->conditional, x);
        if (sign * height > sign * sets->heights[i]) {
            ends[1 - side] = best;
            sets->knots[i] = x;
            sets->heights[i] = height;
        } else {
            ends[side] = x;
        }
    }
}

LevelSets level_sets_new(Conditional conditional) {
    LevelSets sets = {conditional, .total = conditional_chance(&conditional, conditional.range)};
    sets.knots = conditional_knots(&conditional, &sets.count);
    double *heights = sets.heights = NEW(double, sets.count);
    for (size_t i = 0; i < sets.count; i++)
        heights[i] = conditional_log_density(&conditional, sets.knots[i]);
    for (size_t i = 1; i + 1 < sets.count; i++) {
        if (heights[i] > heights[i - 1] && heights[i] >= heights[i + 1])
            refine(&sets, i, 1);
        else if (heights[i] < heights[i - 1] && heights[i] < heights[i + 1])
            refine(&sets, i, -1);
    }
    return sets;
}

void level_sets_free(LevelSets *sets) {
    conditional_free(&sets->conditional);
    free(sets->knots);
    free(sets->heights);
    *sets = (LevelSets){0};
}

typedef struct {
    const Conditional *conditional;
    double level;
} Level;

static bool is_under(const void *context, double x) {
    const Level *level = context;
    return conditional_log_density(level->conditional, x) <= level->level;
}

/* Where the density passes the level between knots i - 1 and i. The secant method finds that in a
 * few steps wherever the density is smooth. */
static Bounds crossing(const LevelSets *sets, size_t i, const Level *level) {
    Bounds gap = {sets->knots[i - 1], sets->knots[i]};
    double at[2] = {gap.low, gap.high};
    double excess[2] = {sets->heights[i - 1] - level->level, sets->heights[i] - level->level};
    for (size_t step = 0; step < SECANT_STEPS && !sets->conditional.whole; step++) {
        double x = at[1] - excess[1] * (at[1] - at[0]) / (excess[1] - excess[0]);
        if (!(x >= gap.low && x <= gap.high))
            break;
        at[0] = at[1];
        excess[0] = excess[1];
        at[1] = x;
        excess[1] = conditional_log_density(&sets->conditional, x) - level->level;
        if (fabs(excess[1]) < 1e-9 * fmin(fabs(sets->heights[i] - sets->heights[i - 1]), 1))
            return (Bounds){x, x};
    }
    return conditional_bisect(&sets->conditional, gap, is_under, level);
}

double level_sets_tail(const LevelSets *sets, double x) {
    const Conditional *conditional = &sets->conditional;
    double height = conditional_log_density(conditional, x);
    if (height == -INFINITY)
        return 0;
    Level level = {conditional, level_with_ties(height)};
    double tail = 0;
    double start = -INFINITY; /* of the stretch that is under the level */
    bool under = sets->heights[0] <= level.level;
    for (size_t i = 1; i < sets->count; i++) {
        if ((sets->heights[i] <= level.level) == under)
            continue;
        Bounds gap = crossing(sets, i, &level);
        tail += under ? conditional_chance(conditional, (Bounds){start, gap.low}) : 0;
        start = gap.high;
        under = !under;
    }
    tail += under ? conditional_chance(conditional, (Bounds){start, INFINITY}) : 0;
    return fmin(tail / sets->total, 1);
}
