/* A constraint that joins a parameter's values across the components, and is not linear as ties
 * are. The family alone knows what it is. */
#pragma once

#include "model/mixture.h"

/* Unconstrained coordinates around one mixture, in which a change of 1 is moderate. */
typedef struct Chart Chart;

/* `values` and `slopes` are a whole mixture's. */
struct Manifold {
    /* The free parameters of so many components. */
    size_t (*dimension)(const Param *param, size_t components);
    /* Moves the values onto it, unless they are there to within rounding. Returns how far from it
     * the farthest was, relative to its scale. */
    double (*project)(Mixture *mixture, const Param *param);

    /* The caller frees it with free(). */
    Chart *(*chart)(const Mixture *origin, const Param *param);
    void (*pack)(Chart *chart, const double *values, double *u);
    void (*unpack)(Chart *chart, const double *u, double *values);
    void (*gradient)(Chart *chart, const double *u, const double *slopes, double *gradient);
};
