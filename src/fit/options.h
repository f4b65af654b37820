/* What the user asks of a fit. */
#pragma once

#include "model/result.h"

#define FIT_DEFAULT_TOL 1e-6
enum { FIT_DEFAULT_MAX_ITER = 10000, FIT_DEFAULT_SEED = 1 };

/* What ranks the maxima of a likelihood that has spurious ones. */
typedef enum { PREFER_EVIDENCE, PREFER_LIKELIHOOD, N_PREFERENCES } Preference;

typedef struct {
    size_t k_min, k_max; /* equal for one K */
    bool k_auto;         /* stop before k_max, once two K in a row bring no gain */
    Criterion criterion;
    Preference prefer;

    /* Each of these three needs one K. With `init` or `start` there is no search. */
    const double *init;         /* [k]: each component's centre; or NULL */
    const double *init_weights; /* [k], summing to 1; or NULL */
    const Mixture *start;       /* every parameter, in the model being fitted; or NULL */

    size_t starts; /* 0 lets the search decide */
    uint64_t seed;
    double tol; /* 0 runs exactly max_iter iterations */
    size_t max_iter;
    bool plain;

    bool se;
    size_t bootstrap; /* the resamples that give the standard errors, or 0 for the information */
    size_t test_k;    /* the replicates that test each K against the one before, or 0 */
    bool trace;       /* keep the trace */
    bool bound;       /* add Q and the bound to it */
    int threads;

    /* Optional. Called often, from any thread, with what the fit is busy with. */
    void (*progress)(const char *stage, size_t k, size_t count);
} FitOptions;
