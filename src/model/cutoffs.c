#include "model/cutoffs.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"

/* Two normals of nearly equal spread cross a second time, absurdly far out. */
static const double NEGLIGIBLE_TAIL = 1e-7;

/* A lead this small is rounding, as between components that coincide. */
static const double TIE = 1e-9;

/* Returns conditional->k where no component can give x. */
static size_t likeliest(const Conditional *conditional, double x) {
    size_t best = conditional->k;
    double highest = -INFINITY;
    for (size_t k = 0; k < conditional->k; k++) {
        double joint = conditional_log_joint(conditional, k, x);
        if (joint > highest + TIE) {
            best = k;
            highest = joint;
        }
    }
    return best;
}

typedef struct {
    const Conditional *conditional;
    size_t leader;
} Lead;

static bool still_leads(const void *context, double x) {
    const Lead *lead = context;
    return likeliest(lead->conditional, x) == lead->leader;
}

/* On a circle, a side is the half turn that begins at the cutoff. */
static double error_of(const Conditional *conditional, size_t k, Bounds wrong_side) {
    const ConditionalComponent *component = &conditional->components[k];
    double half = conditional->period / 2;
    if (half > 0)
        return exp(univariate_log_between(
            component->term, component->local, conditional->size,
            isinf(wrong_side.low) ? wrong_side.high - half : wrong_side.low,
            isinf(wrong_side.high) ? wrong_side.low + half : wrong_side.high));
    return conditional_share(conditional, k, wrong_side) /
           conditional_share(conditional, k, conditional->range);
}

/* Returns false if the change of lead within `gap` is of no interest. */
static bool describe(const Conditional *conditional, Bounds gap, Bounds observed, Cutoff *cutoff) {
    double at = gap.low / 2 + gap.high / 2;
    Bounds lower = {-INFINITY, at};
    Bounds upper = {at, INFINITY};
    size_t below = likeliest(conditional, gap.low);
    size_t above = likeliest(conditional, gap.high);
    if (below == conditional->k || above == conditional->k ||
        (at < observed.low && conditional_chance(conditional, lower) < NEGLIGIBLE_TAIL) ||
        (at > observed.high && conditional_chance(conditional, upper) < NEGLIGIBLE_TAIL))
        return false;
    *cutoff = (Cutoff){below, above, at, error_of(conditional, below, upper),
                       error_of(conditional, above, lower)};
    return true;
}

Cutoff *cutoffs_find(const Conditional *conditional, Bounds observed, size_t *count) {
    size_t n_knots = 0;
    double *knots = conditional_knots(conditional, &n_knots);
    observed = conditional->period > 0 ? conditional->range : observed;
    Cutoff *cutoffs = NEW(Cutoff, 1);
    *count = 0;
    for (size_t i = 1; i < n_knots; i++) {
        Lead lead = {conditional, likeliest(conditional, knots[i - 1])};
        for (Bounds gap = {.high = knots[i - 1]}; !still_leads(&lead, knots[i]);) {
            gap = conditional_bisect(conditional, (Bounds){gap.high, knots[i]}, still_leads, &lead);
            *count += describe(conditional, gap, observed, &cutoffs[*count]);
            cutoffs = memory_resize(cutoffs, *count + 1, sizeof *cutoffs);
            lead.leader = likeliest(conditional, gap.high);
        }
    }
    free(knots);
    return cutoffs;
}
