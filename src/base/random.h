/* Random numbers from GSL, in independent streams, with samplers that hold up to 2^53. */
#pragma once

#include <gsl/gsl_rng.h>
#include <stdint.h>

typedef gsl_rng Random;

Random *random_new(void);
void random_free(Random *random);

/* Restarts at the stream numbered `stream` of `seed`. Cheap enough to call for every start. */
void random_seed(Random *random, uint64_t seed, uint64_t stream);

/* In (0, 1). */
double random_uniform(Random *random);

/* An index below `count`, with chances in proportion to weights[index * stride]. */
size_t random_choice(Random *random, const double *weights, size_t count, size_t stride);

double random_binomial(Random *random, double trials, double p);
double random_poisson(Random *random, double mean);
