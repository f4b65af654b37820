/* A component's parameters as JSON, from their descriptions alone. */
#pragma once

#include "model/model.h"
#include "write/json_node.h"

/* One component's estimates, or their standard errors or limits. */
typedef struct {
    const Model *model;
    size_t k;
    const double *values; /* NULL if none exists */
    double zero;          /* what stands where a matrix is 0 by structure */
    bool estimates;       /* the values are a mixture's own, and not yet as users see them */
} Numbers;

/* Adds the weight, and the other parameters or, in a model of several parts, `parts`. */
void json_put_params(cJSON *object, const Numbers *numbers);
