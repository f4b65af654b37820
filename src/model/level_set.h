/* The chance of all the values of one number that are no more likely than a given one. */
#pragma once

#include "model/conditional.h"

/* A density, cut into stretches over which it only rises or only falls. */
typedef struct {
    Conditional conditional;
    size_t count;
    double *knots, *heights; /* [count]: the log density at each knot */
    double total;            /* the chance of the values that can be seen */
} LevelSets;

/* Takes over the conditional. */
LevelSets level_sets_new(Conditional conditional);
void level_sets_free(LevelSets *sets);

double level_sets_tail(const LevelSets *sets, double x);

/* The highest log density that counts as no more than this one, so that ties survive rounding. */
static inline double level_with_ties(double log_density) {
    return log_density + 1e-10 + 1e-13 * __builtin_fabs(log_density);
}
