#include "fit/ascent/mstep.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "fit/ascent/newton.h"
#include "model/logit.h"
#include "model/ties.h"

enum {
    FEW_COMPONENTS = 16,  /* for which the M-step allocates nothing */
    ESTIMATING_STEPS = 4, /* on the same shares, where the M-step has no closed form */
};

/* Which step estimates each block of one term in one component: bit p stands for params[p]. */
typedef struct {
    unsigned own, pooled, general;
} Division;

static Division divide(const Mixture *mixture, const Term *term, size_t k) {
    Division division = {0};
    for (size_t p = 0; p < term->n_params; p++) {
        const Param *param = &term->params[p];
        unsigned freedom = mixture_block_freedom(mixture, k, param);
        if (freedom == VALUE_FREE && !param->manifold && term->steps->maximise)
            division.own |= 1U << p;
        else if ((param->shared || param->manifold) && !(freedom & VALUE_HELD) && term->steps->pool)
            division.pooled |= 1U << p;
        else if (freedom & VALUE_MOVES)
            division.general |= 1U << p;
    }
    return division;
}

typedef struct {
    const Pass *pass;
    const EncodedTerm *term;
    const Update *updates;
} ClosedForms;

static void maximise_component(void *context, size_t i, size_t worker) {
    const ClosedForms *forms = context;
    Update update = forms->updates[i];
    update.statistics.scratch = forms->pass->workspaces[worker].scratch;
    if (update.held != ~0U)
        forms->term->term->steps->maximise(forms->term, &update);
}

/* Each step is given what the earlier ones found, as in Meng and Rubin's ECM. `updates` and
 * `general` have room for every component. */
static bool maximise_term(Mixture *mixture, const Pass *pass, const EncodedTerm *encoded,
                          Update *updates, unsigned *general) {
    const Term *term = encoded->term;
    size_t count = term_end(term, mixture->k) - term->first;
    unsigned pooled = 0;
    bool closed = true;
    for (size_t i = 0, k = term->first; i < count; i++, k++) {
        Division division = divide(mixture, term, k);
        updates[i] = (Update){pass_statistics(pass, encoded, k, 0),
                              mixture_params(mixture, k, term), ~division.own};
        pooled |= division.pooled;
        general[k] = division.general;
        closed &= !division.general;
    }
    parallel_for(count, pass->component_threads, maximise_component,
                 &(ClosedForms){pass, encoded, updates});
    for (size_t i = 0; i < count; i++)
        updates[i].held &= ~pooled;
    if (term->steps->pool)
        term->steps->pool(encoded, updates, count);
    if (!closed)
        newton_maximise(mixture, pass, encoded, general);
    return closed && !term->steps->may_overshoot;
}

bool mixture_maximise(Mixture *mixture, const Pass *pass) {
    const Model *model = mixture->model;
    Update few_updates[FEW_COMPONENTS];
    unsigned few_general[FEW_COMPONENTS];
    bool few = mixture->k <= FEW_COMPONENTS;
    Update *updates = few ? few_updates : NEW(Update, mixture->k);
    unsigned *general = few ? few_general : NEW(unsigned, mixture->k);
    double pseudo_rows = fmax(model->prior.weight_shape - 1, 0);
    for (size_t k = 0; k < mixture->k; k++)
        mixture_set_weight(mixture, k, pass->rows[k] + pseudo_rows);
    mixture_normalise_weights(mixture);
    bool closed = true;
    for (size_t t = 0; t < model->n_terms; t++)
        closed &= maximise_term(mixture, pass, &pass->encoded->terms[t], updates, general);
    if (!closed)
        mixture_constrain(mixture, pass);
    if (model->weight_coef)
        newton_maximise_weights(mixture, pass);
    if (!few) {
        free(updates);
        free(general);
    }
    return closed && !model->weight_coef;
}

void mixture_estimate(Mixture *mixture, Pass *pass, const double *shares, const double *spill) {
    bool exact = false;
    for (int step = 0; step < ESTIMATING_STEPS && !exact; step++) {
        pass_assign(pass, mixture, shares, spill);
        exact = mixture_maximise(mixture, pass);
        if (step == 0)
            logit_flatten(mixture);
    }
}

/* The floor is on the spread, which is every parameter but the centre, unless that is alone. */
static bool has_floor(const Mixture *mixture, const Term *term, size_t k) {
    for (size_t p = 0; term->steps->constrain && term_covers(term, k) && p < term->n_params; p++)
        if ((!term->params[p].centre || term->n_params == 1) &&
            !mixture_holds(mixture, k, &term->params[p]))
            return true;
    return false;
}

/* A family knows nothing of single held values, so they are put back. */
static void constrain_component(Mixture *mixture, const Pass *pass, const EncodedTerm *encoded,
                                size_t k) {
    const Term *term = encoded->term;
    double *params = mixture_params(mixture, k, term);
    double *before =
        mixture->model->n_holds ? memory_copy(params, term->size, sizeof(double)) : NULL;
    term->steps->constrain(encoded, params, pass->workspaces->scratch);
    for (size_t i = 0; before && i < term->size; i++)
        if (mixture_freedom(mixture, k)[term->offset + i] == VALUE_HELD)
            params[i] = before[i];
    free(before);
}

void mixture_constrain(Mixture *mixture, const Pass *pass) {
    for (size_t t = 0; t < mixture->model->n_terms; t++) {
        const Term *term = &mixture->model->terms[t];
        for (size_t k = 0; k < mixture->k; k++)
            if (has_floor(mixture, term, k))
                constrain_component(mixture, pass, &pass->encoded->terms[t], k);
        for (size_t p = 0; term->steps->constrain && p < term->n_params; p++)
            ties_follow(mixture, &term->params[p]);
    }
}

const Term *component_collapsed(const Mixture *mixture, size_t k, const Pass *pass) {
    for (size_t t = 0; t < mixture->model->n_terms; t++) {
        const Term *term = &mixture->model->terms[t];
        if (has_floor(mixture, term, k) &&
            term->steps->collapsed(&pass->encoded->terms[t], mixture_params(mixture, k, term),
                                   mixture_weight(mixture, k) * pass->encoded->observations *
                                       encoded_rows_each(pass->encoded, &pass->encoded->terms[t]),
                                   pass->workspaces->scratch))
            return term;
    }
    return NULL;
}

bool mixture_collapsed(const Mixture *mixture, const Pass *pass) {
    for (size_t k = 0; k < mixture->k; k++)
        if (component_collapsed(mixture, k, pass))
            return true;
    return false;
}
