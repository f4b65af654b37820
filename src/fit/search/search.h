/* Finds the highest sound maximum for one K. */
#pragma once

#include "fit/search/candidates.h"

typedef struct {
    Run run;
    size_t starts, starts_agreeing;
} Winner;

/* What smaller K have reached, when K is being chosen. */
typedef struct {
    const Result *smaller; /* the fit of K - 1; the winner is no worse */
    double loglik_to_win;  /* any less, and this K is not chosen */
} Rivalry;

/* `blank` comes from start_new(). `rivalry` may be NULL. */
Winner search(Runner *runner, const Mixture *blank, const Rivalry *rivalry);
