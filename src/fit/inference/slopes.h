/* The derivatives of each row's log densities by a transform's coordinates. They are central
 * differences of the E-step, so no family needs to know of them. Most coordinates belong to one
 * component, and so one E-step can move a coordinate of every component at once (Curtis, Powell and
 * Reid's way with sparse Jacobians). */
#pragma once

#include "fit/ascent/hessian.h"

#define NO_OWNER SIZE_MAX

/* The coordinates, dealt into probes that move them together. */
typedef struct {
    size_t size;
    size_t *owner; /* [size]: the one component whose density it changes, or NO_OWNER */
    size_t *probe; /* [size] */
    double *step;  /* [size] */
    size_t n_probes;
    size_t n_owned_probes; /* they come first. Each of the rest has one coordinate of no owner */
} Probes;

Probes probes_new(const HessianSite *site);
void probes_free(Probes *probes);

/* Writes the site's coordinates, with those of one probe moved by so many steps. */
void probes_move(const Probes *probes, const HessianSite *site, size_t probe, double steps,
                 double *coordinates);

/* A run of blocks. A coordinate's slope is that of its owner's log density, or without an owner,
 * that of the log-likelihood. */
typedef struct {
    size_t first, count;
    double *freq;   /* [count][BLOCK_ROWS] */
    double *cells;  /* [count][k][BLOCK_ROWS]: frequency times posterior */
    double *slopes; /* [count][probes->size][BLOCK_ROWS] */
} Slopes;

typedef void SlopesVisitor(void *context, const Slopes *slopes);

/* Shows all the blocks of `encoded` to `visit`, in order. Only the first `n_probes` probes are
 * made. The other coordinates get no slopes, nor does padding, whose cells are 0. */
void slopes_visit(const HessianSite *site, const Probes *probes, size_t n_probes,
                  const Encoded *encoded, SlopesVisitor *visit, void *context);
