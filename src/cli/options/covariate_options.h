/* --covariates and --weight-covariates: what they make of the model, and what they clash with. */
#pragma once

#include "cli/options/options.h"

/* Marks the designs that the options or the saved model ask for, in options->blank. */
void covariate_options_await(Options *options);

/* For a fit, once the prior and the constraints are read. */
MUST_USE bool covariate_options_check(const Options *options, Error *error);

/* For sample, if it has a file or the model has covariates. */
MUST_USE bool covariate_options_check_sample(const Options *options, Error *error);
