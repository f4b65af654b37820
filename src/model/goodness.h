/* How well a fit accounts for its data. */
#pragma once

#include "model/dataset.h"
#include "model/mixture.h"

/* [k][1 + k]: the rows whose likeliest component is each, and then their mean posteriors. The
 * caller frees it. */
double *goodness_classification(const Mixture *fit, const Dataset *data);

/* Observed against expected counts, in the table of all the rows that there could be. */
typedef struct {
    double g2, x2, df;
    const char *obstacle; /* why these rows make no such table, or NULL */
} Goodness;

/* Whether a row can take only so many values. */
bool goodness_applies(const Model *model);

Goodness goodness_of_fit(const Mixture *fit, const Dataset *data);

/* One column of answers. */
typedef struct {
    const char *name;
    size_t levels;
    size_t place; /* in a row */
    size_t slot;  /* of its first level's probability */
} Item;

/* The caller frees them. */
Item *goodness_items(const Model *model, size_t *count);

/* Pearson's chi-square of two items' table, among the rows that have both, over its degrees of
 * freedom (Vermunt and Magidson's bivariate residual). */
double goodness_residual(const Mixture *fit, const Dataset *data, const Item *a, const Item *b);
