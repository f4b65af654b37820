/* Covariances that have some of volume, shape and orientation in common, each as a sum over its
 * axes of  variance * axis axis'.
 *
 * Where shape and orientation are both equal or both vary, only their product matters. The axes are
 * then the columns of a unit triangular factor, which unlike eigenvectors are always determined. */
#pragma once

#include "family/shared/structure.h"

/* The say of an empty component, which keeps the structure too. */
#define AXES_LEAST_ROWS 1e-30

typedef struct {
    size_t k, d;
    size_t size;   /* of a covariance: d or d * d */
    size_t frames; /* sets of axes: 0 if they are the columns, 1 or k */
    bool equal_volume, equal_shape, triangular;

    double *rows;      /* [k]: each component's say in what is common */
    double *targets;   /* [k][size]: the covariance that each would have on its own */
    double *vectors;   /* [frames][d][d], an axis to a row */
    double *variances; /* [k][d] */
    double *work;
} Axes;

/* The change of axes j and i > j:  axis j = cosine * axis j + sine * axis i,  and unless they are
 * triangular, axis i turns with it. */
typedef struct {
    size_t j, i;
    double cosine, sine;
} Turn;

/* The doubles of `room` that axes_at() needs. */
size_t axes_room(const Param *cov, size_t k);
Axes axes_at(const Param *cov, size_t k, double *room);

static inline size_t axes_frame_of(const Axes *axes, size_t k) {
    return axes->frames > 1 ? k : 0;
}

static inline double *axes_frame(const Axes *axes, size_t frame) {
    return axes->vectors + frame * axes->d * axes->d;
}

/* Makes every frame that of the columns. */
void axes_reset(Axes *axes);

/* Applies a turn to the rows of a d by d matrix. */
void axes_turn(const Axes *axes, Turn turn, double *vectors);

/* Both fit the axes and variances to the targets by maximum likelihood, and spoil the targets. The
 * second starts from what they are, and never ends lower. */
void axes_fit(Axes *axes);
void axes_refit(Axes *axes);

/* Writes component k's covariance. */
void axes_compose(const Axes *axes, size_t k, double *values);
