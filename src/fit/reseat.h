/* Starts made from a good fit, by taking one component out and seating it somewhere else: the
 * K - 1 fit plus a new component. A local optimum usually has most of its components right, so this
 * mends it far sooner than a fresh start would. */
#pragma once

#include "fit/seeder.h"

/* A fit, and what it says of the rows. */
typedef struct {
    Mixture fit;
    int32_t *home;  /* [rows]: each row's likeliest component */
    double *misfit; /* [rows]: how far its log-likelihood is below the mean, or 0 */
    double *spare;  /* [k]: the odds of moving each component; 0 if it may not move */
    double peak;    /* the best place for a one-parameter component, or NAN */
} Layout;

typedef enum {
    SEAT_AT_PEAK,   /* where `max_gain` points; in other families, as SEAT_AT_MISFIT */
    SEAT_AT_MISFIT, /* around a badly fitted row */
    SEAT_ANYWHERE,  /* around any row */
    SEAT_IN_SPLIT,  /* in part of another component */
} Seat;

Layout layout_new(Pass *pass, const Mixture *fit);
void layout_free(Layout *layout);

/* False if every component is held in place. */
bool reseat(Seeder *seeder, const Layout *layout, Seat seat, Mixture *start);
