/* Rounds of short runs from many starts, on one data set. A start depends only on the seed, its
 * number and the earlier rounds, so threads change nothing. */
#pragma once

#include "fit/search/candidates.h"

typedef struct {
    const Encoded *encoded;
    const FitOptions *options;
    const Mixture *blank; /* from start_new() */
    const Mixture *grown; /* the K - 1 fit with an empty component added, or NULL */
    size_t n_given;
    const Mixture *given[FIELD_SIZE]; /* starts to run first */
    uint64_t stream;                  /* where the numbering of random streams begins */
    size_t starts; /* exactly this many besides the given ones; or 0 to stop when sure */
    double budget; /* the work after which to stop, sure or not */
    size_t fewest; /* starts, besides the given ones, that the budget may not cut */
} Expedition;

void explore(const Expedition *expedition, Field *field);
