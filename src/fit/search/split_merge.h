/* Starts made from a good fit: the K - 1 fit that is left when one component is taken out, plus a
 * new component. A local optimum usually has most of its components right, so this mends it far
 * sooner than a fresh start would. */
#pragma once

#include "fit/ascent/run.h"
#include "fit/search/init.h"

typedef enum {
    SEAT_AT_PEAK,   /* where `max_gain` points; in other families, as SEAT_AT_MISFIT */
    SEAT_AT_MISFIT, /* around a badly fitted row */
    SEAT_ANYWHERE,  /* around any row */
    SEAT_IN_SPLIT,  /* in part of another component */
} Seat;

/* Moves one component of `fit`, an empty one if there is any. False if all are held in place. */
bool reseat(Seeder *seeder, Runner *runner, const Mixture *fit, Seat seat, Mixture *start);
