#include "fit/inference/replicates.h"

#include <math.h>
#include <string.h>

#include "base/parallel.h"
#include "model/replicate.h"

/* How near its maximum a replicate's fit is taken. Its own noise is far greater. */
static const double REPLICATE_TOL = 1e-3;

bool replicates_check(const Model *model, const Dataset *data, const FitOptions *options,
                      Error *error) {
    bool tested = options->test_k > 0;
    const char *obstacle =
        tested || options->bootstrap ? replicate_obstacle(model, data, tested) : NULL;
    return !obstacle || error_set(error, "--%s cannot make rows like these, because %s",
                                  tested ? "test-k" : "bootstrap", obstacle);
}

typedef struct {
    const FitOptions *options;
    uint64_t seed;
    const char *stage;
    size_t k;
    ReplicateJob *job;
    void *context;
} Replicates;

static void run_one(void *context, size_t replicate, size_t worker) {
    const Replicates *all = context;
    const FitOptions *options = all->options;
    Random *random = random_new();
    (void)worker;
    random_seed(random, all->seed, (uint64_t)*all->stage << 56 | all->k << 40 | replicate);
    FitOptions own = {.k_min = all->k,
                      .k_max = all->k,
                      .prefer = options->prefer,
                      .init_weights = options->init_weights,
                      .starts = options->starts,
                      .seed = gsl_rng_get(random),
                      .tol = REPLICATE_TOL,
                      .max_iter = FIT_DEFAULT_MAX_ITER,
                      .threads = 1};
    all->job(all->context, replicate, random, &own);
    random_free(random);
    if (options->progress)
        options->progress(all->stage, all->k, replicate + 1);
}

/* Were the groups of a batch to share their random numbers, their p-values would all err the same
 * way. This tells data sets apart, whatever the order of the rows, and however they are tallied. */
static uint64_t fingerprint(const Dataset *data) {
    uint64_t sum = 0;
    for (size_t row = 0; row < data->rows; row++) {
        uint64_t hash = 0;
        for (size_t j = 0; j < data->width; j++) {
            uint64_t bits = 0;
            memcpy(&bits, dataset_row(data, row) + j, sizeof bits);
            hash = (hash ^ bits ^ bits >> 32) * 0x9E3779B97F4A7C15U + j;
        }
        sum += (hash ^ hash >> 29) * (uint64_t)fmin(dataset_freq(data, row), 0x1p63);
    }
    return sum;
}

void replicates_run(const Dataset *data, size_t count, const char *stage, size_t k,
                    const FitOptions *options, ReplicateJob *job, void *context) {
    parallel_for(count, options->threads, run_one,
                 &(Replicates){options, options->seed + fingerprint(data), stage, k, job, context});
}
