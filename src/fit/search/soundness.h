/* What can be wrong with a maximum, however high it is. */
#pragma once

#include "fit/ascent/pass.h"

/* From best to worst. */
typedef enum { SOUND, COLLAPSED, REDUNDANT } Soundness;

typedef struct {
    bool found;
    size_t component, twin; /* equal if the component is empty */
} Redundancy;

/* Looks for an empty component, or two that could be one at a loss of less than `tolerance`. */
Redundancy redundancy_of(Pass *pass, const Mixture *mixture, double loglik, double tolerance);

/* Where the likelihood is bounded, the highest maximum is right whatever its form, so all are
 * SOUND. */
Soundness soundness_of(Pass *pass, const Mixture *mixture, double loglik);

/* The most parameters that the data can determine in k components. */
double capacity_of(const Encoded *encoded, size_t k);
