/* Runs one job on many replicates of the data. Each has a random stream of its own and one thread,
 * so the number of threads changes nothing. */
#pragma once

#include "base/random.h"
#include "fit/options.h"
#include "model/dataset.h"

/* Refuses rows of which --test-k or --bootstrap, if they are given, can make no replicates. */
MUST_USE bool replicates_check(const Model *model, const Dataset *data, const FitOptions *options,
                               Error *error);

/* `options` are those of the fit, for one thread, with nothing to report and a seed of their own.
 */
typedef void ReplicateJob(void *context, size_t replicate, Random *random,
                          const FitOptions *options);

/* `stage` and `k` are for the progress line. They also keep the streams of different jobs apart. */
void replicates_run(const Dataset *data, size_t count, const char *stage, size_t k,
                    const FitOptions *options, ReplicateJob *job, void *context);
