/* Where an ascent stands, and the one rule of all its steps: try a mixture, and go there only if
 * the objective does not fall. */
#pragma once

#include "fit/point.h"

typedef struct {
    Pass pass;
    Point here;  /* with its EM step */
    Point trial; /* after a step, the point that was left */
    Point probe; /* for looking around */
} Walk;

Walk walk_new(const Binding *binding, size_t k, int threads);
void walk_free(Walk *walk);

void walk_begin(Walk *walk, const Mixture *start);

/* Evaluates walk->trial.at, and returns by how much its objective is higher. A fall that rounding
 * can explain counts as 0, and NAN as -INFINITY. */
double walk_try(Walk *walk);

/* Moves to the trial, which must be the last thing evaluated. */
void walk_accept(Walk *walk);

/* Takes the EM step. In exact arithmetic it cannot fall: false means that precision has run out. */
bool walk_em(Walk *walk);
