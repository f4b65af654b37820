/* Each model at each K is an entrant. On small data all are searched. On large data only the
 * richest and the best so far of each formula are, roughly, and the rest climb from the best fit of
 * their K. The entrants that might win are then searched in full. Throughout, one that has fallen
 * below a fit that it can imitate climbs again from there. */
#include "fit/choice.h"

#include <stdlib.h>

#include "base/memory.h"
#include "fit/entrant.h"
#include "fit/inference/bootstrap.h"
#include "fit/inference/k_test.h"
#include "fit/inference/replicates.h"
#include "fit/stages.h"
#include "model/tailored.h"

enum { USUAL_AUTO_KS = 8, MOST_RUNNERS_UP = 3 };

/* The criterion that a full search may yet make up. */
static const double CONTENDING = 10;
static const double CONTENDING_PER_ROW = 1e-3;

static void add_k(Choice *choice, size_t k) {
    Entrant *row = choice->entrants + choice->count;
    Entrant *end = row + choice->n_models;
    for (size_t i = 0; i < choice->n_models; i++)
        row[i] = (Entrant){&choice->models[i], k, .tried = NEW(double, choice->n_models + 1)};
    choice->count += choice->n_models;
    for (Entrant *first = row, *last = row; first < end; first = ++last) {
        while (last + 1 < end && entrants_are_akin(last + 1, first))
            last++;
        const Entrant *leader = entrant_leading(choice, first);
        Entrant *favourite = leader ? row + entrant_place(choice, leader) : first;
        entrant_enter(choice, last, true);
        if (favourite != last)
            entrant_enter(choice, favourite, true);
        for (Entrant *entrant = first; entrant < last; entrant++)
            if (entrant != favourite)
                entrant_enter(choice, entrant, false);
    }
    for (Entrant *entrant = row; entrant < end; entrant++)
        entrant_catch_up(choice, entrant);
}

/* The nearest to the leader of those that more effort might carry past it. */
static Entrant *runner_up(const Choice *choice, const Entrant *leader) {
    Criterion criterion = choice->options->criterion;
    double mark = leader->fit.summary.criteria[criterion] + CONTENDING +
                  CONTENDING_PER_ROW * (double)choice->data->rows;
    Entrant *nearest = NULL;
    for (Entrant *entrant = choice->entrants; entrant < choice->entrants + choice->count; entrant++)
        if (entrant_is_fitted(entrant) && !entrant->settled &&
            !entrant->fit.summary.warnings[WARNING_DEGENERATE] &&
            entrant->fit.summary.criteria[criterion] < mark) {
            nearest = entrant;
            mark = entrant->fit.summary.criteria[criterion];
        }
    return nearest;
}

static Entrant *settle_contenders(const Choice *choice) {
    for (size_t runners_up = 0;;) {
        Entrant *leader = entrant_leading(choice, NULL);
        if (!entrant_is_fitted(leader))
            return leader;
        Entrant *next = !leader->settled                 ? leader
                        : runners_up++ < MOST_RUNNERS_UP ? runner_up(choice, leader)
                                                         : NULL;
        if (!next)
            return leader;
        entrant_settle(choice, next,
                       search_context().reserve / (next == leader ? 1 : MOST_RUNNERS_UP));
        for (size_t i = 0; i < choice->count; i++)
            entrant_catch_up(choice, &choice->entrants[i]);
    }
}

static void test_each_k(const Choice *choice) {
    for (size_t i = choice->n_models; choice->options->test_k && i < choice->count; i++) {
        Entrant *entrant = &choice->entrants[i];
        const Entrant *smaller = entrant_smaller(choice, entrant);
        if (!entrant_is_fitted(entrant) || !entrant_is_fitted(smaller))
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
            if (entrant_exists(entrant))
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
        const Entrant *leader = entrant_leading(&choice, NULL);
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
