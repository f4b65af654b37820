/* Which kind of start comes when. Each kind finds maxima that the others miss. */
#pragma once

#include "fit/search/split_merge.h"

/* The fit that a start is made from. */
typedef enum { FRESH, LEADER, CHALLENGER, GROWN, EARLIER } Origin;

typedef struct {
    Origin origin;
    InitMethod method; /* if it is fresh, or the fit to begin from is lacking */
    Move move;
    bool resample; /* in place of the move */
    size_t place;  /* among the earlier candidates */
} Start;

/* The start with this number, from 0. `grown` tells that there is a fit of K - 1. */
Start schedule_start(size_t number, bool grown, size_t coordinates);

/* Turns a copy of the fit that the start is made from, or of start_new()'s, into the start. */
void schedule_make(const Start *start, Init *init, Mixture *mixture);
