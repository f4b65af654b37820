#include "fit/ascent/state.h"

#include <math.h>

#include "model/ties.h"

enum { MAX_HALVINGS = 30 };

State state_new(const Encoded *encoded, size_t k, int threads) {
    return (State){pass_new(encoded, k, threads), iterate_new(encoded->model, k),
                   iterate_new(encoded->model, k), iterate_new(encoded->model, k)};
}

void state_free(State *state) {
    pass_free(&state->pass);
    iterate_free(&state->here);
    iterate_free(&state->trial);
    iterate_free(&state->probe);
}

void state_begin(State *state, const Mixture *start) {
    mixture_assign(&state->trial.at, start);
    iterate_expect(&state->trial, &state->pass);
    state_accept(state);
}

double state_try(State *state) {
    iterate_expect(&state->trial, &state->pass);
    double rise = state->trial.objective - state->here.objective;
    if (isnan(rise))
        return -INFINITY;
    return rise < 0 && rise >= -iterate_noise(&state->here, &state->pass) ? 0 : rise;
}

void state_accept(State *state) {
    Iterate left = state->here;
    state->here = state->trial;
    state->trial = left;
    iterate_maximise(&state->here, &state->pass);
}

/* Every domain is convex, so only a manifold can be left on the way between two mixtures. */
static void halve_step(State *state) {
    const double *from = state->here.at.values;
    double *to = state->here.em.values;
    for (size_t i = 0; i < state->here.at.k * state->here.at.model->size; i++)
        to[i] = from[i] + (to[i] - from[i]) / 2;
    ties_pool(&state->here.em);
}

bool state_em(State *state) {
    for (int halvings = 0;; halvings++) {
        mixture_assign(&state->trial.at, &state->here.em);
        if (state_try(state) >= 0)
            break;
        if (state->here.closed_form || halvings == MAX_HALVINGS)
            return false;
        halve_step(state);
    }
    state_accept(state);
    return true;
}
