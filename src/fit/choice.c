/* Each model at each K is an entrant. On small data all are searched. On large data only the
 * richest and the best so far of each formula are, roughly, and the rest climb from the best fit of
 * their K. The entrants that might win are then searched in full. Throughout, one that has fallen
 * below a fit that it can imitate climbs again from there. */
#include "fit/choice.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "fit/inference/k_test.h"
#include "fit/inference/replicates.h"
#include "fit/relay.h"
#include "fit/selection.h"
#include "model/tailored.h"

enum {
    SEARCH_PASSES = 300, /* of a modest search */
    USUAL_AUTO_KS = 8,
    MOST_RUNNERS_UP = 3,
};

/* For each row of large data: the tolerance of a rough fit, and the criterion that a full search
 * may yet make up. */
static const double ROUGH_TOL = 3e-5;
static const double CONTENDING_PER_ROW = 1e-3;
static const double CONTENDING = 10;

static const double SAME_MAXIMUM = 0.01;

typedef struct {
    const Model *model;
    size_t k;
    Result fit; /* all zeros if the model has no such K */
    bool searched, precise;
    bool settled;  /* more effort would change nothing */
    double *tried; /* [models + 1]: the objective of each donor when it was last climbed from */
} Entrant;

typedef struct {
    const Model *models;
    size_t n_models;
    const Dataset *data;
    const FitOptions *options;
    double total;
    double share; /* of the command's reserve, for each entrant */
    size_t count;
    Entrant *entrants; /* K after K, each with all the models */
} Choice;

static bool exists(const Entrant *entrant) {
    return entrant->fit.error || entrant->fit.mixture.k;
}

static bool is_fitted(const Entrant *entrant) {
    return entrant && entrant->fit.mixture.k;
}

static size_t place_of(const Choice *choice, const Entrant *entrant) {
    return (size_t)(entrant->model - choice->models);
}

static Entrant *smaller_than(const Choice *choice, Entrant *entrant) {
    return entrant->k > choice->entrants->k ? entrant - choice->n_models : NULL;
}

static bool are_akin(const Entrant *a, const Entrant *b) {
    return formula_equal(&a->model->formula, &b->model->formula);
}

/* ---- Who leads */

static Entrant *better_of(const Choice *choice, Entrant *best, Entrant *other) {
    if (!best || !other || !exists(other))
        return best ? best : other && exists(other) ? other : NULL;
    return (other->model == best->model ? selection_prefers : selection_prefers_model)(
               &other->fit.summary, &best->fit.summary, choice->options, choice->total)
               ? other
               : best;
}

/* Each model's K is chosen as if it were alone. With `kin`, only its formula's models take part. */
static Entrant *leader_of(const Choice *choice, const Entrant *kin) {
    Entrant *leader = NULL;
    for (size_t place = 0; place < choice->n_models; place++) {
        Entrant *champion = NULL;
        for (size_t i = place; i < choice->count; i += choice->n_models)
            champion = better_of(choice, champion, &choice->entrants[i]);
        if (champion && (!kin || are_akin(champion, kin)))
            leader = better_of(choice, leader, champion);
    }
    return leader;
}

/* ---- Work on one entrant */

static FitOptions options_for(const Choice *choice, const Entrant *entrant) {
    FitOptions options = *choice->options;
    if (!entrant->precise && options.tol > 0)
        options.tol = fmax(options.tol, ROUGH_TOL * (double)choice->data->rows);
    return options;
}

static void take_if(Entrant *entrant, bool better, Result fit) {
    result_free(better ? &entrant->fit : &fit);
    if (better)
        entrant->fit = fit;
}

static bool improves(const Choice *choice, const Entrant *entrant, const Summary *summary) {
    return !exists(entrant) ||
           (selection_is_above(summary, &entrant->fit.summary) &&
            selection_prefers_maximum(summary, &entrant->fit.summary, choice->options));
}

static void warn_if_unconfirmed(Summary *kept, const Summary *searched, const FitOptions *options) {
    if (kept->objective > searched->objective + fmax(options->tol, SAME_MAXIMUM))
        summary_warn(kept, WARNING_SEARCH_UNSETTLED,
                     "only a start from another fit reached this one, so a better one may exist; "
                     "compare another --seed, or use more --starts");
}

/* A fit that reaches its donor's height is taken whatever its evidence. If it collapsed on the way,
 * that is only so where the fit that it replaces had no fewer parameters than the donor, and could
 * not win. */
static void climb_from(const Choice *choice, Entrant *entrant, const Encoded *encoded,
                       const Entrant *donor) {
    FitOptions options = options_for(choice, entrant);
    Result fit = relay(encoded, &donor->fit.mixture, &options, entrant->precise);
    Summary *summary = &fit.summary;
    bool reaches = !fit.error && !selection_is_above(&donor->fit.summary, summary) &&
                   (!summary->warnings[WARNING_DEGENERATE] ||
                    summary->n_params >= donor->fit.summary.n_params);
    summary->starts = entrant->fit.summary.starts + (donor != entrant);
    if (entrant->searched && donor != entrant && !fit.error)
        warn_if_unconfirmed(summary, &entrant->fit.summary, &options);
    take_if(entrant, reaches || improves(choice, entrant, summary), fit);
}

/* Returns whether the search ended well short of `reserve`. */
static bool search_entrant(const Choice *choice, Entrant *entrant, const Encoded *encoded,
                           const FitOptions *options, double reserve) {
    const Entrant *smaller = smaller_than(choice, entrant);
    const Entrant *leader = leader_of(choice, NULL);
    SearchContext context = {.reserve = reserve,
                             .smaller = is_fitted(smaller) ? &smaller->fit : NULL};
    Summary bar = leader ? leader->fit.summary : (Summary){.status = STATUS_FAILED};
    if (leader && leader->model != entrant->model)
        bar.evidence = NAN;
    if (leader == entrant)
        bar.status = STATUS_FAILED;
    Result fit = fit_k(encoded, entrant->k, options, &context, &bar);
    bool behind = context.smaller &&
                  selection_is_above(&smaller->fit.summary, &entrant->fit.summary) &&
                  selection_is_above(&fit.summary, &entrant->fit.summary) &&
                  !fit.summary.warnings[WARNING_DEGENERATE];
    bool stands = exists(entrant) && !behind &&
                  selection_prefers_maximum(&entrant->fit.summary, &fit.summary, options);
    if (stands && entrant->fit.summary.starts_agreeing < 2)
        warn_if_unconfirmed(&entrant->fit.summary, &fit.summary, options);
    entrant->searched = true;
    entrant->fit.summary.starts += stands ? fit.summary.starts : 0;
    if (selection_is_above(&entrant->fit.summary, &fit.summary) && !stands)
        memset(entrant->tried, 0, choice->n_models * sizeof(double));
    take_if(entrant, !stands, fit);
    return context.reserve > 0.9 * reserve;
}

static unsigned freedoms_of(const Model *model, unsigned otherwise) {
    const Family *family = formula_structured(&model->formula);
    return family ? family->structures[model->structure].freedoms : otherwise;
}

/* Whether one family can imitate another shows only in the trying. */
static bool may_imitate(const Entrant *entrant, const Entrant *donor) {
    unsigned own = freedoms_of(entrant->model, freedoms_of(donor->model, 0));
    unsigned other = freedoms_of(donor->model, own);
    return are_akin(entrant, donor) ? !(other & ~own) : other == own;
}

static bool is_untried_donor(const Entrant *entrant, const Entrant *donor, size_t place) {
    return is_fitted(donor) && !donor->fit.summary.warnings[WARNING_DEGENERATE] &&
           donor->fit.summary.objective != entrant->tried[place] &&
           selection_is_above(&donor->fit.summary, &entrant->fit.summary);
}

/* The highest fit of its K that is above it and that it may imitate, or else that of K - 1. */
static const Entrant *next_donor(const Choice *choice, Entrant *entrant) {
    const Entrant *row = entrant - place_of(choice, entrant);
    const Entrant *donor = NULL;
    size_t from = choice->n_models;
    for (size_t i = 0; i < choice->n_models; i++)
        if (is_untried_donor(entrant, &row[i], i) && may_imitate(entrant, &row[i]) &&
            (!donor || selection_is_above(&row[i].fit.summary, &donor->fit.summary)))
            donor = &row[from = i];
    if (!donor && !model_has_prior(entrant->model) &&
        is_untried_donor(entrant, smaller_than(choice, entrant), from))
        donor = smaller_than(choice, entrant);
    if (donor)
        entrant->tried[from] = donor->fit.summary.objective;
    return donor;
}

/* The encoded rows are not kept, as each model's are as large as the data. */
static void catch_up(const Choice *choice, Entrant *entrant) {
    for (const Entrant *donor; is_fitted(entrant) && (donor = next_donor(choice, entrant));) {
        Encoded encoded = encoded_new(entrant->model, choice->data, choice->options->threads);
        FitOptions options = options_for(choice, entrant);
        options.starts = 1;
        if (donor->k == entrant->k)
            climb_from(choice, entrant, &encoded, donor);
        else
            search_entrant(choice, entrant, &encoded, &options, 0);
        encoded_free(&encoded);
    }
}

static void enter(const Choice *choice, Entrant *entrant, bool scouts) {
    Error error;
    if (entrant->k < formula_fewest_components(&entrant->model->formula))
        return;
    Entrant *row = entrant - place_of(choice, entrant);
    Entrant *donor = NULL;
    for (Entrant *other = row; other < row + choice->n_models; other++)
        donor = are_akin(other, entrant) ? better_of(choice, donor, other) : donor;
    Encoded encoded = encoded_new(entrant->model, choice->data, choice->options->threads);
    entrant->precise = SEARCH_PASSES * pass_cost(&encoded, entrant->k) < choice->share;
    FitOptions options = options_for(choice, entrant);
    if (!fit_check(&encoded, &error))
        entrant->fit = result_failed(error.message);
    else if (scouts || entrant->precise || !is_fitted(donor) ||
             donor->fit.summary.warnings[WARNING_DEGENERATE])
        entrant->settled =
            search_entrant(choice, entrant, &encoded, &options, choice->share) && entrant->precise;
    else
        climb_from(choice, entrant, &encoded, donor);
    encoded_free(&encoded);
}

static void settle(const Choice *choice, Entrant *entrant, double reserve) {
    Encoded encoded = encoded_new(entrant->model, choice->data, choice->options->threads);
    if (!entrant->precise) {
        entrant->precise = true;
        climb_from(choice, entrant, &encoded, entrant);
    }
    search_entrant(choice, entrant, &encoded, choice->options, reserve);
    entrant->settled = true;
    encoded_free(&encoded);
}

/* ---- The contest */

static void add_k(Choice *choice, size_t k) {
    Entrant *row = choice->entrants + choice->count;
    Entrant *end = row + choice->n_models;
    for (size_t i = 0; i < choice->n_models; i++)
        row[i] = (Entrant){&choice->models[i], k, .tried = NEW(double, choice->n_models + 1)};
    choice->count += choice->n_models;
    for (Entrant *first = row, *last = row; first < end; first = ++last) {
        while (last + 1 < end && are_akin(last + 1, first))
            last++;
        const Entrant *leader = leader_of(choice, first);
        Entrant *favourite = leader ? row + place_of(choice, leader) : first;
        enter(choice, last, true);
        if (favourite != last)
            enter(choice, favourite, true);
        for (Entrant *entrant = first; entrant < last; entrant++)
            if (entrant != favourite)
                enter(choice, entrant, false);
    }
    for (Entrant *entrant = row; entrant < end; entrant++)
        catch_up(choice, entrant);
}

/* The nearest to the leader of those that more effort might carry past it. */
static Entrant *runner_up(const Choice *choice, const Entrant *leader) {
    Criterion criterion = choice->options->criterion;
    double mark = leader->fit.summary.criteria[criterion] + CONTENDING +
                  CONTENDING_PER_ROW * (double)choice->data->rows;
    Entrant *nearest = NULL;
    for (Entrant *entrant = choice->entrants; entrant < choice->entrants + choice->count; entrant++)
        if (is_fitted(entrant) && !entrant->settled &&
            !entrant->fit.summary.warnings[WARNING_DEGENERATE] &&
            entrant->fit.summary.criteria[criterion] < mark) {
            nearest = entrant;
            mark = entrant->fit.summary.criteria[criterion];
        }
    return nearest;
}

static Entrant *settle_contenders(const Choice *choice) {
    for (size_t runners_up = 0;;) {
        Entrant *leader = leader_of(choice, NULL);
        if (!is_fitted(leader))
            return leader;
        Entrant *next = !leader->settled                 ? leader
                        : runners_up++ < MOST_RUNNERS_UP ? runner_up(choice, leader)
                                                         : NULL;
        if (!next)
            return leader;
        settle(choice, next, search_context().reserve / (next == leader ? 1 : MOST_RUNNERS_UP));
        for (size_t i = 0; i < choice->count; i++)
            catch_up(choice, &choice->entrants[i]);
    }
}

static void test_each_k(const Choice *choice) {
    for (size_t i = choice->n_models; choice->options->test_k && i < choice->count; i++) {
        Entrant *entrant = &choice->entrants[i];
        const Entrant *smaller = smaller_than(choice, entrant);
        if (!is_fitted(entrant) || !is_fitted(smaller))
            continue;
        Encoded encoded = encoded_new(entrant->model, choice->data, choice->options->threads);
        k_test(&entrant->fit, &smaller->fit, &encoded, choice->options);
        encoded_free(&encoded);
    }
}

/* The table goes model by model. */
static Result result_of(const Choice *choice, Entrant *winner) {
    Result result = winner->fit;
    if (result.error)
        return result_failed(result.error);
    fit_warn_of_range(&result, choice->options);
    result.selection = NEW(Summary, choice->count);
    for (size_t place = 0; place < choice->n_models; place++)
        for (Entrant *entrant = choice->entrants + place;
             entrant < choice->entrants + choice->count; entrant += choice->n_models)
            if (exists(entrant))
                result.selection[result.n_selection++] =
                    summary_for_table(entrant == winner ? &result.summary : &entrant->fit.summary,
                                      entrant->model, entrant->k);
    winner->fit = (Result){0};
    Encoded encoded = encoded_new(winner->model, choice->data, choice->options->threads);
    fit_conclude(&result, &encoded, choice->options);
    encoded_free(&encoded);
    return result;
}

static Result choose(const Model *models, size_t count, const Dataset *data,
                     const FitOptions *options) {
    size_t first = fit_first_k(models, options);
    size_t n_k = options->k_max - first + 1;
    double entrants = (double)(count * (options->k_auto ? USUAL_AUTO_KS : n_k));
    Choice choice = {models,
                     count,
                     data,
                     options,
                     dataset_total(data),
                     search_context().reserve / entrants,
                     .entrants = NEW(Entrant, count * (n_k + 1))};
    for (size_t k = first; k <= options->k_max; k++) {
        const Entrant *leader = leader_of(&choice, NULL);
        if (options->k_auto && leader && k > leader->k + AUTO_PATIENCE)
            break;
        add_k(&choice, k);
    }
    Entrant *winner = settle_contenders(&choice);
    test_each_k(&choice);
    Result result = result_of(&choice, winner);
    for (size_t i = 0; i < choice.count; i++) {
        result_free(&choice.entrants[i].fit);
        free(choice.entrants[i].tried);
    }
    free(choice.entrants);
    return result;
}

static Result choose_with_covariates(const Model *models, size_t count, const Dataset *data,
                                     const FitOptions *options) {
    Error error;
    Tailored *tailored = NEW(Tailored, count);
    Model *borrowed = NEW(Model, count);
    size_t made = 0;
    bool sound = true;
    for (; made < count && sound; made++) {
        sound = tailored_init(&tailored[made], &models[made], data, &error);
        borrowed[made] = tailored[made].model;
    }
    Result result = sound ? choose(borrowed, count, data, options) : result_failed(error.message);
    result_change_models(&result, borrowed, models);
    tailored_report(tailored, &result);
    while (made > 0)
        tailored_free(&tailored[--made]);
    free(borrowed);
    free(tailored);
    return result;
}

Result fit_choose(const Model *models, size_t count, const Dataset *data,
                  const FitOptions *options) {
    if (count == 1 || data->rows == 0)
        return fit_dataset(models, data, options);
    Error error;
    if (!replicates_check(models, data, options, &error))
        return result_failed(error.message);
    return (schema_covariate_count(models->schema) > 0 ? choose_with_covariates
                                                       : choose)(models, count, data, options);
}
