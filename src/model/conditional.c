#include "model/conditional.h"

#include <gsl/gsl_sort_double.h>
#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/special.h"
#include "model/family.h"
#include "model/logit.h"

enum {
    NEAR_KNOTS = 24, /* on each side of a component's median, evenly spaced */
    FAR_KNOTS = 20,  /* and beyond those, ever further apart */
    MOST_PROBES = 200,
    BISECTIONS = 40, /* a real number is then placed to 12 digits of the gap between two knots */
};

/* The knots are spaced by the distance from the median to these tails: two standard deviations, in
 * a normal distribution. */
static const double ANCHOR_TAIL = 0.025;
static const double KNOTS_TO_ANCHOR = 8;

bool conditional_applies(const Model *model) {
    for (const Term *term = model->terms; term < model->terms + model->n_terms; term++)
        if (!term_univariate(term) || term->part > 0 || term->copies > 1)
            return false;
    return true;
}

Conditional conditional_new(const Mixture *mixture, const double *row, bool typical) {
    const Model *model = mixture->model;
    const Term *main = model_main_term(model);
    Conditional conditional = {mixture->k,
                               NEW(ConditionalComponent, mixture->k),
                               term_size_of(main, row),
                               main->input.angle ? main->period : 0,
                               main->input.whole || main->input.kind == INPUT_TRIALS,
                               model->schema->truncated ? model->schema->seen
                                                        : (Bounds){-INFINITY, INFINITY}};
    if (conditional.whole)
        conditional.range =
            (Bounds){fmax(ceil(conditional.range.low), 0),
                     fmin(floor(conditional.range.high),
                          main->input.kind == INPUT_TRIALS ? conditional.size : 0x1p53)};
    if (conditional.period > 0 && !model->schema->truncated)
        conditional.range = (Bounds){0, conditional.period};
    double weights[MAX_COMPONENTS];
    logit_weights_at(mixture, row, weights);
    for (const Term *term = model->terms; term < model->terms + model->n_terms; term++)
        for (size_t k = term->first; k < term_end(term, mixture->k); k++) {
            ConditionalComponent *component = &conditional.components[k];
            *component = (ConditionalComponent){term, .weight = typical ? mixture_weight(mixture, k)
                                                                        : weights[k]};
            univariate_at(term, mixture_params(mixture, k, term),
                          typical ? NULL : row + term->extra_place + term->censored,
                          component->local);
            if (term->family->univariate->prepare)
                term->family->univariate->prepare(term, component->local, component->constants);
        }
    return conditional;
}

void conditional_free(Conditional *conditional) {
    free(conditional->components);
    *conditional = (Conditional){0};
}

double conditional_log_joint(const Conditional *conditional, size_t k, double x) {
    const ConditionalComponent *component = &conditional->components[k];
    return log(component->weight) + univariate_log_density(component->term, component->local,
                                                           component->constants, x,
                                                           conditional->size);
}

double conditional_log_density(const Conditional *conditional, double x) {
    double total = -INFINITY;
    for (size_t k = 0; k < conditional->k; k++) {
        double term = conditional_log_joint(conditional, k, x);
        if (term > -INFINITY)
            total = fmax(total, term) + log1p(exp(-fabs(total - term)));
    }
    return total;
}

double conditional_share(const Conditional *conditional, size_t k, Bounds bounds) {
    const ConditionalComponent *component = &conditional->components[k];
    double low = fmax(bounds.low, conditional->range.low);
    double high = fmin(bounds.high, conditional->range.high);
    return low > high ? 0
                      : exp(univariate_log_between(
                            component->term, component->local, conditional->size, low,
                            high < 0x1p53 || !conditional->whole ? high : INFINITY));
}

double conditional_chance(const Conditional *conditional, Bounds bounds) {
    double chance = 0;
    for (size_t k = 0; k < conditional->k; k++)
        chance += conditional->components[k].weight * conditional_share(conditional, k, bounds);
    return chance;
}

/* What stretches a component's support over the whole line. */
static Link axis_of(const Conditional *conditional, size_t k) {
    Support support = conditional->components[k].term->family->input.support;
    if (conditional->whole || support == SUPPORT_REAL)
        return LINK_IDENTITY;
    return support == SUPPORT_UNIT || support == SUPPORT_PROBABILITY ? LINK_LOGIT : LINK_LOG;
}

/* Roughly where, on its axis, component k leaves `share` below: to a fifth of the nearer tail. */
static double rough_quantile(const Conditional *conditional, size_t k, double share, double from) {
    const ConditionalComponent *component = &conditional->components[k];
    Bounds bracket = {-INFINITY, INFINITY};
    double step = fmax(fabs(from) / 4, 1);
    double at = from;
    for (size_t probe = 0; probe < MOST_PROBES; probe++) {
        double below =
            exp(univariate_log_between(component->term, component->local, conditional->size,
                                       -INFINITY, link_invert(axis_of(conditional, k), at)));
        if (fabs(below - share) < fmin(share, 1 - share) / 5 ||
            (conditional->whole && bracket.high - bracket.low <= 1))
            break;
        *(below < share ? &bracket.low : &bracket.high) = at;
        at = isinf(bracket.high - bracket.low) ? at + (below < share ? step : -step)
                                               : (bracket.low + bracket.high) / 2;
        step *= 4;
    }
    return at;
}

/* An angle's knots spread from its direction, and are put back into the cycle. */
static double *add_angle_knots(const ConditionalComponent *component, double *knots) {
    const Term *term = component->term;
    double near = fmin(term->family->spread(term, component->local, 0) * 2 / KNOTS_TO_ANCHOR,
                       term->period / (4 * NEAR_KNOTS));
    for (int i = 1 - NEAR_KNOTS - FAR_KNOTS; i < NEAR_KNOTS + FAR_KNOTS; i++) {
        double beyond = fmax(abs(i) - NEAR_KNOTS, 0) / FAR_KNOTS;
        double turn = near * fmin(abs(i), NEAR_KNOTS) * (1 - beyond) + term->period / 2 * beyond;
        *knots++ = angle_wrap(component->local[0] + copysign(turn, i), term->period);
    }
    *knots++ = 0;
    *knots++ = term->period;
    return knots;
}

static double *add_knots(const Conditional *conditional, size_t k, double *knots) {
    const ConditionalComponent *component = &conditional->components[k];
    if (component->term->family->input.angle)
        return add_angle_knots(component, knots);
    Link axis = axis_of(conditional, k);
    double mean =
        link_apply(axis, univariate_mean(component->term, component->local, conditional->size));
    double median = rough_quantile(conditional, k, 0.5, isfinite(mean) ? mean : 0);
    *knots++ = link_invert(axis, median);
    for (int side = -1; side <= 1; side += 2) {
        double anchor =
            rough_quantile(conditional, k, side < 0 ? ANCHOR_TAIL : 1 - ANCHOR_TAIL, median);
        double step = side * fmax(fabs(anchor - median) / KNOTS_TO_ANCHOR, conditional->whole);
        for (int i = 1; i <= NEAR_KNOTS + FAR_KNOTS; i++)
            *knots++ = link_invert(
                axis,
                median +
                    step * (i <= NEAR_KNOTS ? i : ldexp(NEAR_KNOTS, 2 * (i - NEAR_KNOTS) - 1)));
    }
    return knots;
}

double *conditional_knots(const Conditional *conditional, size_t *count) {
    size_t made = conditional->k * (1 + 2 * (NEAR_KNOTS + FAR_KNOTS));
    double *knots = NEW(double, made);
    double *end = knots;
    for (size_t k = 0; k < conditional->k; k++)
        end = add_knots(conditional, k, end);
    gsl_sort(knots, 1, made);
    *count = 0;
    for (size_t i = 0; i < made; i++) {
        double x =
            fmin(fmax(conditional->whole ? round(knots[i]) : knots[i], conditional->range.low),
                 conditional->range.high);
        if (isfinite(x) && (*count == 0 || x > knots[*count - 1]))
            knots[(*count)++] = x;
    }
    return knots;
}

/* Knots near 0 can be many powers of ten apart. */
double conditional_between(const Conditional *conditional, double low, double high) {
    double middle = low > 0 && high > 4 * low ? sqrt(low) * sqrt(high) : low / 2 + high / 2;
    middle = conditional->whole ? floor(middle) : middle;
    return middle > low && middle < high ? middle : NAN;
}

Bounds conditional_bisect(const Conditional *conditional, Bounds bounds, Predicate *holds,
                          const void *context) {
    bool at_low = holds(context, bounds.low);
    for (size_t i = 0; i < BISECTIONS || conditional->whole; i++) {
        double middle = conditional_between(conditional, bounds.low, bounds.high);
        if (isnan(middle))
            break;
        *(holds(context, middle) == at_low ? &bounds.low : &bounds.high) = middle;
    }
    return bounds;
}
