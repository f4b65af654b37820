/* Limited-memory BFGS. It corrects a plain step, which is EM's or Newton's, by what recent moves
 * showed of the curvature. The EM step is the gradient times the inverse of the complete-data
 * information, so this is BFGS seeded with that information, without ever forming it. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Three vectors at one place in a chart. */
typedef struct {
    double *coordinates, *gradient, *plain_step;
} Place;

Place place_new(size_t capacity);
void place_free(Place *place);

enum { MAX_SECANTS = 24 };

typedef struct {
    size_t size;   /* of the vectors */
    size_t room;   /* moves that fit */
    size_t count;  /* moves so far; the last `room` are kept */
    double *moves; /* [room][3][size]: the move, and the falls in the gradient and the plain step */
    double curvatures[MAX_SECANTS];
} Lbfgs;

Lbfgs lbfgs_new(size_t capacity);
void lbfgs_free(Lbfgs *lbfgs);
void lbfgs_reset(Lbfgs *lbfgs, size_t size);

/* Learns from a move, unless the objective was not concave along it. */
void lbfgs_add(Lbfgs *lbfgs, const Place *from, const Place *to);

/* The corrected step from `place`. `scratch` holds one vector. */
void lbfgs_step(const Lbfgs *lbfgs, const Place *place, double *step, double *scratch);
