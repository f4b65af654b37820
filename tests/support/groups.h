/* Normal groups whose truth is known, for judging a fit by the rows that it puts together. */
#pragma once

#include "support/simulate.h"

typedef struct {
    size_t rows;
    double x, y;      /* its centre in the first two columns; in the others it is 0 */
    double deviation; /* in every column */
} Group;

/* A Gaussian problem with the groups' rows in order. The list ends with a group of no rows. */
Problem *groups_new(const Group *groups, size_t columns, uint64_t seed);

#define GROUPS(...) ((const Group[]){__VA_ARGS__, {0}})

/* The share of the rows that are in their group's commonest component, if no other group has
 * claimed it. */
double groups_found(const Group *groups, const Problem *problem, const Mixture *fit);

/* The default fit of k components; or with k of 0, of -k auto. */
Result groups_fit(const Problem *problem, size_t k);
