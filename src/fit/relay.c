#include "fit/relay.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "fit/start.h"
#include "model/adopt.h"

typedef struct {
    size_t k, n_blocks;
    double *shares; /* as pass_assign() takes them */
} Posteriors;

static double keep_block(void *context, size_t block, const Workspace *workspace) {
    const Posteriors *posteriors = context;
    for (size_t k = 0; k < posteriors->k; k++)
        memcpy(posteriors->shares + (k * posteriors->n_blocks + block) * BLOCK_ROWS,
               workspace->cells + k * BLOCK_ROWS, BLOCK_ROWS * sizeof(double));
    return 0;
}

/* Another family's parameters mean nothing here, but its posteriors do. */
static void estimate_from_posteriors(Mixture *start, Pass *pass, const Mixture *donor) {
    Encoded encoded = encoded_new(donor->model, pass->encoded->data, pass->threads);
    Pass donors = pass_new(&encoded, donor->k, pass->threads);
    size_t cells = donor->k * encoded.n_blocks * BLOCK_ROWS;
    Posteriors posteriors = {donor->k, encoded.n_blocks, NEW(double, cells + donor->k)};
    pass_visit(&donors, donor, keep_block, &posteriors);
    mixture_estimate(start, pass, posteriors.shares, posteriors.shares + cells);
    free(posteriors.shares);
    pass_free(&donors);
    encoded_free(&encoded);
}

static bool make_start(Pass *pass, const Mixture *donor, FitOptions options, Mixture *start,
                       Error *error) {
    const Model *model = pass->encoded->model;
    bool akin = formula_equal(&model->formula, &donor->model->formula);
    Mixture converted = akin ? mixture_convert(model, donor) : (Mixture){0};
    options.start = akin ? &converted : NULL;
    bool made = start_new(pass->encoded, donor->k, &options, start, error);
    if (made && akin)
        mixture_constrain(start, pass);
    else if (made)
        estimate_from_posteriors(start, pass, donor);
    mixture_free(&converted);
    return made;
}

Result relay(const Encoded *encoded, const Mixture *donor, const FitOptions *options,
             bool precise) {
    Error error;
    Mixture start;
    if (!model_check_size(encoded->model, donor->k, &error))
        return result_failed(error.message);
    Runner runner = runner_new(encoded, donor->k, options, options->threads);
    if (!make_start(&runner.state.pass, donor, *options, &start, &error)) {
        runner_free(&runner);
        return result_failed(error.message);
    }
    Winner winner = {run_new(&start), .starts = 1, .starts_agreeing = 1, .best_score = NAN,
                     .passed_over = NAN};
    Goal goal = goal_of(options);
    goal.precise = precise;
    run_advance(&winner.run, &runner, &goal);
    Result result = fit_result(&runner, &winner);
    run_free(&winner.run);
    mixture_free(&start);
    runner_free(&runner);
    return result;
}
