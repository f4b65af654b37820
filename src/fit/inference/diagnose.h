/* The figures of a finished run, and the warnings that it deserves. */
#pragma once

#include "fit/search/search.h"

/* With `chosen_k`, other K are being tried anyway, so it does not look for one more component. */
Summary diagnose(Runner *runner, const Winner *winner, bool chosen_k);

/* What a criterion adds to -2 loglik for the parameters. */
double criterion_penalty(Criterion criterion, size_t n_params, double n);
