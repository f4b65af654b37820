/* The stages of fit_dataset(), which the choice among models goes through in its own order. */
#pragma once

#include "fit/search/search.h"

/* The K in a row that bring no gain, before -k auto stops. */
enum { AUTO_PATIENCE = 2 };

/* Refuses data that cannot be fitted. */
MUST_USE bool fit_check(const Encoded *encoded, Error *error);

size_t fit_first_k(const Model *model, const FitOptions *options);

/* Searches one K. `best` is the best fit so far, or NULL for the first. */
Result fit_k(const Encoded *encoded, size_t k, const FitOptions *options, SearchContext *context,
             const Summary *best);

/* Takes over the winner's run, unless that failed. */
Result fit_result(Runner *runner, Winner *winner);

/* These two add what only the reported fit needs. */
void fit_warn_of_range(Result *result, const FitOptions *options);
void fit_conclude(Result *result, const Encoded *encoded, const FitOptions *options);
