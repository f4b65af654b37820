/* A small data set that stands for a large one in the search. */
#pragma once

#include "base/random.h"
#include "fit/ascent/pass.h"

/* About `rows` rows, with frequencies that add up to the whole's. Given a `pilot` fit, the rows
 * that it fits worst are all kept, so that a rare component is not lost. */
Dataset subsample_new(Pass *pass, const Mixture *pilot, size_t rows, Random *random);
