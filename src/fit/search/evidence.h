/* The evidence for a fit: its likelihood with the parameters integrated out, given its posteriors
 * (Cheeseman and Stutz, 1996). Where components have a free spread, the highest maxima are often
 * slivers through a few rows. They are high but narrow peaks, and so have little evidence. */
#pragma once

#include "fit/ascent/run.h"

/* Its logarithm, or NAN where the likelihood is bounded and needs no such care. */
double evidence_of(const Encoded *encoded, const Run *run);

/* What one unit of log-likelihood is worth in the objective. It is not 1 where frequencies are
 * weights, as in a sample whose rows stand for many. */
static inline double evidence_unit(const Encoded *encoded) {
    return encoded->total / encoded->observations;
}
