/* An observation is what has a component: a row, or under --unit all the rows of one unit. Its
 * frequency includes its sampling weight. */
#pragma once

#include "model/encoded.h"

struct Observations {
    Dataset data; /* a row for each observation. A unit has the values of its first */
    double scale; /* by which the weights in the rows were multiplied */

    /* Only where there are units. */
    Dataset members; /* the rows, unit after unit. Their frequencies include their unit's */
    size_t *first;   /* [data.rows + 1]: where each unit's begin */
    size_t *unit;    /* [members.rows] */
    size_t *source;  /* [members.rows]: where each was in the data */
    double *repeats; /* [members.rows]: each row's own frequency */
    const char *disagreement; /* the option whose column differs within some unit though it must
                                 not, or NULL */
};

/* Where a row has its SURVEY_UNIT, SURVEY_CLUSTER or SURVEY_WEIGHT. */
static inline size_t survey_place(const Dataset *data, size_t which) {
    return data->width - SURVEY_WIDTH + which;
}

/* NULL if the rows are the observations as they stand. The frequencies are scaled to sum to
 * `total`, or if that is 0, to the number of observations. If it is NAN, weights are ignored. */
Observations *observations_new(const Model *model, const Dataset *data, double total);

/* Accepts NULL. */
void observations_free(Observations *observations);

/* Turns some of observations->data's rows, with any frequencies, back into a data set of the model.
 */
void observations_expand(const Observations *observations, Dataset *chosen);
