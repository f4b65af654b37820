/* Unconstrained coordinates for the values that are free to move, around one mixture.
 *
 * Chances, weights and rates go by square roots and not by logarithms. A maximum on a boundary is
 * then an ordinary quadratic peak at 0, which is reached as fast as any other, and a step can pass
 * through 0 and out again. Values that are held, follow others, or are already on a boundary get no
 * coordinate. */
#pragma once

#include "fit/ascent/patch.h"
#include "model/mixture.h"

/* Some parameters of some components. */
typedef struct {
    const Param *params;
    size_t n_params;
    size_t first, end;      /* the components */
    const unsigned *chosen; /* [k], with bit p set to take params[p]; or NULL to take all */
} Scope;

typedef struct {
    Scope scope;
    size_t size; /* coordinates */
    size_t n_patches;
    Patch *patches;
    size_t *index;   /* [size], shared out among the patches, */
    double *scale;   /* as this is */
    double *scratch; /* two components */
} Transform;

/* The most coordinates that k components can have. */
size_t transform_capacity(const Model *model, size_t k);

Transform transform_new(const Model *model, size_t k);
void transform_free(Transform *transform);

/* Lays the coordinates out around `origin`, and writes its own. */
void transform_centre(Transform *transform, const Mixture *origin, double *coordinates);
void transform_centre_within(Transform *transform, const Mixture *origin, Scope scope,
                             double *coordinates);

/* Writes the coordinates of `mixture`. A root has two signs, and takes that of `near`. */
void transform_pack(const Transform *transform, const Mixture *mixture, const double *near,
                    double *coordinates);

/* Sets the values that have coordinates and those that follow them, and leaves the rest alone. */
void transform_unpack(const Transform *transform, const double *coordinates, Mixture *mixture);

/* The chain rule: from slopes by the values of `mixture`, which it spoils, to slopes by its
 * `coordinates`. */
void transform_gradient(const Transform *transform, const Mixture *mixture,
                        const double *coordinates, double *slopes, double *gradient);

/* For each coordinate, a change that is moderate: finite differences take a small part of it. */
void transform_units(const Transform *transform, const double *coordinates, double *units);
