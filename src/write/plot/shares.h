/* The share of each column or level in the data, beside its probability in each component. */
#pragma once

#include "model/dataset.h"
#include "model/mixture.h"

typedef struct {
    const char *column;
    const char *level; /* NULL if the columns themselves share out the counts */
    size_t slot;       /* of its probability within a component */
    const Term *term;
    double observed;
    size_t item; /* the levels of one column have the same, and stand together in sorted order */
} Share;

typedef struct {
    size_t count;
    Share *list;
    size_t left_out; /* if there were too many, those on which the components differ least */
} Shares;

/* `columns` lists those to take, with commas, or is NULL for all. An item keeps all its levels,
 * unless it has more than `most` by itself. */
Shares shares_new(const Mixture *mixture, const Dataset *data, const char *columns, size_t most);
void shares_free(Shares *shares);

/* Of a component, among numbers laid out as the mixture's. NAN if its family has no such share. */
double share_in(const Share *share, const Mixture *mixture, size_t k, const double *numbers);
