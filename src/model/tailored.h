/* A model with covariates, laid out anew for the rows of one fit, which may be a group or a
 * resample. Its covariates are centred on those rows, and a level that they lack has a coefficient
 * of 0. The slots stay as they were. */
#pragma once

#include "model/result.h"

typedef struct {
    Schema schema; /* borrows all but its designs' means and deviations */
    Model model;
    Names absent; /* those levels, each as "sex=male" */
} Tailored;

/* Refuses covariates that are collinear in these rows. Call tailored_free() in any case. */
MUST_USE bool tailored_init(Tailored *tailored, const Model *model, const Dataset *data,
                            Error *error);
void tailored_free(Tailored *tailored);

/* Hands the absent levels to a fit, and warns of them. */
void tailored_report(Tailored *tailored, Result *result);
