/* The M-step, and the floors that keep an unbounded likelihood finite. */
#pragma once

#include "fit/ascent/pass.h"

/* In place, on what `pass` last gathered at `mixture`. Returns whether all was in closed form, so
 * that the objective is sure not to fall. */
bool mixture_maximise(Mixture *mixture, const Pass *pass);

/* The M-step on rows that are shared out as pass_assign() takes them. */
void mixture_estimate(Mixture *mixture, Pass *pass, const double *shares, const double *spill);

/* Raises any component that is below its family's floor. */
void mixture_constrain(Mixture *mixture, const Pass *pass);

/* The term in which component k has collapsed, or NULL if it has not. */
const Term *component_collapsed(const Mixture *mixture, size_t k, const Pass *pass);
bool mixture_collapsed(const Mixture *mixture, const Pass *pass);
