#include "base/random.h"

#include <gsl/gsl_randist.h>
#include <math.h>

#include "base/memory.h"

/* GSL's count samplers are exact up to here. Larger draws are first cut down to this size. */
static const double SAMPLER_LIMIT = 1e6;

/* SplitMix64 behind GSL's generator interface. GSL's own generators take 32-bit seeds, and the
 * streams of a long sample or search would collide. */
static uint64_t scramble(uint64_t bits) {
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
}

static uint64_t next_bits(void *state) {
    return scramble(*(uint64_t *)state += 0x9e3779b97f4a7c15U);
}

static void set_state(void *state, unsigned long seed) {
    *(uint64_t *)state = seed;
}

static unsigned long next_integer(void *state) {
    return (unsigned long)(next_bits(state) >> 32);
}

static double next_fraction(void *state) {
    return (double)(next_bits(state) >> 11) * 0x1p-53;
}

static const gsl_rng_type SPLITMIX = {
    "splitmix64", UINT32_MAX, 0, sizeof(uint64_t), set_state, next_integer, next_fraction,
};

Random *random_new(void) {
    return memory_checked(gsl_rng_alloc(&SPLITMIX));
}

void random_free(Random *random) {
    gsl_rng_free(random);
}

void random_seed(Random *random, uint64_t seed, uint64_t stream) {
    *(uint64_t *)random->state = scramble(scramble(seed + 1) + stream);
}

double random_uniform(Random *random) {
    return gsl_rng_uniform_pos(random);
}

size_t random_choice(Random *random, const double *weights, size_t count, size_t stride) {
    double total = 0;
    for (size_t i = 0; i < count; i++)
        total += weights[i * stride];
    double remaining = total * random_uniform(random);
    size_t chosen = 0;
    for (size_t i = 0; i < count && remaining > 0; i++) {
        if (weights[i * stride] > 0)
            chosen = i;
        remaining -= weights[i * stride];
    }
    return chosen;
}

/* A binomial counts the uniforms below p. Their median has a beta distribution, and drawing it
 * settles half of them. */
double random_binomial(Random *random, double trials, double p) {
    double successes = 0;
    while (trials > SAMPLER_LIMIT) {
        double rank = floor(trials / 2) + 1;
        double median = gsl_ran_beta(random, rank, trials - rank + 1);
        if (median < p) {
            successes += rank;
            trials -= rank;
            p = (p - median) / (1 - median);
        } else {
            trials = rank - 1;
            p /= median;
        }
    }
    return successes + gsl_ran_binomial(random, p, (unsigned)trials);
}

/* A Poisson counts arrivals up to time `mean`. The time of the m-th has a gamma distribution. */
double random_poisson(Random *random, double mean) {
    double count = 0;
    while (mean > SAMPLER_LIMIT && isfinite(mean)) {
        double arrivals = floor(mean * 7 / 8);
        double time = gsl_ran_gamma(random, arrivals, 1);
        if (time >= mean)
            return count + random_binomial(random, arrivals - 1, mean / time);
        count += arrivals;
        mean -= time;
    }
    return isfinite(mean) ? count + gsl_ran_poisson(random, mean) : mean;
}
