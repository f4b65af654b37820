/* Errors that hold under sampling weights and clusters (Huber 1967; Binder 1983). The covariance is
 * H^-1 B H^-1, where H is the information, and B sums the square of each cluster's weighted score.
 * Without clusters, every observation is one. */
#pragma once

#include "fit/ascent/hessian.h"

static inline bool sandwich_applies(const Schema *schema) {
    return schema->roles[ROLE_SAMPLING_WEIGHTS] || schema->roles[ROLE_CLUSTER];
}

/* Rewrites the curved directions so that they stand for that covariance. False if there is only one
 * cluster. */
MUST_USE bool sandwich_apply(Hessian *hessian, const HessianSite *site);
