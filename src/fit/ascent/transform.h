/* Unconstrained coordinates for the parameters that are free to move, around one mixture.
 *
 * Chances, weights and rates go by square roots and not by logarithms. A maximum on a boundary is
 * then an ordinary quadratic peak at 0, which is reached as fast as any other, and a step can pass
 * through 0 and out again. Values that are held, or already on a boundary, get no coordinate. */
#pragma once

#include "model/mixture.h"

typedef struct Patch Patch;

typedef struct {
    size_t size; /* coordinates */
    size_t n_patches;
    Patch *patches;
    size_t *index;   /* [size]: the value in Mixture.values that each coordinate stands for */
    double *scale;   /* [size] */
    double *scratch; /* one covariance matrix */
} Transform;

/* The most coordinates that a chart of k components can have. */
size_t transform_capacity(const Model *model, size_t k);

Transform transform_new(const Model *model, size_t k);
void transform_free(Transform *transform);

/* Lays the chart out around `origin`, and writes its coordinates. */
void transform_centre(Transform *transform, const Mixture *origin, double *coordinates);

/* Writes the coordinates of `mixture`. A root has two signs, and takes that of `near`. */
void transform_pack(const Transform *transform, const Mixture *mixture, const double *near,
                    double *coordinates);

/* Sets the values that have coordinates, and leaves the rest of `mixture` alone. */
void transform_unpack(const Transform *transform, const double *coordinates, Mixture *mixture);

/* The chain rule: from slopes by the values of `mixture` to slopes by its `coordinates`. */
void transform_gradient(const Transform *transform, const Mixture *mixture,
                        const double *coordinates, const double *slopes, double *gradient);

/* For each coordinate, a change that is moderate: finite differences take a small part of it. */
void transform_units(const Transform *transform, const double *coordinates, double *units);
