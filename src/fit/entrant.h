/* One model at one K, in a choice among many. */
#pragma once

#include "fit/options.h"
#include "model/dataset.h"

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

static inline bool entrant_exists(const Entrant *entrant) {
    return entrant->fit.error || entrant->fit.mixture.k;
}

static inline bool entrant_is_fitted(const Entrant *entrant) {
    return entrant && entrant->fit.mixture.k;
}

static inline size_t entrant_place(const Choice *choice, const Entrant *entrant) {
    return (size_t)(entrant->model - choice->models);
}

static inline Entrant *entrant_smaller(const Choice *choice, Entrant *entrant) {
    return entrant->k > choice->entrants->k ? entrant - choice->n_models : NULL;
}

static inline bool entrants_are_akin(const Entrant *a, const Entrant *b) {
    return formula_equal(&a->model->formula, &b->model->formula);
}

/* Each model's K is chosen as if it were alone. With `kin`, only its formula's models take part. */
Entrant *entrant_leading(const Choice *choice, const Entrant *kin);

/* Gives it a first fit: by a search if it `scouts` or that is cheap, and else from another's. */
void entrant_enter(const Choice *choice, Entrant *entrant, bool scouts);

/* Climbs again from each fit that is above it and that it may be able to imitate. */
void entrant_catch_up(const Choice *choice, Entrant *entrant);

/* Searches it in full. */
void entrant_settle(const Choice *choice, Entrant *entrant, double reserve);
