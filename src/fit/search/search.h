/* Finds the best maximum for one K. */
#pragma once

#include "fit/search/multistart.h"

typedef struct {
    Run run;
    size_t starts, starts_agreeing;
    bool unconfirmed;   /* there was a search, and no independent start reached this fit too */
    double best_score;  /* of any candidate, the winner or not */
    double passed_over; /* as in Summary */
} Winner;

/* What the searches of one command share. */
typedef struct {
    double reserve;        /* work that is left for surfaces which turn out to be rough */
    const Result *smaller; /* the fit of K - 1, or NULL; the winner is no worse */
    Bar bar;               /* with `smaller` */
} SearchContext;

SearchContext search_context(void);

/* `blank` comes from start_new(). */
Winner search(Runner *runner, const Mixture *blank, SearchContext *context);
