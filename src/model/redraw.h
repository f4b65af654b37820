/* Draws new responses for a row of data, which keeps its sizes, covariates and gaps. */
#pragma once

#include "model/sampler.h"

#define ANY_COMPONENT SIZE_MAX
#define NO_DRAW SIZE_MAX

/* Writes a row `like` another, from component k, and returns the component. Under truncation it
 * draws until a value can be seen, and gives up with NO_DRAW if next to none can. The value is
 * exact, even if `like` has bounds.
 */
size_t redraw_row(const Sampler *sampler, size_t k, const double *like, Random *random,
                  double *row);

/* Writes a row for others to be like, with `size` trials or exposure and no gaps. */
void redraw_blank_row(const Model *model, double size, double *row);

/* Prepares a row to have all its responses drawn, missing or not. A `size` above 0 takes the place
 * of a sum over columns. False if the row lacks a covariate or a size. */
bool redraw_fill_gaps(const Model *model, double size, double *row);

/* Leaves only what a new draw would keep, so that rows of one kind become equal. */
void redraw_forget_responses(const Model *model, double *row);
