/* Where an ascent stands, and the one rule of all its steps: try a mixture, and go there only if
 * the objective does not fall. */
#pragma once

#include "fit/ascent/iterate.h"

typedef struct {
    Pass pass;
    Iterate here;  /* with its EM step */
    Iterate trial; /* after a step, the point that was left */
    Iterate probe; /* for looking around */
} State;

State state_new(const Encoded *encoded, size_t k, int threads);
void state_free(State *state);

void state_begin(State *state, const Mixture *start);

/* Evaluates state->trial.at, and returns by how much its objective is higher. A fall that rounding
 * can explain counts as 0, and NAN as -INFINITY. */
double state_try(State *state);

/* Moves to the trial, which must be the last thing evaluated. */
void state_accept(State *state);

/* Takes the EM step, halved as often as a general M-step needs. In exact arithmetic it cannot
 * fall: false means that precision has run out. */
bool state_em(State *state);
