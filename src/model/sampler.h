/* Draws rows from a mixture. Threads may share a sampler, each with its own Random. */
#pragma once

#include "base/random.h"
#include "model/mixture.h"

typedef struct {
    Mixture prepared;
    struct Plain *plain; /* the model without covariates, whose terms draw for a regression */
} Sampler;

Sampler sampler_new(const Mixture *mixture);
void sampler_free(Sampler *sampler);

/* The two steps of a draw, which redraw_row() takes: picks a component by the weights at the row,
 * and fills one term's values. */
size_t sampler_choose(const Sampler *sampler, const double *row, Random *random);
void sampler_draw_term(const Sampler *sampler, const Term *term, size_t k, double size,
                       Random *random, double *row);
