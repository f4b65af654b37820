/* Rows that a fit makes wildly improbable. */
#pragma once

#include "fit/ascent/pass.h"
#include "model/result.h"

void warn_of_outliers(Summary *summary, Pass *pass, const Mixture *fit);
