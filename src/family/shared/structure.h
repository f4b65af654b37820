/* The structures that --covariance names. A covariance is a volume, times a shape (the relative
 * lengths of its axes), in an orientation. Each is the identity, equal in all components, or varies
 * (Celeux and Govaert 1995), as the three letters of its code say. */
#pragma once

#include "model/family.h"

/* The bits of Structure.freedoms. */
enum {
    VOLUME_VARIES = 1,
    HAS_SHAPE = 2,
    SHAPE_VARIES = 4,
    HAS_ORIENTATION = 8,
    ORIENTATION_VARIES = 16,
};

extern const Structure COVARIANCE_STRUCTURES[];

/* Rewrites `cov`, a whole matrix of the term's, as the term's structure has it. */
void covariance_apply_structure(const Term *term, Param *cov);

/* Whether the structure of `cov` has any of these freedoms. */
static inline bool covariance_has(const Param *cov, unsigned freedoms) {
    return COVARIANCE_STRUCTURES[cov->term->structure].freedoms & freedoms;
}

/* Whether it is worked on as a matrix. If not, it is d variances, or one for all columns. */
static inline bool covariance_is_matrix(const Param *cov) {
    return cov->extent == EXTENT_MATRIX;
}
