#include "fit/inference/replicates.h"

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
    random_seed(random, options->seed, (uint64_t)*all->stage << 56 | all->k << 40 | replicate);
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

void replicates_run(size_t count, const char *stage, size_t k, const FitOptions *options,
                    ReplicateJob *job, void *context) {
    parallel_for(count, options->threads, run_one, &(Replicates){options, stage, k, job, context});
}
