#include "fit/ascent/boundary.h"

#include <math.h>

#include "base/matrix.h"
#include "fit/ascent/distance.h"
#include "model/ties.h"

enum { TOWING_STEPS = 5 };

/* Gaps from a boundary, as shares of the parameter's magnitude. */
static const double NEAR = 1e-6;
static const double PROBE = 0x1p-36; /* 1 - PROBE is exact */

/* A value near a boundary. */
typedef struct {
    double gap;
    double growth; /* the factor by which one EM step multiplies the gap */
} Edge;

/* Returns the gap that the value should have. */
typedef double EdgeRule(Edge edge, double setting);

static bool adjust_param(Mixture *mixture, const Mixture *em, size_t k, const Param *param,
                         EdgeRule *rule, double setting) {
    double magnitude = param_magnitude(mixture, param);
    double *values = mixture_component(mixture, k) + param->offset;
    const double *next = mixture_component(em, k) + param->offset;
    bool changed = false;
    for (size_t i = 0; i < param->size; i++) {
        bool upper = param->domain == DOMAIN_UNIT && values[i] > 0.5;
        double gap = upper ? 1 - values[i] : values[i] / magnitude;
        if (gap >= NEAR || !(mixture_freedom(mixture, k)[param->offset + i] & VALUE_MOVES))
            continue;
        double wanted =
            rule((Edge){gap, (upper ? 1 - next[i] : next[i] / magnitude) / gap}, setting);
        if (wanted != gap)
            values[i] = upper ? 1 - wanted : wanted * magnitude;
        changed |= wanted != gap;
    }
    if (changed && param->domain == DOMAIN_SIMPLEX)
        mixture_normalise_spans(mixture, k, param);
    return changed;
}

/* Makes the trial a copy of `from` with `rule` applied. Returns whether that changed anything. */
static bool adjust(State *state, const Iterate *from, EdgeRule *rule, double setting) {
    Mixture *mixture = &state->trial.at;
    const Model *model = mixture->model;
    bool changed = false;
    mixture_assign(mixture, &from->at);
    for (const Param *param = model->params; param < model->params + model->n_params; param++) {
        if (!domain_is_closed(param->domain))
            continue;
        for (size_t k = 0; k < mixture->k; k++)
            changed |= adjust_param(mixture, &from->em, k, param, rule, setting);
        ties_follow(mixture, param);
    }
    if (changed)
        mixture_normalise_weights(mixture);
    return changed;
}

static double land(Edge edge, double most_growth) {
    return edge.growth <= most_growth ? 0 : edge.gap;
}

/* A value can be tiny and yet right, as a mutation rate is. EM then leaves it where it is. So if
 * landing all of them fails, land only those that EM is shrinking. */
bool boundary_land(State *state) {
    const double most_growth[] = {1 + 1e-7, 1 - 1e-4};
    for (size_t i = 0; i < 2 && adjust(state, &state->here, land, most_growth[i]); i++)
        if (state_try(state) >= 0) {
            state_accept(state);
            return true;
        }
    return false;
}

static double lift(Edge edge, double gap) {
    return edge.gap == 0 ? gap : edge.gap;
}

/* Values that were lifted for the probe, and did not grow, go back. */
static double release(Edge edge, double gap) {
    if (edge.growth > 1 + 1e-7)
        return fmax(gap, edge.gap);
    return fabs(edge.gap / PROBE - 1) < 1e-3 ? 0 : edge.gap;
}

static double grows(Edge edge, double unused) {
    (void)unused;
    return edge.growth > 1 + 1e-7 ? NEAR : edge.gap;
}

/* A component that starts on a boundary can explain no row, and is emptied before it can leave. */
static bool is_stranded(const Mixture *mixture, size_t k, const Param *centre) {
    if (mixture_weight(mixture, k) > 0 || mixture_holds_weight(mixture, k) ||
        !domain_is_closed(centre->domain) ||
        mixture_block_freedom(mixture, k, centre) != VALUE_FREE)
        return false;
    for (size_t i = 0; i < centre->size; i++) {
        double value = mixture_component(mixture, k)[centre->offset + i];
        if (value == 0 || (value == 1 && centre->domain == DOMAIN_UNIT))
            return true;
    }
    return false;
}

static void tow(State *state, size_t k, const Param *centre, const Mixture *to) {
    const Mixture *here = &state->here.at;
    double *values = mixture_component(&state->probe.at, k) + centre->offset;
    double others = 0;
    for (size_t other = centre->term->first; other < term_end(centre->term, here->k); other++)
        others += mixture_weight(here, other);
    for (size_t i = 0; i < centre->size; i++)
        values[i] =
            to ? mixture_component(to, k)[centre->offset + i] : values[i] * (1 - others / 2);
    for (size_t other = centre->term->first; !to && other < term_end(centre->term, here->k);
         other++)
        vector_add(values, mixture_weight(here, other) / 2,
                   mixture_component(here, other) + centre->offset, centre->size);
}

/* With no weight, a stranded component can be moved at no cost: halfway to the mixture's mean if
 * `to` is NULL, and otherwise to where it is in `to`. Returns whether there was one. */
static bool tow_stranded(State *state, const Mixture *to) {
    const Model *model = state->here.at.model;
    bool towed = false;
    for (const Param *param = model->params; param < model->params + model->n_params; param++)
        for (size_t k = 0; param->centre && k < state->here.at.k; k++)
            if (is_stranded(&state->here.at, k, param)) {
                tow(state, k, param, to);
                towed = true;
            }
    return towed;
}

/* On the boundary the slope is 0/0. Just off it, one EM step grows the gap if the slope is uphill.
 */
static const Iterate *probe_off_boundary(State *state) {
    if (!adjust(state, &state->here, lift, PROBE))
        return &state->here;
    mixture_assign(&state->probe.at, &state->trial.at);
    tow_stranded(state, NULL);
    for (int step = 0; step == 0 || (step < TOWING_STEPS && tow_stranded(state, &state->probe.em));
         step++) {
        iterate_expect(&state->probe, &state->pass);
        iterate_maximise(&state->probe, &state->pass);
    }
    return &state->probe;
}

bool boundary_leave(State *state) {
    const Iterate *probe = probe_off_boundary(state);
    if (!adjust(state, probe, grows, 0))
        return false;
    const double gaps[] = {1e-2, 1e-3, 1e-4, 1e-6, 1e-8, 1e-10};
    for (size_t i = 0; i < sizeof gaps / sizeof *gaps; i++)
        if (adjust(state, probe, release, gaps[i]) &&
            state_try(state) > iterate_noise(&state->here, &state->pass)) {
            state_accept(state);
            return true;
        }
    return false;
}
