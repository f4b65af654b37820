/* Accelerated steps, for every family: BFGS seeded with the EM step, or with Newton's once the
 * curvature has been measured. */
#pragma once

#include "fit/curvature.h"
#include "fit/secants.h"
#include "fit/walk.h"
#include "model/result.h"

typedef struct {
    Chart chart;
    Secants secants;
    Curvature curvature; /* empty unless measured in this chart */
    Place here, next;
    double *origin, *step, *scratch; /* [chart capacity] */
    double stretch;                  /* above 1 while the objective keeps rising in a line */
} Leaper;

/* What is left of the ascent, as far as can be told. */
typedef struct {
    double gain;
    double distance; /* as mixture_distance() measures it */
} Outlook;

Leaper leaper_new(const Model *model, size_t k);
void leaper_free(Leaper *leaper);

/* Starts afresh where the walk stands. `fresh` says that its pass was last run there. */
void leaper_restart(Leaper *leaper, Walk *walk, bool fresh);

/* Measures the curvature here, at a pass for each coordinate, so that Newton's steps follow. */
void leaper_measure(Leaper *leaper, Walk *walk);

/* Plans the next step, and tells how far it would go. */
Outlook leaper_plan(Leaper *leaper, Walk *walk);

/* Takes the planned step, or a shorter one, or else EM's. False if not even that rises. */
bool leaper_step(Leaper *leaper, Walk *walk, Step *kind);
