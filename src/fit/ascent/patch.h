/* A run of a transform's coordinates that go together, and the kinds there are. */
#pragma once

#include "model/manifold.h"

typedef struct Patch Patch;

/* `u` and `gradient` are the patch's own coordinates. `values` and `slopes` are a whole mixture's.
 */
typedef struct {
    /* A root has two signs, and takes that of `near`. */
    void (*pack)(const Patch *patch, const double *values, const double *near, double *u);
    void (*unpack)(const Patch *patch, const double *u, double *values);
    void (*gradient)(const Patch *patch, const double *values, const double *u,
                     const double *slopes, double *gradient);
    /* A change in coordinate i that is moderate. */
    double (*unit)(const Patch *patch, const double *u, size_t i);
    /* Optional, for a value that depends on tied ones. These follow the ties when unpacking, and
     * precede them in the chain rule. */
    void (*finish_unpacking)(const Patch *patch, double *values);
    void (*begin_gradient)(const Patch *patch, double *slopes);
} PatchKind;

struct Patch {
    const PatchKind *kind;
    size_t first, count;      /* its coordinates */
    size_t *index;            /* [count]: the value in Mixture.values that each stands for */
    double *scale;            /* [count] */
    double origin;            /* PATCH_LINEAR: the value at 0. PATCH_SHARES: their sum */
    size_t anchor;            /* PATCH_SHARES: the largest share's index */
    size_t order;             /* PATCH_CHOLESKY: the matrix's rows */
    const Design *design;     /* PATCH_INTERCEPT */
    bool flipped;             /* PATCH_ODDS */
    double *scratch;          /* for two matrices */
    const Manifold *manifold; /* PATCH_MANIFOLD, */
    Chart *chart;             /* with the chart that it owns */
};

/* value = origin + scale * u */
extern const PatchKind PATCH_LINEAR;
/* The same for the predictor at the covariates' means, which is nearly independent of the slopes.
 * The intercept takes what is left. */
extern const PatchKind PATCH_INTERCEPT;
/* value = scale * exp(2u) */
extern const PatchKind PATCH_LOG;
/* value = scale * u^2 */
extern const PatchKind PATCH_ROOT;
/* value / (1 - value) = u^2, or its inverse if `flipped` */
extern const PatchKind PATCH_ODDS;
/* value = anchor * u^2, and all keep their sum */
extern const PatchKind PATCH_SHARES;
/* matrix = L L', with L[i][j] = scale * u below the diagonal, and scale * exp(u) on it */
extern const PatchKind PATCH_CHOLESKY;
/* One parameter of all the components, as its manifold has it. */
extern const PatchKind PATCH_MANIFOLD;
