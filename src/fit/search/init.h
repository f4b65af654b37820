/* Makes the starts of a search. Every start comes from dealing rows to components and taking one
 * M-step, so no family needs a method of its own. */
#pragma once

#include "base/random.h"
#include "fit/ascent/pass.h"
#include "fit/search/embedding.h"

typedef struct {
    const Embedding *embedding;
    const Mixture *blank; /* copies of the one-component fit, with the holds */
    Pass *pass;
    Random *random;
    int32_t *owner;                     /* [rows] */
    double *nearest, *distances, *odds; /* [rows] */
    double *centres;                    /* [k][dimensions] */
    double *masses, *spill;             /* [k] */
    double *scratch;
} Seeder;

Seeder seeder_new(const Embedding *embedding, const Mixture *blank, Pass *pass);
void seeder_free(Seeder *seeder);

typedef enum {
    DEAL_KMEANS,    /* k-means++ with several tries for each centre, then steps of k-means */
    DEAL_SPREAD,    /* plain k-means++, by frequency */
    DEAL_PARTITION, /* a random partition of some of the rows */
    DEAL_SCATTER,   /* one row each and equal weights, with rare and common rows equally likely */
} Deal;

/* Makes a start that owes nothing to any fit. */
void seeder_start(Seeder *seeder, Deal deal, Mixture *start);

/* Sets `start` to the M-step on the rows as seeder->owner deals them. Known labels override the
 * deal. Each component also gets a share of all the rows, weighing `softness` times its own. */
void seeder_estimate(Seeder *seeder, double softness, Mixture *start);

/* A random number between `low` and `high`, even on a log scale. */
double seeder_between(Seeder *seeder, double low, double high);

/* Sets seeder->distances to those from a row. */
void seeder_measure_from(Seeder *seeder, size_t row);
