/* Draws new responses for a row of data, which keeps its sizes, covariates and gaps. */
#pragma once

#include "model/sampler.h"

#define ANY_COMPONENT SIZE_MAX

/* Writes a row `like` another, from component k. Under truncation it draws until a value can be
 * seen, and gives up with false if next to none can. The value is exact, even if `like` has bounds.
 */
bool redraw_row(const Sampler *sampler, size_t k, const double *like, Random *random, double *row);

/* Picks a component by the weights that it has in such a row. */
size_t redraw_component(const Sampler *sampler, const double *like, Random *random);

/* Leaves only what a new draw would keep, so that rows of one kind become equal. */
void redraw_forget_responses(const Model *model, double *row);
