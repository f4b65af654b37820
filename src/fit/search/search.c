#include "fit/search/search.h"

#include <math.h>
#include <string.h>

#include "fit/search/subsample_search.h"

/* Work, in the units of pass_cost(): about 4e10 a second on one core. */
static const double BUDGET = 1e11;
static const double LOSER_BUDGET = 4e9; /* for a K that is far from being chosen */

static const double LOSER_MARGIN = 6;
static const double FINAL_MARGIN = 0.05; /* contenders this close to the leader are finished too */

enum { TEXTBOOK_STEPS = 10, FEWEST_STARTS = 8 };

/* `smaller`, and one more component with no weight, so that the likelihood is the same. */
static Mixture grow(const Mixture *blank, const Mixture *smaller) {
    const Model *model = blank->model;
    Mixture grown = mixture_clone(blank);
    for (size_t k = 0; k < blank->k; k++)
        for (size_t p = 0; p < model->n_params; p++) {
            const Param *param = &model->params[p];
            double *values = mixture_component(&grown, k) + param->offset;
            if (mixture_holds(blank, k, p))
                continue;
            if (k < smaller->k || param->shared)
                memcpy(values, mixture_component(smaller, param->shared ? 0 : k) + param->offset,
                       param->size * sizeof(double));
            else if (p == 0)
                *values = 0;
        }
    mixture_normalise_weights(&grown);
    return grown;
}

/* Finishing can show that the leader collapses, so it goes on until a finished run leads. */
static Winner finish(Runner *runner, Field *field, double margin) {
    Goal goal = goal_of(runner->options);
    for (size_t i = 0; i < field->count;) {
        Contender *contender = &field->best[i++];
        if (contender->finished || !field_is_close(field, contender, margin))
            continue;
        run_advance(&contender->run, runner, &goal);
        contender->soundness =
            soundness_of(&runner->state.pass, &contender->run.mixture, contender->run.loglik);
        contender->finished = true;
        field_sort(field);
        i = 0;
    }
    Winner winner = {field->best[0].run, field->starts, field->best[0].hits};
    field->best[0].run = (Run){0};
    return winner;
}

static Winner run_alone(Runner *runner, const Mixture *start) {
    const FitOptions *options = runner->options;
    Winner winner = {run_new(start), 1, 1};
    Goal goal = goal_of(options);
    goal.textbook_steps = options->init || options->start ? TEXTBOOK_STEPS : 0;
    if (options->max_iter > 0)
        mixture_constrain(&winner.run.mixture, &runner->state.pass);
    run_advance(&winner.run, runner, &goal);
    return winner;
}

/* With no row's component in doubt, the likelihood has one maximum. */
static bool is_unmixed(const Dataset *data, size_t k) {
    for (size_t row = 0; k > 1 && row < data->rows; row++)
        if (!data->label || data->label[row] == LABEL_UNKNOWN)
            return false;
    return true;
}

/* A collapsed fit is high for no good reason, and sets no mark. Nor do K - 1 held weights, which K
 * cannot imitate. */
static bool falls_short(Pass *pass, const Run *run, const Result *smaller) {
    bool comparable = !mixture_collapsed(&smaller->mixture, pass) &&
                      !model_has_prior(pass->encoded->model) &&
                      !mixture_holds(&run->mixture, run->mixture.k - 1, 0);
    return comparable &&
           run->loglik < smaller->summary.loglik - 1e-8 - 1e-13 * fabs(smaller->summary.loglik);
}

/* `cut_short` tells whether the budget ran out before the search was sure. */
static Winner search_within(Runner *runner, const Expedition *expedition, bool *cut_short) {
    Pass *pass = &runner->state.pass;
    const Encoded *encoded = pass->encoded;
    Field field = {.scale = fmin(1, encoded->total / (double)encoded->data->rows)};
    if (scout_pays(encoded, pass->k))
        scout_and_explore(pass, *expedition, &field);
    else
        explore(expedition, &field);
    *cut_short = field.cut_short && !expedition->starts;
    Winner winner =
        finish(runner, &field, *cut_short && expedition->budget < BUDGET ? 0 : FINAL_MARGIN);
    field_free(&field);
    return winner;
}

/* Too many components make the roughest surfaces. So a K gets the full budget only once a brief
 * search has shown that it could be chosen. */
static Winner search_larger(Runner *runner, Expedition expedition, const Rivalry *rivalry) {
    Mixture grown = grow(expedition.blank, &rivalry->smaller->mixture);
    bool cut_short = false;
    expedition.grown = &grown;
    expedition.budget = LOSER_BUDGET;
    Winner winner = search_within(runner, &expedition, &cut_short);
    if (cut_short && winner.run.loglik > rivalry->loglik_to_win - LOSER_MARGIN) {
        run_free(&winner.run);
        expedition.budget = BUDGET;
        winner = search_within(runner, &expedition, &cut_short);
    }
    if (falls_short(&runner->state.pass, &winner.run, rivalry->smaller)) {
        run_free(&winner.run);
        winner = (Winner){run_alone(runner, &grown).run, winner.starts + 1, 1};
    }
    mixture_free(&grown);
    return winner;
}

Winner search(Runner *runner, const Mixture *blank, const Rivalry *rivalry) {
    const FitOptions *options = runner->options;
    const Encoded *encoded = runner->state.pass.encoded;
    if (options->init || options->start || is_unmixed(encoded->data, blank->k))
        return run_alone(runner, blank);
    Expedition expedition = {.encoded = encoded,
                             .options = options,
                             .blank = blank,
                             .starts = options->starts,
                             .budget = BUDGET,
                             .fewest = FEWEST_STARTS};
    bool cut_short = false;
    return rivalry ? search_larger(runner, expedition, rivalry)
                   : search_within(runner, &expedition, &cut_short);
}
