/* Components whose rows are too few or too alike to give them a spread. */
#pragma once

#include "fit/ascent/pass.h"
#include "model/result.h"

/* Warns `degenerate`, with what the component sits on, and `small-component`. */
void warn_of_degeneracy(Summary *summary, Pass *pass, const Mixture *fit);
