#include "fit/ascent/state.h"

#include <math.h>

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

bool state_em(State *state) {
    mixture_assign(&state->trial.at, &state->here.em);
    if (state_try(state) < 0)
        return false;
    state_accept(state);
    return true;
}
