/* Large data is searched on a sample, and on a larger one if that leaves rivals. The best maxima
 * are then finished on all the rows. */
#include "fit/search/search.h"

#include <math.h>
#include <string.h>

#include "fit/search/race.h"
#include "fit/search/subsample.h"
#include "model/ties.h"

/* Work is in the units of pass_cost(): about 4e10 a second on one core. A K may spend what a few
 * good fits to all the rows would cost, and a share of the command's reserve. */
static const double RESERVE = 3e10;
static const double BUDGET_PASSES = 60;
static const double SAMPLE_FROM = 4e6; /* a dearer pass is worth a sample */

static const double ROWS_PER_COORDINATE = 12; /* in each component of the first sample */
static const double FIRST_SHARE = 0.3;        /* of the budget, for the first sample, */
static const double SECOND_SHARE = 0.7;       /* and of the rest for the second */

static const double FINAL_MARGIN = 0.05; /* candidates this close to the leader are finished too */

enum {
    TEXTBOOK_STEPS = 10,
    MIN_SAMPLE = 3000,
    WIDENING = 8, /* from one sample to the next */
    PILOT_STARTS = 2,
};

SearchContext search_context(void) {
    return (SearchContext){.reserve = RESERVE};
}

/* `smaller`, and one more component with no weight, so that the likelihood is the same. */
static Mixture grow(const Mixture *blank, const Mixture *smaller) {
    Mixture grown = mixture_clone(blank);
    for (size_t k = 0; k < smaller->k; k++) {
        mixture_copy_component(&grown, k, smaller, k);
        mixture_set_weight(&grown, k, mixture_weight(smaller, k));
    }
    mixture_set_weight(&grown, smaller->k, 0);
    mixture_normalise_weights(&grown);
    ties_pool(&grown);
    return grown;
}

static size_t sample_rows(const Encoded *encoded, size_t k) {
    double per_component = ROWS_PER_COORDINATE * fmin((double)encoded->n_coordinates + 1, 50);
    return (size_t)fmax(MIN_SAMPLE, per_component * (double)k);
}

static bool sample_pays(const Encoded *encoded, size_t k, size_t rows) {
    return pass_cost(encoded, k) > SAMPLE_FROM && encoded->data->rows > 3 * rows;
}

/* Replaces `found` by what a search of a sample makes of it. Its leader is the sample's pilot. */
static void search_sample(Pass *pass, Multistart task, size_t rows, Candidates *found,
                          double *spent) {
    const Mixture *pilot = found->count ? &candidates_leader(found)->run.mixture : task.grown;
    Subsample *sample = subsample_new(pass, pilot, rows, task.options->seed);
    FitOptions options = *task.options;
    options.trace = options.plain = false;
    options.max_iter = FIT_DEFAULT_MAX_ITER;
    task.options = &options;
    task.encoded = &sample->encoded;
    task.bar = NULL;
    task.earlier = found->count ? found : NULL;
    task.stream = (uint64_t)found->starts << 52;
    Candidates next = multistart(&task, spent);
    candidates_free(found);
    *found = next;
    subsample_free(sample);
}

static bool is_evident(const Candidates *found) {
    return found->rivals == 0 && candidates_leader(found)->independent > 1;
}

/* Tells whether the candidates are fits to a sample. */
static bool explore(Pass *pass, Multistart task, Candidates *found, double *spent) {
    size_t rows = sample_rows(pass->encoded, pass->k);
    double budget = task.budget;
    if (!sample_pays(pass->encoded, pass->k, rows)) {
        *found = multistart(&task, spent);
        return false;
    }
    if (!task.grown) {
        Multistart pilot = task;
        pilot.starts = task.starts == 1 ? 1 : PILOT_STARTS;
        search_sample(pass, pilot, rows, found, spent);
        if (task.starts == pilot.starts)
            return true;
        task.starts -= task.starts ? pilot.starts : 0;
    }
    task.budget = (budget - *spent) * FIRST_SHARE;
    if (task.budget > 0 || task.starts)
        search_sample(pass, task, rows, found, spent);
    task.budget = (budget - *spent) * SECOND_SHARE;
    if (task.starts || is_evident(found) || task.budget <= 0)
        return true;
    if (sample_pays(pass->encoded, pass->k, WIDENING * rows)) {
        search_sample(pass, task, WIDENING * rows, found, spent);
        return true;
    }
    Candidates sampled = *found;
    task.earlier = &sampled;
    *found = multistart(&task, spent);
    candidates_free(&sampled);
    return false;
}

/* Takes a candidate to the user's tolerance. The trace of one from a sample begins here. */
static void finish_one(Runner *runner, Candidate *candidate, bool sampled, Candidates *finished) {
    Run run = sampled ? run_new(&candidate->run.mixture) : candidate->run;
    if (!sampled)
        candidate->run.mixture = (Mixture){0}, candidate->run.trace = (Trace){0};
    Candidate outcome = race(runner, run, goal_of(runner->options),
                             finished->count ? candidates_leader(finished) : NULL);
    multistart_inherit(&outcome, candidate);
    candidates_enter(finished, outcome);
}

static Winner winner_of(Candidates *finished, size_t starts) {
    Candidate *leader = &finished->best[finished->leader];
    double margin = FINAL_MARGIN * finished->unit;
    Winner winner = {leader->run, starts, leader->hits,
                     starts > 1 &&
                             leader->independent<2, finished->highest> leader->run.loglik + margin
                         ? finished->highest
                         : NAN};
    leader->run = (Run){0};
    return winner;
}

/* Finishing can show that the leader collapses, so the others are held against what it became. */
static Winner finish(Runner *runner, Candidates *found, bool sampled, double budget,
                     double *spent) {
    Pass *pass = &runner->state.pass;
    Candidates finished = candidates_new(pass->encoded, found->prefer);
    finished.highest = sampled ? -INFINITY : found->highest;
    finish_one(runner, &found->best[found->leader], sampled, &finished);
    for (size_t place = 0; place < found->count; place++) {
        const Candidate *leader = candidates_leader(&finished);
        bool contends = sampled ? leader->void_fit ||
                                      (*spent < budget && multistart_is_contending(found, place))
                                : candidates_gap(&finished, leader, &found->best[place]) <
                                      (*spent < budget ? FINAL_MARGIN : 0);
        size_t passes = pass->count;
        if (place != found->leader && contends)
            finish_one(runner, &found->best[place], sampled, &finished);
        *spent += (double)(pass->count - passes) * pass_cost(pass->encoded, pass->k);
    }
    Winner winner = winner_of(&finished, found->starts);
    candidates_free(&finished);
    return winner;
}

static Winner run_alone(Runner *runner, const Mixture *start) {
    const FitOptions *options = runner->options;
    Winner winner = {run_new(start), 1, 1, false, NAN};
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
                      !mixture_holds_weight(&run->mixture, run->mixture.k - 1);
    return comparable &&
           run->loglik < smaller->summary.loglik - 1e-8 - 1e-13 * fabs(smaller->summary.loglik);
}

Winner search(Runner *runner, const Mixture *blank, SearchContext *context) {
    const FitOptions *options = runner->options;
    Pass *pass = &runner->state.pass;
    if (options->init || options->start || is_unmixed(pass->encoded->data, blank->k))
        return run_alone(runner, blank);
    const Result *smaller = context->smaller;
    Mixture grown = smaller ? grow(blank, &smaller->mixture) : (Mixture){0};
    double allowance = BUDGET_PASSES * pass_cost(pass->encoded, pass->k);
    Multistart task = {.encoded = pass->encoded,
                       .options = options,
                       .blank = blank,
                       .grown = smaller ? &grown : NULL,
                       .bar = smaller ? &context->bar : NULL,
                       .starts = options->starts,
                       .budget = allowance + context->reserve / (pass->k < options->k_max ? 4 : 1)};
    Candidates found = {0};
    double spent = 0;
    bool sampled = explore(pass, task, &found, &spent);
    Winner winner = finish(runner, &found, sampled, task.budget, &spent);
    context->reserve -= fmin(fmax(spent - allowance, 0), task.budget - allowance);
    if (smaller && falls_short(pass, &winner.run, smaller)) {
        run_free(&winner.run);
        winner = run_alone(runner, &grown);
        winner.starts += found.starts;
    }
    candidates_free(&found);
    mixture_free(&grown);
    return winner;
}
