/* Finds the highest sound maximum for one K. */
#pragma once

#include "fit/field.h"

typedef struct {
    Run run;
    size_t starts, starts_agreeing;
} Winner;

/* `blank` comes from start_new(). `smaller` is the fit of K - 1, or NULL; the winner is no worse.
 */
Winner search(Runner *runner, const Mixture *blank, const Result *smaller);
