#include "fit/search.h"

#include <math.h>
#include <string.h>

#include "fit/explore.h"
#include "fit/subsample.h"

/* Work, in the units of pass_cost(): about 4e10 a second on one core. */
static const double BUDGET = 1e11;
static const double LOSER_BUDGET = 4e9;   /* for a K that is far from being chosen */
static const double EVIDENT_BUDGET = 2e9; /* on all rows, after a sample left no doubt */
static const double SAMPLE_FROM = 4e6;    /* a dearer pass is worth a sample */
static const double SEARCHABLE = 5e7;     /* a dearer pass is too dear for many starts */

static const double LOSER_MARGIN = 6;
static const double FINAL_MARGIN = 0.05; /* contenders this close to the leader are finished too */

enum {
    TEXTBOOK_STEPS = 10,
    MIN_SAMPLE = 3000,
    PILOT_STARTS = 2,
    FEWEST_STARTS = 8,
    RUN_PASSES = 30, /* of a typical run */
};

/* Each stage has its own random streams. */
typedef enum { STAGE_ALL_ROWS, STAGE_PILOT, STAGE_SAMPLE, STAGE_WIDER } Stage;

static uint64_t first_stream(Stage stage, size_t k) {
    return (uint64_t)stage << 56 | (uint64_t)k << 40;
}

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

static size_t sample_rows(const Binding *binding, size_t k) {
    double per_component = 12 * fmin((double)binding->n_coordinates + 1, 50);
    size_t rows = (size_t)fmax(MIN_SAMPLE, per_component * (double)k);
    bool pays = pass_cost(binding, k) > SAMPLE_FROM && binding->data->rows > 3 * rows;
    return pays ? rows : 0;
}

/* Explores a subsample. A row of it stands for many, and differences in its objective with them. */
static Field explore_sample(Pass *pass, Expedition expedition, Stage stage, size_t rows,
                            const Mixture *pilot) {
    size_t k = expedition.blank->k;
    Random *random = random_new();
    random_seed(random, expedition.options->seed, first_stream(stage, k));
    Dataset sample = subsample_new(pass, pilot, rows, random);
    Binding binding = binding_new(pass->binding->model, &sample, 1);
    binding.observations = (double)sample.rows;
    FitOptions options = *expedition.options;
    options.trace = options.plain = false;
    options.max_iter = FIT_DEFAULT_MAX_ITER;
    expedition.options = &options;
    expedition.binding = &binding;
    expedition.stream = first_stream(stage, k) + 1;
    Field field = {.scale = pass->binding->total / (double)rows};
    explore(&expedition, &field);
    binding_free(&binding);
    dataset_free(&sample);
    random_free(random);
    return field;
}

/* The same expedition, starting from the leader of `field` and as many rivals as it can afford. */
static Expedition carry_on(Expedition expedition, const Field *field, double cost) {
    /* On a sample, chance alone is worth about half a unit to each parameter of a component. */
    double margin = RIVAL_MARGIN + (double)model_entry_count(expedition.blank->model) / 2;
    for (size_t i = 0; i < field->count; i++)
        if (i == 0 || (field_is_close(field, &field->best[i], margin) &&
                       (double)i * cost * RUN_PASSES < expedition.budget))
            expedition.given[expedition.n_given++] = &field->best[i].run.mixture;
    return expedition;
}

/* Runs that were carried on went on from starts that `earlier` has counted. */
static void inherit(Field *field, Field *earlier, size_t carried) {
    field->starts += earlier->starts - carried;
    if (field->led_since <= 1)
        field->best[0].hits += earlier->best[0].hits - 1;
    field_free(earlier);
}

/* Searches a sample, with the field so far as its pilot and its first starts. */
static void widen(Pass *pass, const Expedition *expedition, Stage stage, size_t rows,
                  Field *field) {
    double share = (double)rows / (double)pass->binding->data->rows;
    Expedition next = carry_on(*expedition, field, share * pass_cost(pass->binding, pass->k));
    Field wider = explore_sample(pass, next, stage, rows, &field->best[0].run.mixture);
    inherit(&wider, field, next.n_given);
    *field = wider;
}

/* A quick pilot fit shows which rows the sample must keep. */
static Field scout(Pass *pass, const Expedition *expedition, size_t rows) {
    Expedition pilot = *expedition;
    pilot.starts = expedition->starts == 1 ? 1 : PILOT_STARTS;
    Field field = explore_sample(pass, pilot, STAGE_PILOT, rows, NULL);
    if (expedition->starts == pilot.starts)
        return field;
    Expedition rest = *expedition;
    rest.starts -= rest.starts ? pilot.starts : 0;
    widen(pass, &rest, STAGE_SAMPLE, rows, &field);
    return field;
}

/* A sample that leaves rivals is too small to rank them, so the search goes on with as many rows as
 * it can afford. The best fits then start on all the rows. */
static void explore_large(Pass *pass, Expedition expedition, size_t rows, Field *field) {
    Field scouted = scout(pass, &expedition, rows);
    double cost = pass_cost(pass->binding, pass->k);
    size_t affordable = (size_t)((double)pass->binding->data->rows * SEARCHABLE / cost);
    bool too_large = cost > 2 * SEARCHABLE;
    bool settled = scouted.rivals == 0;
    expedition.fewest = 0;
    if (!expedition.starts && !settled && too_large && affordable > 2 * rows)
        widen(pass, &expedition, STAGE_WIDER, affordable, &scouted);
    Expedition last = carry_on(expedition, &scouted, cost);
    last.starts = 0;
    if (expedition.starts || too_large)
        last.budget = 0;
    else if (settled)
        last.budget = EVIDENT_BUDGET;
    explore(&last, field);
    field->cut_short = scouted.cut_short || (field->cut_short && !settled);
    inherit(field, &scouted, last.n_given);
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
            soundness_of(&runner->walk.pass, &contender->run.mixture, contender->run.loglik);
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
        mixture_constrain(&winner.run.mixture, &runner->walk.pass);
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
                      !model_has_prior(pass->binding->model) &&
                      !mixture_holds(&run->mixture, run->mixture.k - 1, 0);
    return comparable &&
           run->loglik < smaller->summary.loglik - 1e-8 - 1e-13 * fabs(smaller->summary.loglik);
}

/* `cut_short` tells whether the budget ran out before the search was sure. */
static Winner search_within(Runner *runner, const Expedition *expedition, bool *cut_short) {
    Pass *pass = &runner->walk.pass;
    const Binding *binding = pass->binding;
    Field field = {.scale = fmin(1, binding->total / (double)binding->data->rows)};
    size_t rows = sample_rows(binding, pass->k);
    if (rows)
        explore_large(pass, *expedition, rows, &field);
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
    if (falls_short(&runner->walk.pass, &winner.run, rivalry->smaller)) {
        run_free(&winner.run);
        winner = (Winner){run_alone(runner, &grown).run, winner.starts + 1, 1};
    }
    mixture_free(&grown);
    return winner;
}

Winner search(Runner *runner, const Mixture *blank, const Rivalry *rivalry) {
    const FitOptions *options = runner->options;
    const Binding *binding = runner->walk.pass.binding;
    if (options->init || options->start || is_unmixed(binding->data, blank->k))
        return run_alone(runner, blank);
    Expedition expedition = {.binding = binding,
                             .options = options,
                             .blank = blank,
                             .stream = first_stream(STAGE_ALL_ROWS, blank->k),
                             .starts = options->starts,
                             .budget = BUDGET,
                             .fewest = FEWEST_STARTS};
    bool cut_short = false;
    return rivalry ? search_larger(runner, expedition, rivalry)
                   : search_within(runner, &expedition, &cut_short);
}
