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
static const double RESERVE = 2e10;
static const double SHARE_OF_ONE_K = 0.25;
static const double SHARE_IF_SAMPLED = 0.5;
static const double BUDGET_PASSES = 30;
static const double SAMPLE_FROM = 4e6; /* a dearer pass is worth a sample */

static const double ROWS_PER_COORDINATE = 12; /* in each component of the first sample */
static const double FIRST_SHARE = 0.12;       /* of the budget, for the first of two samples, */
static const double LAST_SHARE = 0.7;         /* and of the rest for the last */

static const double MOST_SHARES = 1e7; /* rows times K, which a thread holds to make a start */
static const double FINISHING_ALLOWANCE = 1.2; /* times the budget */
static const double FINAL_MARGIN = 0.05; /* candidates this close to the leader are finished too */

enum {
    TEXTBOOK_STEPS = 10,
    MIN_SAMPLE = 3000,
    WIDENING = 8, /* from one sample to the next */
    PILOT_STARTS = 2,
    RUN_PASSES = 120, /* of a few brief runs */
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
    return (size_t)fmax(MIN_SAMPLE, fmin(per_component * (double)k, MOST_SHARES / (double)k));
}

static bool sample_pays(const Encoded *encoded, size_t k, size_t rows) {
    return pass_cost(encoded, k) > SAMPLE_FROM && encoded->data->rows > 3 * rows;
}

/* Replaces `found` by what a search of other rows makes of it. */
static void search_rows(Multistart task, const Encoded *encoded, const Encoded *validation,
                        Candidates *found, double *spent) {
    FitOptions options = *task.options;
    if (encoded != task.whole) {
        options.trace = options.plain = false;
        options.max_iter = FIT_DEFAULT_MAX_ITER;
        task.bar = NULL;
    }
    task.options = &options;
    task.encoded = encoded;
    task.validation = validation;
    task.earlier = found->count ? found : NULL;
    task.grown = found->count ? NULL : task.grown;
    task.stream = (uint64_t)found->starts << 52;
    Candidates next = multistart(&task, spent);
    candidates_free(found);
    *found = next;
}

static bool is_evident(const Candidates *found) {
    return found->count && found->rivals == 0 && candidates_leader(found)->independent > 1;
}

/* A small sample of `larger`, and then if need be all of that, which is `whole` or a sample of it.
 */
static void search_samples(Multistart task, const Encoded *larger, const Mixture *pilot,
                           Candidates *found, double *spent) {
    double budget = task.budget;
    Pass pass = pass_new(larger, task.blank->k, task.options->threads);
    Subsample *sample =
        subsample_new(&pass, pilot, sample_rows(task.whole, pass.k), task.options->seed);
    bool widens = !task.starts && (double)(larger->data->rows * pass.k) < MOST_SHARES &&
                  budget * LAST_SHARE > RUN_PASSES * pass_cost(larger, pass.k);
    task.budget = (budget - *spent) * (widens ? FIRST_SHARE : LAST_SHARE);
    search_rows(task, &sample->encoded, larger, found, spent);
    subsample_free(sample);
    pass_free(&pass);
    task.budget = (budget - *spent) * LAST_SHARE;
    if (widens && !is_evident(found))
        search_rows(task, larger, larger == task.whole ? NULL : task.whole, found, spent);
}

/* The fit of K - 1, or else a quick pilot fit, shows which rows a sample must keep. */
static Candidates explore(Pass *pass, Multistart task, double *spent) {
    size_t rows = sample_rows(task.whole, pass->k);
    Candidates found = {0};
    if (!sample_pays(task.whole, pass->k, rows))
        return multistart(&task, spent);
    if (!task.grown) {
        Multistart quick = task;
        quick.starts = task.starts == 1 ? 1 : PILOT_STARTS;
        quick.budget *= FIRST_SHARE;
        Subsample *sample = subsample_new(pass, NULL, rows, task.options->seed);
        search_rows(quick, &sample->encoded, NULL, &found, spent);
        subsample_free(sample);
        if (task.starts == quick.starts)
            return found;
        task.starts -= task.starts ? quick.starts : 0;
    }
    const Mixture *pilot = task.grown ? task.grown : &candidates_leader(&found)->run.mixture;
    Subsample *larger = sample_pays(task.whole, pass->k, 2 * rows * WIDENING)
                            ? subsample_new(pass, pilot, WIDENING * rows, task.options->seed)
                            : NULL;
    search_samples(task, larger ? &larger->encoded : task.whole, pilot, &found, spent);
    if (larger)
        subsample_free(larger);
    return found;
}

/* Takes a candidate to the user's tolerance. The trace of one from a sample begins here.
 * Returns the work that it took. */
static double finish_one(Runner *runner, Candidate *candidate, bool sampled, Candidates *finished) {
    Pass *pass = &runner->state.pass;
    size_t passes_before = pass->count;
    Run run = sampled ? run_new(&candidate->run.mixture) : candidate->run;
    if (!sampled)
        candidate->run = (Run){0};
    Candidate outcome = race(&(Judge){runner, pass->encoded, NULL}, run, goal_of(runner->options),
                             finished->count ? candidates_leader(finished) : NULL);
    multistart_inherit(&outcome, candidate);
    candidates_enter(finished, outcome);
    return (double)(pass->count - passes_before) * pass_cost(pass->encoded, pass->k);
}

static Winner winner_of(Candidates *finished, size_t starts) {
    Candidate *leader = &finished->best[finished->leader];
    bool passed = finished->highest > leader->run.loglik + FINAL_MARGIN * finished->unit;
    Winner winner = {.run = leader->run,
                     .starts = starts,
                     .starts_agreeing = leader->hits,
                     .unconfirmed = starts > 1 && leader->independent < 2,
                     .best_score = finished->best->score,
                     .passed_over = passed ? finished->highest : NAN};
    leader->run = (Run){0};
    return winner;
}

static bool is_close(const Candidates *found, size_t place, const Candidates *finished) {
    return found->sampled ? multistart_is_contending(found, place)
                          : candidates_gap(finished, candidates_leader(finished),
                                           &found->best[place]) < FINAL_MARGIN;
}

/* The leader is finished, and then those close to it while the budget lasts. If finishing shows
 * that the leader collapses or loses a component, the next is finished whatever it costs. */
static Winner finish(Runner *runner, Candidates *found, double budget, double *spent) {
    Pass *pass = &runner->state.pass;
    Candidates finished = candidates_new(pass->encoded, false, found->prefer);
    finished.highest = found->sampled ? -INFINITY : found->highest;
    double cost = finish_one(runner, &found->best[found->leader], found->sampled, &finished);
    for (size_t place = 0; place < found->count; place++) {
        const Candidate *leader = candidates_leader(&finished);
        const Candidate *next = &found->best[place];
        bool spoilt =
            (leader->void_fit && !next->void_fit) ||
            (leader->collapsed && !candidates_leader(found)->collapsed && !next->collapsed);
        bool affordable = *spent + cost < budget * FINISHING_ALLOWANCE;
        if (place != found->leader && (spoilt || (affordable && is_close(found, place, &finished))))
            *spent += finish_one(runner, &found->best[place], found->sampled, &finished);
    }
    Winner winner = winner_of(&finished, found->starts);
    candidates_free(&finished);
    return winner;
}

static Winner run_alone(Runner *runner, const Mixture *start) {
    const FitOptions *options = runner->options;
    Winner winner = {run_new(start), 1, 1, false, NAN, NAN};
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

/* Starts on a sample are cheap, and its roughness is mostly chance, so it needs less. */
static double reserve_share(const Pass *pass, const FitOptions *options) {
    bool sampled = sample_pays(pass->encoded, pass->k, sample_rows(pass->encoded, pass->k));
    return (options->k_max > options->k_min ? SHARE_OF_ONE_K : 1) *
           (sampled ? SHARE_IF_SAMPLED : 1);
}

Winner search(Runner *runner, const Mixture *blank, SearchContext *context) {
    const FitOptions *options = runner->options;
    Pass *pass = &runner->state.pass;
    if (options->init || options->start || is_unmixed(pass->encoded->data, blank->k))
        return run_alone(runner, blank);
    const Result *smaller = context->smaller;
    Mixture grown = smaller ? grow(blank, &smaller->mixture) : (Mixture){0};
    double allowance = BUDGET_PASSES * pass_cost(pass->encoded, pass->k);
    Multistart task = {.whole = pass->encoded,
                       .encoded = pass->encoded,
                       .options = options,
                       .blank = blank,
                       .grown = smaller ? &grown : NULL,
                       .bar = smaller ? &context->bar : NULL,
                       .starts = options->starts,
                       .budget = allowance + context->reserve * reserve_share(pass, options)};
    double spent = 0;
    Candidates found = explore(pass, task, &spent);
    Winner winner = finish(runner, &found, task.budget, &spent);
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
