#include "family/shared/structure.h"

typedef struct {
    Extent extent;
    bool shared;
} Shape;

const Structure COVARIANCE_STRUCTURES[] = {
    {"full", &(const Shape){EXTENT_MATRIX, false}},
    {"diag", &(const Shape){EXTENT_DIAGONAL, false}},
    {"tied", &(const Shape){EXTENT_MATRIX, true}},
    {"spherical", &(const Shape){EXTENT_IDENTITY, false}},
    {0},
};

void covariance_apply_structure(const Term *term, Param *cov) {
    const Shape *shape = COVARIANCE_STRUCTURES[term->structure].own;
    cov->extent = term->n_columns > 1 ? shape->extent : EXTENT_IDENTITY;
    cov->domain = covariance_is_matrix(cov) ? DOMAIN_DEFINITE : DOMAIN_POSITIVE;
    cov->shared = shape->shared;
}
