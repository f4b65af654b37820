/* What a mixture says of each row. */
#pragma once

#include "model/dataset.h"
#include "model/mixture.h"

/* Fills posterior[data->rows][k] and loglik[data->rows], each for a single occurrence of the row
 * and honouring its label. A row that the mixture makes impossible gets -INFINITY and posteriors
 * of 0. Runs on the calling thread. */
void score_rows(const Mixture *mixture, const Dataset *data, double *posterior, double *loglik);
