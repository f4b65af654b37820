/* Coefficients that run to infinity, because covariates tell some rows' outcome or component for
 * certain (Albert and Anderson, 1984). */
#pragma once

#include "fit/ascent/pass.h"
#include "model/result.h"

/* Warns of them, and takes away any standard errors that they have. */
void warn_of_separation(Result *result, Pass *pass);
