/* Draws rows from a mixture. Threads may share a sampler, each with its own Random. */
#pragma once

#include "base/random.h"
#include "model/mixture.h"

typedef struct {
    Mixture prepared;
    bool sized; /* some part has trials, so the size is not an exposure */
} Sampler;

Sampler sampler_new(const Mixture *mixture);
void sampler_free(Sampler *sampler);

/* Draws a component, then a row with `size` trials or exposure. Returns the component. */
size_t sampler_draw(const Sampler *sampler, double size, Random *random, double *row);
