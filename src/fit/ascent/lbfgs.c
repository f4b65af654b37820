#include "fit/ascent/lbfgs.h"

#include <stdlib.h>
#include <string.h>

#include "base/matrix.h"
#include "base/memory.h"

enum { MOVE, GRADIENT_FALL, STEP_FALL, N_VECTORS };

/* Beyond this many doubles, a large model keeps fewer moves. */
enum { MEMORY_BUDGET = 1 << 20, MIN_SECANTS = 4 };

Place place_new(size_t capacity) {
    double *numbers = memory_resize(NULL, 3 * capacity, sizeof(double));
    return (Place){numbers, numbers + capacity, numbers + 2 * capacity};
}

void place_free(Place *place) {
    free(place->coordinates);
}

Lbfgs lbfgs_new(size_t capacity) {
    size_t room = MEMORY_BUDGET / (N_VECTORS * capacity);
    room = room > 2 * capacity ? 2 * capacity : room;
    room = room < MIN_SECANTS ? MIN_SECANTS : room > MAX_SECANTS ? MAX_SECANTS : room;
    return (Lbfgs){.room = room,
                   .moves = memory_resize(NULL, room * N_VECTORS * capacity, sizeof(double))};
}

void lbfgs_free(Lbfgs *lbfgs) {
    free(lbfgs->moves);
}

void lbfgs_reset(Lbfgs *lbfgs, size_t size) {
    lbfgs->size = size;
    lbfgs->count = 0;
}

static double *vector_of(const Lbfgs *lbfgs, size_t slot, size_t which) {
    return lbfgs->moves + (slot * N_VECTORS + which) * lbfgs->size;
}

void lbfgs_add(Lbfgs *lbfgs, const Place *from, const Place *to) {
    double curvature = 0;
    double plain_curvature = 0;
    for (size_t i = 0; i < lbfgs->size; i++) {
        double fall = from->gradient[i] - to->gradient[i];
        curvature += fall * (to->coordinates[i] - from->coordinates[i]);
        plain_curvature += fall * (from->plain_step[i] - to->plain_step[i]);
    }
    if (!(curvature > 0 && plain_curvature > 0))
        return;
    size_t slot = lbfgs->count++ % lbfgs->room;
    lbfgs->curvatures[slot] = curvature;
    double *move = vector_of(lbfgs, slot, MOVE);
    double *gradient_fall = vector_of(lbfgs, slot, GRADIENT_FALL);
    double *step_fall = vector_of(lbfgs, slot, STEP_FALL);
    for (size_t i = 0; i < lbfgs->size; i++) {
        move[i] = to->coordinates[i] - from->coordinates[i];
        gradient_fall[i] = from->gradient[i] - to->gradient[i];
        step_fall[i] = from->plain_step[i] - to->plain_step[i];
    }
}

/* The two-loop recursion. Between the loops it would multiply by the seed matrix. That product is
 * linear, so it is carried along as the same combination of plain steps. */
void lbfgs_step(const Lbfgs *lbfgs, const Place *place, double *step, double *scratch) {
    size_t n = lbfgs->size;
    size_t oldest = lbfgs->count > lbfgs->room ? lbfgs->count - lbfgs->room : 0;
    double shares[MAX_SECANTS] = {0};
    double *gradient = memcpy(scratch, place->gradient, n * sizeof(double));
    memcpy(step, place->plain_step, n * sizeof(double));
    for (size_t age = lbfgs->count; age-- > oldest;) {
        size_t slot = age % lbfgs->room;
        shares[slot] =
            vector_dot(vector_of(lbfgs, slot, MOVE), gradient, n) / lbfgs->curvatures[slot];
        vector_add(gradient, -shares[slot], vector_of(lbfgs, slot, GRADIENT_FALL), n);
        vector_add(step, -shares[slot], vector_of(lbfgs, slot, STEP_FALL), n);
    }
    for (size_t age = oldest; age < lbfgs->count; age++) {
        size_t slot = age % lbfgs->room;
        double explained =
            vector_dot(vector_of(lbfgs, slot, GRADIENT_FALL), step, n) / lbfgs->curvatures[slot];
        vector_add(step, shares[slot] - explained, vector_of(lbfgs, slot, MOVE), n);
    }
}
