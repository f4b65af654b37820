/* The terms of Jensen's bound: the Q function, and the entropy of the posteriors. */
#pragma once

#include "fit/ascent/pass.h"

/* Q(after | before): the expected complete-data log-likelihood, without any prior. */
double bound_q(Pass *pass, const Mixture *before, const Mixture *after);

double bound_entropy(Pass *pass, const Mixture *mixture);
