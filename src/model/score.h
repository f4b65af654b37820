/* What a mixture says of each row. */
#pragma once

#include "model/estep.h"

/* Keeps a mixture prepared from one batch of rows to the next. One thread uses it. {mixture} is a
 * new one. */
typedef struct {
    const Mixture *mixture;
    Estep estep;
    bool reusable;
} Scorer;

/* Fills posterior[data->rows][k] and loglik[data->rows], each for a single occurrence of the row
 * and honouring its label. A row that the mixture makes impossible gets -INFINITY and posteriors
 * of 0. The rows of a unit must all be there. */
void scorer_score(Scorer *scorer, const Dataset *data, double *posterior, double *loglik);
void scorer_free(Scorer *scorer);

/* The same, for a single batch. */
void score_rows(const Mixture *mixture, const Dataset *data, double *posterior, double *loglik);
