#include "fit/ascent/iterate.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "base/special.h"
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

/* Adds its slopes to the point's. */
static double log_prior(const Iterate *iterate, const Pass *pass) {
    const Mixture *mixture = &iterate->at;
    const Model *model = mixture->model;
    double density = 0;
    if (model->prior.weight_shape > 0)
        density += prior_on_shares(model->prior.weight_shape, mixture->values, mixture->freedom,
                                   mixture->k, model->size, iterate->slopes);
    for (size_t t = 0; model->prior.given && t < model->n_terms; t++)
        for (size_t k = model->terms[t].first; k < term_end(&model->terms[t], mixture->k); k++)
            density += prior_on_term(&pass->encoded->terms[t], mixture, k,
                                     iterate->slopes + k * model->size, pass->workspaces->scratch);
    return density;
}

void iterate_expect(Iterate *iterate, Pass *pass) {
    iterate->loglik = pass_expect(pass, &iterate->at);
    pass_mean_weights(pass, &iterate->at);
    iterate->objective = iterate->loglik + log_prior(iterate, pass);
}

void iterate_maximise(Iterate *iterate, const Pass *pass) {
    mixture_assign(&iterate->em, &iterate->at);
    iterate->closed_form = mixture_maximise(&iterate->em, pass);
}

typedef struct {
    Iterate *iterate;
    const Pass *pass;
    bool moved;
} Differentiation;

static void differentiate_component(void *context, size_t k, size_t worker) {
    const Differentiation *job = context;
    const Mixture *mixture = &job->iterate->at;
    double *slopes = job->iterate->slopes + k * mixture->model->size;
    slopes[0] = ratio_or_zero(job->pass->rows[k], mixture_weight(mixture, k));
    for (size_t t = 0; t < mixture->model->n_terms; t++) {
        const EncodedTerm *encoded = &job->pass->encoded->terms[t];
        const Term *term = encoded->term;
        if (!term_covers(term, k) || term->size == 0)
            continue;
        Statistics statistics = pass_statistics(job->pass, encoded, k, worker);
        statistics.moved = job->moved;
        term->steps->gradient(encoded, &statistics, mixture_params(mixture, k, term),
                              slopes + term->offset);
    }
}

static void differentiate(Differentiation job) {
    parallel_for(job.iterate->at.k, job.pass->component_threads, differentiate_component, &job);
    pass_logit_gradient(job.pass, &job.iterate->at, job.moved, job.iterate->slopes);
    log_prior(job.iterate, job.pass);
}

void iterate_differentiate(Iterate *iterate, const Pass *pass) {
    differentiate((Differentiation){iterate, pass, false});
}

void iterate_differentiate_q(Iterate *iterate, const Pass *pass) {
    differentiate((Differentiation){iterate, pass, true});
}

double iterate_noise(const Iterate *iterate, const Pass *pass) {
    double size = fabs(iterate->objective);
    double summed = size + pass->encoded->base_magnitude + pass->encoded->total;
    return fmin(8 * DBL_EPSILON * summed, 2e-10 * fmax(size, 1));
}
