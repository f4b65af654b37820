#include "fit/search.h"

#include <math.h>
#include <string.h>

#include "fit/explore.h"
#include "fit/subsample.h"

/* Work, in the units of pass_cost(): about 4e10 a second on one core. */
static const double BUDGET = 1e11;
static const double EVIDENT_BUDGET = 2e9; /* on all rows, after a sample left no doubt */
static const double SAMPLE_FROM = 4e6;    /* a dearer pass is worth a sample */
static const double SEARCHABLE = 5e7;     /* a dearer pass is too dear for many starts */

static const double FINAL_MARGIN = 0.05; /* contenders this close to the leader are finished too */

enum { TEXTBOOK_STEPS = 10, MIN_SAMPLE = 3000, PILOT_STARTS = 2, RUN_PASSES = 30 };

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
                memcpy(values, mixture_component(smaller, k % smaller->k) + param->offset,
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
    for (size_t i = 0; i < field->count; i++)
        if (i == 0 || (field_is_close(field, &field->best[i], RIVAL_MARGIN) &&
                       (double)i * cost * RUN_PASSES < BUDGET))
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

/* A quick pilot fit shows which rows a sample must keep. If that sample leaves rivals, it is too
 * small to rank them, and the search goes on with as many rows as it can afford. */
static void explore_large(Pass *pass, Expedition expedition, size_t rows, Field *field) {
    double cost = pass_cost(pass->binding, pass->k);
    Expedition rest = expedition;
    expedition.starts = expedition.starts == 1 ? 1 : PILOT_STARTS;
    Field scouted = explore_sample(pass, expedition, STAGE_PILOT, rows, NULL);
    rest.budget = rest.starts && rest.starts <= PILOT_STARTS ? 0 : BUDGET;
    rest.starts = rest.starts > PILOT_STARTS ? rest.starts - PILOT_STARTS : 0;
    widen(pass, &rest, STAGE_SAMPLE, rows, &scouted);
    bool free_hand = expedition.options->starts == 0;
    size_t affordable = (size_t)((double)pass->binding->data->rows * SEARCHABLE / cost);
    if (free_hand && scouted.rivals > 0 && cost > 2 * SEARCHABLE && affordable > 2 * rows)
        widen(pass, &rest, STAGE_WIDER, affordable, &scouted);
    Expedition last = carry_on(rest, &scouted, cost);
    last.starts = 0;
    last.budget = !free_hand || cost > 2 * SEARCHABLE ? 0
                  : scouted.rivals > 0                ? BUDGET
                                                      : EVIDENT_BUDGET;
    explore(&last, field);
    inherit(field, &scouted, last.n_given);
}

/* Finishing can show that the leader collapses, so it goes on until a finished run leads. */
static Winner finish(Runner *runner, Field *field) {
    Goal goal = goal_of(runner->options);
    for (size_t i = 0; i < field->count;) {
        Contender *contender = &field->best[i++];
        if (contender->finished || !field_is_close(field, contender, FINAL_MARGIN))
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

Winner search(Runner *runner, const Mixture *blank, const Result *smaller) {
    const FitOptions *options = runner->options;
    Pass *pass = &runner->walk.pass;
    if (options->init || options->start || is_unmixed(pass->binding->data, blank->k))
        return run_alone(runner, blank);
    Mixture grown = smaller ? grow(blank, &smaller->mixture) : (Mixture){0};
    Expedition expedition = {.binding = pass->binding,
                             .options = options,
                             .blank = blank,
                             .grown = smaller ? &grown : NULL,
                             .stream = first_stream(STAGE_ALL_ROWS, blank->k),
                             .starts = options->starts,
                             .budget = BUDGET};
    Field field = {.scale = fmin(1, pass->binding->total / (double)pass->binding->data->rows)};
    size_t rows = sample_rows(pass->binding, blank->k);
    if (rows)
        explore_large(pass, expedition, rows, &field);
    else
        explore(&expedition, &field);
    Winner winner = finish(runner, &field);
    if (smaller && falls_short(pass, &winner.run, smaller)) {
        run_free(&winner.run);
        winner.run = run_alone(runner, &grown).run;
        winner.starts++;
        winner.starts_agreeing = 1;
    }
    field_free(&field);
    mixture_free(&grown);
    return winner;
}
