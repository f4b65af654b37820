/* The share of each column or level in the data, beside its probability in each component. */
#pragma once

#include "model/dataset.h"
#include "model/mixture.h"

typedef struct {
    const char *column;
    const char *level; /* NULL if the columns themselves are the outcomes */
    size_t index;      /* of its probability within a component */
    double observed;
    bool follows; /* it is in one group with the outcome before it */
} Outcome;

typedef struct {
    size_t count;
    Outcome *outcomes;
    size_t left_out; /* those on which the components differ least, if there were too many */
} Shares;

/* Of a column with two levels it takes only the later in sorted order, which tells the other. */
Shares shares_new(const Mixture *mixture, const Dataset *data, size_t most);
void shares_free(Shares *shares);
