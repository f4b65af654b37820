#include "fit/search/subsample_search.h"

#include <math.h>

#include "fit/search/subsample.h"
#include "model/adopt.h"

/* Work, in the units of pass_cost(). */
static const double SAMPLE_FROM = 4e6;    /* a dearer pass is worth a sample */
static const double SEARCHABLE = 5e7;     /* a dearer pass is too dear for many starts */
static const double EVIDENT_BUDGET = 2e9; /* on all rows, after a sample left no doubt */

enum {
    MIN_SAMPLE = 3000,
    THIN = 4, /* rows for each column */
    PILOT_STARTS = 2,
    RUN_PASSES = 30, /* of a typical run */
};

/* Each stage has its own random streams. Those of all the rows begin at 0. */
typedef enum { STAGE_PILOT = 1, STAGE_SAMPLE, STAGE_WIDER, STAGE_UNCORRELATED } Stage;

static uint64_t first_stream(Stage stage) {
    return (uint64_t)stage << 56;
}

static size_t sample_rows(const Encoded *encoded, size_t k) {
    double per_component = 12 * fmin((double)encoded->n_coordinates + 1, 50);
    return (size_t)fmax(MIN_SAMPLE, per_component * (double)k);
}

bool scout_pays(const Encoded *encoded, size_t k) {
    return pass_cost(encoded, k) > SAMPLE_FROM && encoded->data->rows > 3 * sample_rows(encoded, k);
}

/* Explores a subsample. A row of it stands for many, and differences in its objective with them. */
static Field explore_sample(Pass *pass, Expedition expedition, Stage stage, size_t rows,
                            const Mixture *pilot) {
    Random *random = random_new();
    random_seed(random, expedition.options->seed, first_stream(stage) - 1);
    Dataset sample = subsample_new(pass, pilot, rows, random);
    Encoded encoded = encoded_new(expedition.blank->model, &sample, 1);
    encoded.observations = (double)sample.rows;
    FitOptions options = *expedition.options;
    options.trace = options.plain = false;
    options.max_iter = FIT_DEFAULT_MAX_ITER;
    expedition.options = &options;
    expedition.encoded = &encoded;
    expedition.stream = first_stream(stage);
    Field field = {.scale = pass->encoded->total / (double)rows};
    explore(&expedition, &field);
    encoded_free(&encoded);
    dataset_free(&sample);
    random_free(random);
    return field;
}

/* The same expedition, starting from the leader of `field` and as many rivals as it can afford. */
static Expedition carry_on(Expedition expedition, const Field *field, double cost) {
    /* On a sample, chance alone is worth about half a unit to each parameter of a component. */
    double margin = RIVAL_MARGIN + (double)model_entry_count(expedition.blank->model) / 2;
    for (size_t i = 0; i < field->count && i + 1 < FIELD_SIZE; i++)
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
    double share = (double)rows / (double)pass->encoded->data->rows;
    Expedition next = carry_on(*expedition, field, share * pass_cost(pass->encoded, pass->k));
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

/* Whole covariance matrices overfit a sample: splitting a component in two, or laying a plane
 * through a few rows, can outscore a real component. The signs are a component with few rows, or
 * `several` fits that the sample cannot rank. */
static bool may_overfit(const Mixture *fit, size_t rows, bool several) {
    const Model *model = fit->model;
    const Param *last = &model->params[model->n_params - 1];
    size_t columns = model->schema->n_columns;
    bool thin = false;
    for (size_t k = 0; k < fit->k; k++)
        thin |= mixture_weight(fit, k) * (double)rows < THIN * (double)(columns + 1);
    return last->domain == DOMAIN_COVARIANCE && last->size > columns && (thin || several);
}

/* The best fit without correlations, which needs far fewer rows, as a start for the real model. */
static Mixture uncorrelated_start(Pass *pass, Expedition expedition, size_t rows,
                                  const Mixture *pilot) {
    Model simple = *pilot->model;
    simple.covariance = COVARIANCE_DIAG;
    model_init(&simple);
    Mixture blank = mixture_convert(&simple, expedition.blank);
    expedition.blank = &blank;
    expedition.grown = NULL;
    expedition.budget /= 10;
    Field field = explore_sample(pass, expedition, STAGE_UNCORRELATED, rows, pilot);
    Mixture start = mixture_convert(pilot->model, &field.best[0].run.mixture);
    field_free(&field);
    mixture_free(&blank);
    return start;
}

/* A sample that leaves rivals is too small to rank them, so the search goes on with as many rows as
 * it can afford. The best fits then start on all the rows. */
void scout_and_explore(Pass *pass, Expedition expedition, Field *field) {
    size_t rows = sample_rows(pass->encoded, pass->k);
    Field scouted = scout(pass, &expedition, rows);
    double cost = pass_cost(pass->encoded, pass->k);
    size_t affordable = (size_t)((double)pass->encoded->data->rows * SEARCHABLE / cost);
    bool too_large = cost > 2 * SEARCHABLE;
    bool settled = scouted.rivals == 0;
    expedition.fewest = 0;
    if (!expedition.starts && !settled && too_large && affordable > 2 * rows)
        widen(pass, &expedition, STAGE_WIDER, affordable, &scouted);
    Expedition last = carry_on(expedition, &scouted, cost);
    size_t carried = last.n_given;
    Mixture uncorrelated = {0};
    if (!expedition.starts && expedition.options->n_holds == 0 &&
        may_overfit(last.given[0], rows, carried > 1)) {
        uncorrelated = uncorrelated_start(pass, expedition, rows, last.given[0]);
        last.given[last.n_given++] = &uncorrelated;
    }
    last.starts = 0;
    if (expedition.starts || too_large)
        last.budget = 0;
    else if (settled)
        last.budget = EVIDENT_BUDGET;
    explore(&last, field);
    field->cut_short = scouted.cut_short || (field->cut_short && !settled);
    inherit(field, &scouted, carried);
    mixture_free(&uncorrelated);
}
