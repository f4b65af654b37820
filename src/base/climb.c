/* The secant method inside a bracket. GSL's solvers need the bracket first, which costs more than
 * the whole of this when the start is close, as it is from one EM step to the next. */
#include "base/climb.h"

#include <math.h>
#include <stdbool.h>

enum { MAX_PROBES = 200, SECANT_PROBES = 30 };

/* The second probe is so near that the first secant is Newton's step. */
static const double NUDGE = 1e-5;

/* The slope is positive at `low` and negative at `high`. An end not yet found is NAN. */
typedef struct {
    double low, high;
} Bracket;

/* The secant's proposal if it is sensible. While the bracket is open a step is at most a factor of
 * 8, so as not to jump over a maximum. */
static double safeguard(double proposal, Bracket bracket, double small, double upper) {
    if (isnan(bracket.high)) {
        double limit = fmin(upper, 8 * fmax(bracket.low, small));
        return proposal > bracket.low && proposal < limit ? proposal : limit;
    }
    if (isnan(bracket.low)) {
        double limit = bracket.high > small ? bracket.high / 8 : 0;
        return proposal > limit && proposal < bracket.high ? proposal : limit;
    }
    bool inside = proposal > bracket.low && proposal < bracket.high;
    return inside ? proposal : (bracket.low + bracket.high) / 2;
}

/* The secant's error goes as the product of those of the two points that it was drawn through. */
static bool has_converged(double secant, double x, double last_x, double room) {
    double step = fabs(secant - x);
    return fabs(x - last_x) <= 0.1 * x &&
           (step <= 1e-12 * x || step * fabs(secant - last_x) <= 1e-11 * room * room);
}

double climb(Slope *slope, const void *context, double start, double small, double upper) {
    Bracket bracket = {NAN, NAN};
    double x = start;
    double last_x = NAN;
    double last_slope = NAN;
    for (int probe = 0; probe < MAX_PROBES; probe++) {
        double here = slope(x, context);
        if (!(here > 0 ? x < upper : here < 0 && x > 0))
            return x;
        *(here > 0 ? &bracket.low : &bracket.high) = x;
        double secant = x - here * (x - last_x) / (here - last_slope);
        double room = x < upper - x ? x : upper - x;
        if (probe == 0)
            secant = x + (here > 0 ? NUDGE : -NUDGE) * room;
        if (has_converged(secant, x, last_x, room))
            return fmin(secant, upper);
        bool stuck = probe > SECANT_PROBES && probe % 2;
        last_x = x;
        last_slope = here;
        x = safeguard(stuck ? NAN : secant, bracket, small, upper);
    }
    return x;
}
