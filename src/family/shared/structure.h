/* The structures that --covariance names. */
#pragma once

#include "model/family.h"

extern const Structure COVARIANCE_STRUCTURES[];

/* Rewrites `cov`, a whole matrix of the term's, as the term's structure has it. */
void covariance_apply_structure(const Term *term, Param *cov);

/* Whether it is worked on as a matrix. If not, it is d variances, or one for all columns. */
static inline bool covariance_is_matrix(const Param *cov) {
    return cov->extent == EXTENT_MATRIX;
}
