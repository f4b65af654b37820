#include "fit/point.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "base/matrix.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "base/special.h"
#include "model/family.h"
#include "model/prior.h"

Point point_new(const Model *model, size_t k) {
    return (Point){.at = mixture_new(model, k),
                   .em = mixture_new(model, k),
                   .slopes = NEW(double, k * model->size)};
}

void point_free(Point *point) {
    mixture_free(&point->at);
    mixture_free(&point->em);
    free(point->slopes);
}

/* Adds its slopes to the point's. A held parameter has no prior: it may be where that is 0. */
static double log_prior(const Point *point, const Pass *pass) {
    const Mixture *mixture = &point->at;
    const Model *model = mixture->model;
    const PriorShape *prior = &model->family->prior;
    double density = 0;
    if (model->prior.weight_shape > 0)
        density += prior_on_shares(model->prior.weight_shape, mixture->values, mixture->k,
                                   model->size, point->slopes);
    for (size_t k = 0; model->prior.given && k < mixture->k; k++)
        if (!mixture_holds(mixture, k, prior->param))
            density +=
                prior->log_density(pass->binding, mixture_params(mixture, k),
                                   point->slopes + k * model->size + 1, pass->expected.scratch);
    return density;
}

void point_expect(Point *point, Pass *pass) {
    point->loglik = pass_expect(pass, &point->at);
    point->objective = point->loglik + log_prior(point, pass);
}

typedef struct {
    Mixture *mixture;
    const Pass *pass;
} Mstep;

static void maximise_component(void *context, size_t k, size_t worker) {
    const Mstep *step = context;
    Expected expected = step->pass->expected;
    expected.scratch = step->pass->workspaces[worker].scratch;
    step->mixture->model->family->maximise(step->pass->binding, &expected, step->mixture, k);
}

/* A shared parameter is a family's last, and needs the components in order. */
void mixture_maximise(Mixture *mixture, const Pass *pass) {
    const Model *model = mixture->model;
    int threads = model->params[model->n_params - 1].shared ? 1 : pass->component_threads;
    parallel_for(mixture->k, threads, maximise_component, &(Mstep){mixture, pass});
    double pseudo_rows = fmax(model->prior.weight_shape - 1, 0);
    for (size_t k = 0; k < mixture->k; k++)
        if (!mixture_holds(mixture, k, 0))
            *mixture_component(mixture, k) = pass->expected.rows[k] + pseudo_rows;
    mixture_normalise_weights(mixture);
}

void point_maximise(Point *point, const Pass *pass) {
    mixture_assign(&point->em, &point->at);
    mixture_maximise(&point->em, pass);
}

void point_differentiate(Point *point, const Pass *pass) {
    const Mixture *mixture = &point->at;
    const Model *model = mixture->model;
    for (size_t k = 0; k < mixture->k; k++) {
        double *slopes = point->slopes + k * model->size;
        slopes[0] = ratio_or_zero(pass->expected.rows[k], mixture_weight(mixture, k));
        model->family->gradient(pass->binding, &pass->expected, mixture, k, slopes + 1);
    }
    log_prior(point, pass);
    for (const Param *param = model->params; param < model->params + model->n_params; param++)
        for (size_t k = 1; param->shared && k < mixture->k; k++)
            vector_add(point->slopes + param->offset, 1,
                       point->slopes + k * model->size + param->offset, param->size);
}

/* The parameter with a floor is a family's last. */
static bool has_floor(const Mixture *mixture, size_t k) {
    const Model *model = mixture->model;
    return model->family->constrain && !mixture_holds(mixture, k, model->n_params - 1);
}

void mixture_constrain(Mixture *mixture, const Pass *pass) {
    for (size_t k = 0; k < mixture->k; k++)
        if (has_floor(mixture, k))
            mixture->model->family->constrain(pass->binding, mixture_params(mixture, k),
                                              pass->expected.scratch);
}

bool mixture_collapsed(const Mixture *mixture, const Pass *pass) {
    for (size_t k = 0; k < mixture->k; k++)
        if (has_floor(mixture, k) &&
            mixture->model->family->collapsed(
                pass->binding, mixture_params(mixture, k),
                mixture_weight(mixture, k) * pass->binding->observations, pass->expected.scratch))
            return true;
    return false;
}

double point_noise(const Point *point, const Pass *pass) {
    double size = fabs(point->objective);
    double summed = size + pass->binding->base_magnitude + pass->binding->total;
    return fmin(8 * DBL_EPSILON * summed, 2e-10 * fmax(size, 1));
}
