/* Accelerated steps, for every family: BFGS seeded with the EM step, or with Newton's once the
 * curvature has been measured. */
#pragma once

#include "fit/ascent/hessian.h"
#include "fit/ascent/lbfgs.h"
#include "fit/ascent/state.h"
#include "model/result.h"

typedef struct {
    Transform transform;
    Lbfgs lbfgs;
    Hessian hessian; /* empty unless measured in this chart */
    Place here, next;
    double *origin, *step, *scratch; /* [chart capacity] */
    double stretch;                  /* above 1 while the objective keeps rising in a line */
} Accelerator;

/* What is left of the ascent, as far as can be told. */
typedef struct {
    double gain;
    double distance; /* as mixture_distance() measures it */
} Outlook;

Accelerator accelerator_new(const Model *model, size_t k);
void accelerator_free(Accelerator *accelerator);

/* Starts afresh where the walk stands. `fresh` says that its pass was last run there. */
void accelerator_restart(Accelerator *accelerator, State *state, bool fresh);

/* Measures the curvature here, at a pass for each coordinate, so that Newton's steps follow. */
void accelerator_measure(Accelerator *accelerator, State *state);

/* Plans the next step, and tells how far it would go. */
Outlook accelerator_plan(Accelerator *accelerator, State *state);

/* Takes the planned step, or a shorter one, or else EM's. False if not even that rises. */
bool accelerator_step(Accelerator *accelerator, State *state, Step *kind);
