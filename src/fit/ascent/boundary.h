/* Steps onto and off the boundaries: a chance of 0 or 1, a rate of 0, an empty component. EM only
 * creeps toward a boundary and never leaves one, so both are tested outright. Each function tells
 * whether it moved. */
#pragma once

#include "fit/ascent/state.h"

/* Puts values that have nearly reached a boundary exactly on it. */
bool boundary_land(State *state);

/* Lifts values off a boundary if the objective rises that way. */
bool boundary_leave(State *state);
