/* Fills a row's gaps with what a mixture expects there, given the rest of the row. */
#pragma once

#include "model/dataset.h"
#include "model/mixture.h"

/* Replaces each missing number by its posterior mean, and each missing answer by its likeliest
 * level. `shares` are the posteriors, [data->rows][k]. What cannot be told stays missing: a count
 * whose trials or exposure are missing too, or anything in a row whose shares are 0. */
void impute_rows(const Mixture *mixture, const double *shares, Dataset *data);
