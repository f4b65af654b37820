#include "model/tail.h"

#include <gsl/gsl_sort_double.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "model/family.h"
#include "model/observations.h"
#include "model/redraw.h"
#include "model/score.h"

enum {
    N_STAGES = 3,
    ENOUGH_AS_RARE = 400, /* draws, which give a tail to 5% of itself */
    MOST_PATTERNS = 100000,
    BATCH_ROWS = 1024,
    MOST_NUMBERS_KEPT = 4000000,
};

/* Where rows may each be of their own kind, only a rare one gets the larger simulations. */
static const size_t STAGE_DRAWS[N_STAGES] = {2000, 15000, 100000};

/* Log-likelihoods in ascending order. */
typedef struct {
    size_t count;
    double *logliks;
} Ranking;

struct TailReference {
    LevelSets sets;           /* for one number */
    Ranking stages[N_STAGES]; /* of simulated rows; or in the first, of every pattern of answers */
    double *chances;          /* for patterns: the running total */
};

/* The patterns of the answers that the row has, or 0 unless it is all answers. */
static double count_patterns(const Model *model, const double *row) {
    double count = 1;
    for (const Term *term = model->terms; term < model->terms + model->n_terms; term++) {
        if (!term->levels)
            return 0;
        for (size_t j = 0; j < term->width; j++)
            count *= row[term->place + j] >= 0 ? (double)term->levels[j].count : 1;
    }
    return count;
}

static void write_pattern(const Model *model, size_t number, double *row) {
    for (const Term *term = model->terms; term < model->terms + model->n_terms; term++)
        for (size_t j = 0; j < term->width; j++)
            if (row[term->place + j] >= 0) {
                row[term->place + j] = (double)(number % term->levels[j].count);
                number /= term->levels[j].count;
            }
}

/* Ranks `count` rows like this one: drawn at random, or without `random` every pattern. */
static Ranking rank_rows(const Mixture *mixture, const double *like, size_t count, Random *random) {
    const Model *model = mixture->model;
    Ranking ranking = {count, NEW(double, count)};
    Scorer scorer = {.mixture = mixture};
    Sampler sampler = sampler_new(mixture);
    Dataset batch = {.width = model->width, .values = NEW(double, BATCH_ROWS * model->width)};
    double *posterior = NEW(double, BATCH_ROWS * mixture->k);
    for (size_t done = 0; done < count; done += batch.rows) {
        batch.rows = count - done < BATCH_ROWS ? count - done : BATCH_ROWS;
        for (size_t i = 0; i < batch.rows; i++) {
            double *row = memcpy(batch.values + i * batch.width, like, batch.width * sizeof *like);
            if (random)
                redraw_row(&sampler, ANY_COMPONENT, like, random, row);
            else
                write_pattern(model, done + i, row);
            if (schema_has_survey(model->schema))
                row[survey_place(&batch, SURVEY_UNIT)] = (double)i;
        }
        scorer_score(&scorer, &batch, posterior, ranking.logliks + done);
    }
    gsl_sort(ranking.logliks, 1, count);
    free(posterior);
    dataset_free(&batch);
    sampler_free(&sampler);
    scorer_free(&scorer);
    return ranking;
}

static size_t count_as_rare(const Ranking *ranking, double loglik) {
    size_t low = 0;
    for (size_t high = ranking->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (ranking->logliks[middle] <= level_with_ties(loglik))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static double tail_of_pattern(Tails *tails, const Mixture *mixture, TailReference *reference,
                              const double *row, double loglik) {
    Ranking *ranking = reference->stages;
    if (!reference->chances) {
        *ranking = rank_rows(mixture, row, (size_t)count_patterns(mixture->model, row), NULL);
        reference->chances = NEW(double, ranking->count + 1);
        for (size_t i = 0; i < ranking->count; i++)
            reference->chances[i + 1] = reference->chances[i] + exp(ranking->logliks[i]);
        tails->numbers += 2 * ranking->count;
    }
    return reference->chances[count_as_rare(ranking, loglik)] / reference->chances[ranking->count];
}

/* Whether anything but its gaps sets a row apart from others. */
static bool is_conditional(const Model *model) {
    size_t responses = 0;
    for (const Term *term = model->terms; term < model->terms + model->n_terms; term++) {
        if (term->input.sized || (term->input.exposure && model->schema->roles[ROLE_EXPOSURE]))
            return true;
        responses += term->onward ? term->width : 0;
    }
    return responses + (schema_has_survey(model->schema) ? SURVEY_WIDTH : 0) < model->width;
}

/* The row counts as one of the draws, so that the tail is never too small. */
static double simulated_tail(Tails *tails, const Mixture *mixture, TailReference *reference,
                             const double *row, double loglik) {
    for (size_t stage = tails->grouped || is_conditional(mixture->model) ? 0 : N_STAGES - 1;;
         stage++) {
        Ranking *ranking = &reference->stages[stage];
        if (ranking->count == 0) {
            Random *random = random_new();
            random_seed(random, 1, stage);
            *ranking = rank_rows(mixture, row, STAGE_DRAWS[stage], random);
            tails->numbers += ranking->count;
            random_free(random);
        }
        size_t as_rare = count_as_rare(ranking, loglik);
        if (as_rare >= ENOUGH_AS_RARE || stage == N_STAGES - 1)
            return (double)(as_rare + 1) / (double)(ranking->count + 1);
    }
}

static void forget(Tails *tails) {
    for (size_t i = 0; i < tails->kinds.count; i++) {
        level_sets_free(&tails->references[i].sets);
        for (size_t stage = 0; stage < N_STAGES; stage++)
            free(tails->references[i].stages[stage].logliks);
        free(tails->references[i].chances);
    }
    names_free(&tails->kinds);
    tails->kinds = (Names){0};
    tails->numbers = 0;
}

static TailReference *reference_for(Tails *tails, const Mixture *mixture, const double *row) {
    const Model *model = mixture->model;
    if (tails->numbers > MOST_NUMBERS_KEPT)
        forget(tails);
    size_t known = tails->kinds.count;
    double *kind = NEW(double, model->width + 1);
    uintptr_t address = (uintptr_t)mixture;
    redraw_forget_responses(model, memcpy(kind, row, model->width * sizeof *row));
    memcpy(kind + model->width, &address, sizeof address);
    size_t at = names_add(&tails->kinds, (const char *)kind, (model->width + 1) * sizeof *kind);
    free(kind);
    if (at == known) {
        if ((known & (known + 1)) == 0)
            tails->references =
                memory_resize(tails->references, 2 * known + 1, sizeof(TailReference));
        tails->references[at] = (TailReference){0};
        tails->numbers += model->width;
    }
    return &tails->references[at];
}

static double loglik_of(const Mixture *mixture, const double *row) {
    double loglik = 0;
    double *posterior = NEW(double, mixture->k);
    score_rows(mixture, &(Dataset){1, mixture->model->width, .values = (double *)row}, posterior,
               &loglik);
    free(posterior);
    return loglik;
}

double tails_of_row(Tails *tails, const Mixture *mixture, const double *row, double loglik) {
    const Model *model = mixture->model;
    if (model->schema->censored && row[model->terms->extra_place] != row[0])
        return NAN;
    TailReference *reference = reference_for(tails, mixture, row);
    if (conditional_applies(model)) {
        if (!reference->sets.knots) {
            reference->sets = level_sets_new(conditional_new(mixture, row, false));
            tails->numbers += 4 * reference->sets.count;
        }
        return level_sets_tail(&reference->sets, row[0]);
    }
    loglik = isnan(loglik) || model->schema->roles[ROLE_UNIT] ? loglik_of(mixture, row) : loglik;
    if (loglik == -INFINITY)
        return 0;
    double patterns = count_patterns(model, row);
    if (patterns > 0 && patterns <= MOST_PATTERNS)
        return tail_of_pattern(tails, mixture, reference, row, loglik);
    return simulated_tail(tails, mixture, reference, row, loglik);
}

void tails_free(Tails *tails) {
    forget(tails);
    free(tails->references);
}
