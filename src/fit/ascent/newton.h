/* The general M-step, for whatever has no closed form: Newton's method on Q, in the coordinates of
 * the values that are free (Lange's EM gradient algorithm, 1995). It reads only the statistics of
 * the last pass. Where those only approximate Q the objective may fall, and state_em() then
 * shortens the step. */
#pragma once

#include "fit/ascent/pass.h"
#include "fit/ascent/transform.h"

/* -Q'' in the coordinates that transform_centre_within() gives a scope of `term`, or if that is
 * NULL, of the weights. It is a square, for free(). Spoils `mixture`. */
double *newton_information(Mixture *mixture, const Pass *pass, const EncodedTerm *term,
                           Scope scope);

/* Raises Q over the coefficients of the weights. */
void newton_maximise_weights(Mixture *mixture, const Pass *pass);

/* Raises Q over the blocks of `term` that have their bit set in chosen[k]. */
void newton_maximise(Mixture *mixture, const Pass *pass, const EncodedTerm *term,
                     const unsigned *chosen);
