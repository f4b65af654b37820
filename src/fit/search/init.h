/* Makes the starts of a search. Every start comes from sharing the rows among the components and
 * taking an M-step, so no family needs a method of its own. */
#pragma once

#include "base/random.h"
#include "fit/ascent/assignment.h"
#include "fit/search/embedding.h"

typedef struct {
    Pass *pass;
    const Embedding *embedding; /* NULL where it does not pay */
    const Embedding *principal; /* on principal axes, or else the same */
    Random *random;
    size_t rows, k;
    double *freq;          /* [rows] */
    double *shares;        /* of each row's frequency, as pass_assign() takes them */
    int32_t *cluster;      /* [rows], for any use */
    Assignment assignment; /* from the last init_expect() */
} Init;

/* Either embedding may be without points. */
Init init_new(Pass *pass, const Embedding *embedding, const Embedding *principal);
void init_free(Init *init);

/* Component k's share of each row. */
static inline double *init_shares(const Init *init, size_t k) {
    return init->shares + k * init->pass->encoded->n_blocks * BLOCK_ROWS;
}

/* The sum of those. */
double init_mass(const Init *init, size_t k);

/* A random number between `low` and `high`, even on a log scale. */
double init_between(Init *init, double low, double high);

/* Shares the rows as `fit` does. */
void init_expect(Init *init, const Mixture *fit);

/* Each row joins one of k clusters at random with this chance, and otherwise none. */
void init_partition(Init *init, size_t k, double chance);

/* Gives `heir` the host's share of the rows in cluster 1. */
void init_hand_over(Init *init, size_t host, size_t heir);

/* The M-step on the shares, in place. Known labels override them. Component `smoothed` also gets a
 * little of all the rows, weighing `softness` times its own. That keeps it off the boundaries, and
 * gives it a width if it has few rows. */
void init_maximise(Init *init, size_t smoothed, double softness, Mixture *start);

/* Several times over, estimates from a random half of the shares and then shares all rows anew.
 * Where parameters are many, EM cannot move a row, because its component has been fitted to it.
 * A row that is held out has no such hold (compare Shinozaki and Ostendorf's cross-validation EM,
 * 2008). Ends with the M-step. */
void init_cross_validate(Init *init, size_t steps, Mixture *start);

typedef enum {
    INIT_KMEANS,           /* on standardised coordinates */
    INIT_KMEANS_NATURAL,   /* on the coordinates as they are */
    INIT_KMEANS_BIMODAL,   /* with most weight on those that look bimodal */
    INIT_KMEANS_PRINCIPAL, /* the same, on principal axes */
    INIT_KMEANS_SEEDS,     /* k-means++ alone */
    INIT_PARTITION,        /* a random partition of some of the rows */
    INIT_RANDOM_ROWS,      /* one row each and equal weights; rare and common rows are as likely */
} InitMethod;

/* Turns `start`, which is a copy of start_new()'s, into one that owes nothing to any fit. */
void init_start(Init *init, InitMethod method, Mixture *start);
