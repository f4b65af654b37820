#include "family/shared/structure.h"

#include "family/shared/axes_chart.h"

#define FREEDOMS(volume, shape, orientation)                                                       \
    (((volume) == 'V') * VOLUME_VARIES | ((shape) != 'I') * HAS_SHAPE |                            \
     ((shape) == 'V') * SHAPE_VARIES | ((orientation) != 'I') * HAS_ORIENTATION |                  \
     ((orientation) == 'V') * ORIENTATION_VARIES)

const Structure COVARIANCE_STRUCTURES[] = {
    {"full", "VVV", FREEDOMS('V', 'V', 'V'), true},
    {"diag", "VVI", FREEDOMS('V', 'V', 'I'), true},
    {"tied", "EEE", FREEDOMS('E', 'E', 'E'), true},
    {"spherical", "VII", FREEDOMS('V', 'I', 'I'), true},
    {"EII", "EII", FREEDOMS('E', 'I', 'I'), false},
    {"EEI", "EEI", FREEDOMS('E', 'E', 'I'), false},
    {"VEI", "VEI", FREEDOMS('V', 'E', 'I'), false},
    {"EVI", "EVI", FREEDOMS('E', 'V', 'I'), false},
    {"VEE", "VEE", FREEDOMS('V', 'E', 'E'), false},
    {"EVE", "EVE", FREEDOMS('E', 'V', 'E'), false},
    {"VVE", "VVE", FREEDOMS('V', 'V', 'E'), false},
    {"EEV", "EEV", FREEDOMS('E', 'E', 'V'), false},
    {"VEV", "VEV", FREEDOMS('V', 'E', 'V'), false},
    {"EVV", "EVV", FREEDOMS('E', 'V', 'V'), false},
    {0},
};

/* One column has only a volume. Where nothing varies the covariance is shared, and where everything
 * does each is on its own. */
void covariance_apply_structure(const Term *term, Param *cov) {
    unsigned freedoms = COVARIANCE_STRUCTURES[term->structure].freedoms;
    if (term->n_columns <= 1)
        freedoms &= VOLUME_VARIES;
    unsigned varies = freedoms & (VOLUME_VARIES | SHAPE_VARIES | ORIENTATION_VARIES);
    unsigned could_vary = VOLUME_VARIES | (freedoms & HAS_SHAPE ? SHAPE_VARIES : 0) |
                          (freedoms & HAS_ORIENTATION ? ORIENTATION_VARIES : 0);
    cov->extent = freedoms & HAS_ORIENTATION ? EXTENT_MATRIX
                  : freedoms & HAS_SHAPE     ? EXTENT_DIAGONAL
                                             : EXTENT_IDENTITY;
    cov->domain = covariance_is_matrix(cov) ? DOMAIN_DEFINITE : DOMAIN_POSITIVE;
    cov->shared = !varies;
    cov->manifold = varies && varies != could_vary ? &AXES_MANIFOLD : NULL;
}
