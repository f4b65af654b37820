#include "fit/ascent/iterate.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "base/matrix.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "base/special.h"
#include "model/family.h"
#include "model/prior.h"

Iterate iterate_new(const Model *model, size_t k) {
    return (Iterate){.at = mixture_new(model, k),
                     .em = mixture_new(model, k),
                     .slopes = NEW(double, k * model->size)};
}

void iterate_free(Iterate *iterate) {
    mixture_free(&iterate->at);
    mixture_free(&iterate->em);
    free(iterate->slopes);
}

/* Adds its slopes to the point's. A held parameter has no prior: it may be where that is 0. */
static double log_prior(const Iterate *iterate, const Pass *pass) {
    const Mixture *mixture = &iterate->at;
    const Model *model = mixture->model;
    const PriorShape *prior = &model->family->prior;
    double density = 0;
    if (model->prior.weight_shape > 0)
        density += prior_on_shares(model->prior.weight_shape, mixture->values, mixture->k,
                                   model->size, iterate->slopes);
    for (size_t k = 0; model->prior.given && k < mixture->k; k++)
        if (!mixture_holds(mixture, k, prior->param))
            density +=
                prior->log_density(pass->encoded, mixture_params(mixture, k),
                                   iterate->slopes + k * model->size + 1, pass->statistics.scratch);
    return density;
}

void iterate_expect(Iterate *iterate, Pass *pass) {
    iterate->loglik = pass_expect(pass, &iterate->at);
    iterate->objective = iterate->loglik + log_prior(iterate, pass);
}

typedef struct {
    Mixture *mixture;
    const Pass *pass;
} Mstep;

static void maximise_component(void *context, size_t k, size_t worker) {
    const Mstep *step = context;
    Statistics statistics = step->pass->statistics;
    statistics.scratch = step->pass->workspaces[worker].scratch;
    step->mixture->model->family->maximise(step->pass->encoded, &statistics, step->mixture, k);
}

/* A shared parameter is a family's last, and needs the components in order. */
void mixture_maximise(Mixture *mixture, const Pass *pass) {
    const Model *model = mixture->model;
    int threads = model->params[model->n_params - 1].shared ? 1 : pass->component_threads;
    parallel_for(mixture->k, threads, maximise_component, &(Mstep){mixture, pass});
    double pseudo_rows = fmax(model->prior.weight_shape - 1, 0);
    for (size_t k = 0; k < mixture->k; k++)
        if (!mixture_holds(mixture, k, 0))
            *mixture_component(mixture, k) = pass->statistics.rows[k] + pseudo_rows;
    mixture_normalise_weights(mixture);
}

void iterate_maximise(Iterate *iterate, const Pass *pass) {
    mixture_assign(&iterate->em, &iterate->at);
    mixture_maximise(&iterate->em, pass);
}

void iterate_differentiate(Iterate *iterate, const Pass *pass) {
    const Mixture *mixture = &iterate->at;
    const Model *model = mixture->model;
    for (size_t k = 0; k < mixture->k; k++) {
        double *slopes = iterate->slopes + k * model->size;
        slopes[0] = ratio_or_zero(pass->statistics.rows[k], mixture_weight(mixture, k));
        model->family->gradient(pass->encoded, &pass->statistics, mixture, k, slopes + 1);
    }
    log_prior(iterate, pass);
    for (const Param *param = model->params; param < model->params + model->n_params; param++)
        for (size_t k = 1; param->shared && k < mixture->k; k++)
            vector_add(iterate->slopes + param->offset, 1,
                       iterate->slopes + k * model->size + param->offset, param->size);
}

/* The parameter with a floor is a family's last. */
static bool has_floor(const Mixture *mixture, size_t k) {
    const Model *model = mixture->model;
    return model->family->constrain && !mixture_holds(mixture, k, model->n_params - 1);
}

void mixture_constrain(Mixture *mixture, const Pass *pass) {
    for (size_t k = 0; k < mixture->k; k++)
        if (has_floor(mixture, k))
            mixture->model->family->constrain(pass->encoded, mixture_params(mixture, k),
                                              pass->statistics.scratch);
}

bool component_collapsed(const Mixture *mixture, size_t k, const Pass *pass) {
    return has_floor(mixture, k) &&
           mixture->model->family->collapsed(
               pass->encoded, mixture_params(mixture, k),
               mixture_weight(mixture, k) * pass->encoded->observations, pass->statistics.scratch);
}

bool mixture_collapsed(const Mixture *mixture, const Pass *pass) {
    for (size_t k = 0; k < mixture->k; k++)
        if (component_collapsed(mixture, k, pass))
            return true;
    return false;
}

double iterate_noise(const Iterate *iterate, const Pass *pass) {
    double size = fabs(iterate->objective);
    double summed = size + pass->encoded->base_magnitude + pass->encoded->total;
    return fmin(8 * DBL_EPSILON * summed, 2e-10 * fmax(size, 1));
}
