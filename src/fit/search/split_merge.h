/* Starts made from a good fit, after Ueda, Nakano, Ghahramani and Hinton's split-and-merge EM
 * (2000). One component is merged into the rest, and placed anew. A local maximum usually has most
 * of its components right, so this mends it far sooner than a fresh start would. */
#pragma once

#include "fit/search/init.h"

typedef enum {
    MOVE_SPLIT,     /* into half of another component */
    MOVE_TO_MISFIT, /* around a badly fitted row */
    MOVE_ANYWHERE,  /* around any row */
} Move;

/* Moves one component of `fit`, an empty one if there is any. */
void split_merge(Init *init, Move move, Mixture *fit);
