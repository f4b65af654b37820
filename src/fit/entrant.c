#include "fit/entrant.h"

#include <math.h>
#include <string.h>

#include "fit/relay.h"
#include "fit/selection.h"

enum { SEARCH_PASSES = 300 }; /* of a modest search */

static const double ROUGH_TOL = 3e-5; /* for each row */
static const double SAME_MAXIMUM = 0.01;

/* ---- Who leads */

static Entrant *better_of(const Choice *choice, Entrant *best, Entrant *other) {
    if (!best || !other || !entrant_exists(other))
        return best ? best : other && entrant_exists(other) ? other : NULL;
    return (other->model == best->model ? selection_prefers : selection_prefers_model)(
               &other->fit.summary, &best->fit.summary, choice->options, choice->total)
               ? other
               : best;
}

Entrant *entrant_leading(const Choice *choice, const Entrant *kin) {
    Entrant *leader = NULL;
    for (size_t place = 0; place < choice->n_models; place++) {
        Entrant *champion = NULL;
        for (size_t i = place; i < choice->count; i += choice->n_models)
            champion = better_of(choice, champion, &choice->entrants[i]);
        if (champion && (!kin || entrants_are_akin(champion, kin)))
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
    return !entrant_exists(entrant) ||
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
    const Entrant *smaller = entrant_smaller(choice, entrant);
    const Entrant *leader = entrant_leading(choice, NULL);
    SearchContext context = {.reserve = reserve,
                             .smaller = entrant_is_fitted(smaller) ? &smaller->fit : NULL};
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
    bool stands = entrant_exists(entrant) && !behind &&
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
    return entrants_are_akin(entrant, donor) ? !(other & ~own) : other == own;
}

static bool is_untried_donor(const Entrant *entrant, const Entrant *donor, size_t place) {
    return entrant_is_fitted(donor) && !donor->fit.summary.warnings[WARNING_DEGENERATE] &&
           donor->fit.summary.objective != entrant->tried[place] &&
           selection_is_above(&donor->fit.summary, &entrant->fit.summary);
}

/* The highest fit of its K that is above it and that it may imitate, or else that of K - 1. */
static const Entrant *next_donor(const Choice *choice, Entrant *entrant) {
    const Entrant *row = entrant - entrant_place(choice, entrant);
    const Entrant *donor = NULL;
    size_t from = choice->n_models;
    for (size_t i = 0; i < choice->n_models; i++)
        if (is_untried_donor(entrant, &row[i], i) && may_imitate(entrant, &row[i]) &&
            (!donor || selection_is_above(&row[i].fit.summary, &donor->fit.summary)))
            donor = &row[from = i];
    if (!donor && !model_has_prior(entrant->model) &&
        is_untried_donor(entrant, entrant_smaller(choice, entrant), from))
        donor = entrant_smaller(choice, entrant);
    if (donor)
        entrant->tried[from] = donor->fit.summary.objective;
    return donor;
}

/* The encoded rows are not kept, as each model's are as large as the data. */
void entrant_catch_up(const Choice *choice, Entrant *entrant) {
    for (const Entrant *donor;
         entrant_is_fitted(entrant) && (donor = next_donor(choice, entrant));) {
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

void entrant_enter(const Choice *choice, Entrant *entrant, bool scouts) {
    Error error;
    if (entrant->k < formula_fewest_components(&entrant->model->formula))
        return;
    Entrant *row = entrant - entrant_place(choice, entrant);
    Entrant *donor = NULL;
    for (Entrant *other = row; other < row + choice->n_models; other++)
        donor = entrants_are_akin(other, entrant) ? better_of(choice, donor, other) : donor;
    Encoded encoded = encoded_new(entrant->model, choice->data, choice->options->threads);
    entrant->precise = SEARCH_PASSES * pass_cost(&encoded, entrant->k) < choice->share;
    FitOptions options = options_for(choice, entrant);
    if (!fit_check(&encoded, &error))
        entrant->fit = result_failed(error.message);
    else if (scouts || entrant->precise || !entrant_is_fitted(donor) ||
             donor->fit.summary.warnings[WARNING_DEGENERATE])
        entrant->settled =
            search_entrant(choice, entrant, &encoded, &options, choice->share) && entrant->precise;
    else
        climb_from(choice, entrant, &encoded, donor);
    encoded_free(&encoded);
}

void entrant_settle(const Choice *choice, Entrant *entrant, double reserve) {
    Encoded encoded = encoded_new(entrant->model, choice->data, choice->options->threads);
    if (!entrant->precise) {
        entrant->precise = true;
        climb_from(choice, entrant, &encoded, entrant);
    }
    search_entrant(choice, entrant, &encoded, choice->options, reserve);
    entrant->settled = true;
    encoded_free(&encoded);
}
