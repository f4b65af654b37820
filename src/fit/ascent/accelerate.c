#include "fit/ascent/accelerate.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/matrix.h"
#include "base/memory.h"
#include "fit/ascent/distance.h"

enum { MAX_TRIALS = 3 };

/* In a chart's coordinates: how far a step may exceed the plain one, and how far from its centre
 * the chart is trusted. */
static const double REACH = 0.5;
static const double TRUSTED_RADIUS = 3;

Accelerator accelerator_new(const Model *model, size_t k) {
    size_t capacity = transform_capacity(model, k);
    double *vectors = memory_resize(NULL, 3 * capacity, sizeof(double));
    return (Accelerator){.transform = transform_new(model, k),
                         .lbfgs = lbfgs_new(capacity),
                         .here = place_new(capacity),
                         .next = place_new(capacity),
                         .origin = vectors,
                         .step = vectors + capacity,
                         .scratch = vectors + 2 * capacity};
}

void accelerator_free(Accelerator *accelerator) {
    transform_free(&accelerator->transform);
    lbfgs_free(&accelerator->lbfgs);
    hessian_free(&accelerator->hessian);
    place_free(&accelerator->here);
    place_free(&accelerator->next);
    free(accelerator->origin);
}

/* Completes `place`, whose coordinates are those of the point that the pass was last run at. */
static void survey(Accelerator *accelerator, State *state, Place *place) {
    const Transform *transform = &accelerator->transform;
    iterate_differentiate(&state->here, &state->pass);
    transform_gradient(transform, &state->here.at, place->coordinates, state->here.slopes,
                       place->gradient);
    if (accelerator->hessian.size) {
        hessian_step(&accelerator->hessian, place->gradient, place->plain_step);
    } else {
        transform_pack(transform, &state->here.em, place->coordinates, place->plain_step);
        vector_add(place->plain_step, -1, place->coordinates, transform->size);
    }
}

void accelerator_restart(Accelerator *accelerator, State *state, bool fresh) {
    if (!fresh)
        iterate_expect(&state->here, &state->pass);
    transform_centre(&accelerator->transform, &state->here.at, accelerator->here.coordinates);
    memcpy(accelerator->origin, accelerator->here.coordinates,
           accelerator->transform.size * sizeof(double));
    lbfgs_reset(&accelerator->lbfgs, accelerator->transform.size);
    hessian_free(&accelerator->hessian);
    accelerator->stretch = 1;
    survey(accelerator, state, &accelerator->here);
}

void accelerator_measure(Accelerator *accelerator, State *state) {
    HessianSite site = {&state->pass,
                        &accelerator->transform,
                        &state->here.at,
                        accelerator->here.coordinates,
                        accelerator->here.gradient,
                        &state->probe};
    hessian_free(&accelerator->hessian);
    if (!hessian_measure(&accelerator->hessian, &site, hessian_differences)) {
        accelerator_restart(accelerator, state, false);
        return;
    }
    hessian_step(&accelerator->hessian, accelerator->here.gradient, accelerator->here.plain_step);
    lbfgs_reset(&accelerator->lbfgs, accelerator->transform.size);
    accelerator->stretch = 1;
}

/* Sets the trial, and next.coordinates, a share of the way along the step. */
static void aim(Accelerator *accelerator, State *state, double share) {
    size_t n = accelerator->transform.size;
    memcpy(accelerator->next.coordinates, accelerator->here.coordinates, n * sizeof(double));
    vector_add(accelerator->next.coordinates, share, accelerator->step, n);
    mixture_assign(&state->trial.at, &state->here.at);
    transform_unpack(&accelerator->transform, accelerator->next.coordinates, &state->trial.at);
}

static double slope_along_step(const Accelerator *accelerator, const Place *place) {
    return vector_dot(place->gradient, accelerator->step, accelerator->transform.size);
}

Outlook accelerator_plan(Accelerator *accelerator, State *state) {
    size_t n = accelerator->transform.size;
    lbfgs_step(&accelerator->lbfgs, &accelerator->here, accelerator->step, accelerator->scratch);
    if (!(slope_along_step(accelerator, &accelerator->here) > 0)) {
        lbfgs_reset(&accelerator->lbfgs, n);
        memcpy(accelerator->step, accelerator->here.plain_step, n * sizeof(double));
    }
    double gain = accelerator->stretch * slope_along_step(accelerator, &accelerator->here) / 2;
    double distance = mixture_distance(&state->here.at, &state->here.em);
    if (!isfinite(gain))
        return (Outlook){fabs(state->here.objective - state->trial.objective), distance};
    aim(accelerator, state, 1);
    return (Outlook){fabs(gain),
                     fmax(distance, mixture_distance(&state->here.at, &state->trial.at))};
}

static double first_share(const Accelerator *accelerator) {
    double share = accelerator->stretch;
    for (size_t i = 0; i < accelerator->transform.size; i++) {
        double reach =
            REACH + (accelerator->hessian.size ? 0 : fabs(accelerator->here.plain_step[i]));
        if (share * fabs(accelerator->step[i]) > reach)
            share = reach / fabs(accelerator->step[i]);
    }
    return share;
}

/* Backtracks to the top of the parabola through what each failed trial showed. Returns the share
 * of the step that was taken, or 0. */
static double search_line(Accelerator *accelerator, State *state) {
    double slope = slope_along_step(accelerator, &accelerator->here);
    double share = first_share(accelerator);
    for (int trial = 0; trial < MAX_TRIALS && slope > 0 && isfinite(slope); trial++) {
        aim(accelerator, state, share);
        mixture_constrain(&state->trial.at, &state->pass);
        double rise = state_try(state);
        if (rise >= 0) {
            state_accept(state);
            return share;
        }
        share *= fmax(0.05, share * slope / (2 * (share * slope - rise)));
    }
    return 0;
}

/* Whether EM would move a value that has no coordinate, such as a dispersion of 0. */
static bool em_leaves_coordinates(const State *state) {
    const Mixture *at = &state->here.at;
    for (size_t i = 0; i < at->k * at->model->size; i++)
        if ((at->values[i] == 0 || at->values[i] == 1) && state->here.em.values[i] != at->values[i])
            return true;
    return false;
}

static bool is_far_from_origin(const Accelerator *accelerator) {
    for (size_t i = 0; i < accelerator->transform.size; i++)
        if (!(fabs(accelerator->next.coordinates[i] - accelerator->origin[i]) < TRUSTED_RADIUS))
            return true;
    return false;
}

/* Learns from the move to `next`, which took `share` of the planned step. */
static void arrive(Accelerator *accelerator, State *state, double share) {
    survey(accelerator, state, &accelerator->next);
    bool straight = slope_along_step(accelerator, &accelerator->next) >
                    0.9 * slope_along_step(accelerator, &accelerator->here);
    size_t known = accelerator->lbfgs.count;
    lbfgs_add(&accelerator->lbfgs, &accelerator->here, &accelerator->next);
    accelerator->stretch =
        straight && share >= 1 && accelerator->lbfgs.count == known ? 3 * share : 1;
    Place left = accelerator->here;
    accelerator->here = accelerator->next;
    accelerator->next = left;
}

bool accelerator_step(Accelerator *accelerator, State *state, Step *kind) {
    bool leaves = em_leaves_coordinates(state);
    bool newton = accelerator->hessian.size > 0;
    bool is_em = !newton && accelerator->lbfgs.count == 0 && accelerator->stretch == 1;
    double share = leaves || is_em ? 0 : search_line(accelerator, state);
    *kind = share == 0 ? STEP_EM : newton && !accelerator->lbfgs.count ? STEP_NEWTON : STEP_BFGS;
    if (share == 0) {
        if (!state_em(state))
            return false;
        transform_pack(&accelerator->transform, &state->here.at, accelerator->here.coordinates,
                       accelerator->next.coordinates);
    }
    if (leaves || (share == 0 && !is_em) || is_far_from_origin(accelerator))
        accelerator_restart(accelerator, state, true);
    else
        arrive(accelerator, state, is_em ? 1 : share);
    return true;
}
