/* Components and parameters that the data has no use for. */
#pragma once

#include "fit/ascent/pass.h"

typedef struct {
    bool found;
    size_t component, twin; /* equal if the component is empty */
} Redundancy;

/* Looks for an empty component, or two that could be one at a loss of less than `tolerance`. */
Redundancy redundancy_of(Pass *pass, const Mixture *mixture, double loglik, double tolerance);

/* The most parameters that the data can determine in k components. */
double capacity_of(const Encoded *encoded, size_t k);
