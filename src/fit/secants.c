#include "fit/secants.h"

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

Secants secants_new(size_t capacity) {
    size_t room = MEMORY_BUDGET / (N_VECTORS * capacity);
    room = room > 2 * capacity ? 2 * capacity : room;
    room = room < MIN_SECANTS ? MIN_SECANTS : room > MAX_SECANTS ? MAX_SECANTS : room;
    return (Secants){.room = room,
                     .moves = memory_resize(NULL, room * N_VECTORS * capacity, sizeof(double))};
}

void secants_free(Secants *secants) {
    free(secants->moves);
}

void secants_reset(Secants *secants, size_t size) {
    secants->size = size;
    secants->count = 0;
}

static double *vector_of(const Secants *secants, size_t slot, size_t which) {
    return secants->moves + (slot * N_VECTORS + which) * secants->size;
}

void secants_add(Secants *secants, const Place *from, const Place *to) {
    double curvature = 0;
    double plain_curvature = 0;
    for (size_t i = 0; i < secants->size; i++) {
        double fall = from->gradient[i] - to->gradient[i];
        curvature += fall * (to->coordinates[i] - from->coordinates[i]);
        plain_curvature += fall * (from->plain_step[i] - to->plain_step[i]);
    }
    if (!(curvature > 0 && plain_curvature > 0))
        return;
    size_t slot = secants->count++ % secants->room;
    secants->curvatures[slot] = curvature;
    double *move = vector_of(secants, slot, MOVE);
    double *gradient_fall = vector_of(secants, slot, GRADIENT_FALL);
    double *step_fall = vector_of(secants, slot, STEP_FALL);
    for (size_t i = 0; i < secants->size; i++) {
        move[i] = to->coordinates[i] - from->coordinates[i];
        gradient_fall[i] = from->gradient[i] - to->gradient[i];
        step_fall[i] = from->plain_step[i] - to->plain_step[i];
    }
}

/* The two-loop recursion. Between the loops it would multiply by the seed matrix. That product is
 * linear, so it is carried along as the same combination of plain steps. */
void secants_step(const Secants *secants, const Place *place, double *step, double *scratch) {
    size_t n = secants->size;
    size_t oldest = secants->count > secants->room ? secants->count - secants->room : 0;
    double shares[MAX_SECANTS] = {0};
    double *gradient = memcpy(scratch, place->gradient, n * sizeof(double));
    memcpy(step, place->plain_step, n * sizeof(double));
    for (size_t age = secants->count; age-- > oldest;) {
        size_t slot = age % secants->room;
        shares[slot] =
            vector_dot(vector_of(secants, slot, MOVE), gradient, n) / secants->curvatures[slot];
        vector_add(gradient, -shares[slot], vector_of(secants, slot, GRADIENT_FALL), n);
        vector_add(step, -shares[slot], vector_of(secants, slot, STEP_FALL), n);
    }
    for (size_t age = oldest; age < secants->count; age++) {
        size_t slot = age % secants->room;
        double explained = vector_dot(vector_of(secants, slot, GRADIENT_FALL), step, n) /
                           secants->curvatures[slot];
        vector_add(step, shares[slot] - explained, vector_of(secants, slot, MOVE), n);
    }
}
