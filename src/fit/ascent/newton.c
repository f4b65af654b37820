#include "fit/ascent/newton.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/matrix.h"
#include "base/memory.h"
#include "fit/ascent/transform.h"
#include "model/prior.h"

enum { MAX_STEPS = 8, MAX_HALVINGS = 20 };

/* All are shares of a coordinate's unit, but for the radius. */
static const double DIFFERENCE = 1e-6;
static const double SHORT_STEP = 0.05; /* after which another would change little */
static const double RADIUS = 1.5;      /* of all the steps together */

typedef struct {
    Mixture *mixture;
    const Pass *pass;
    const EncodedTerm *term; /* or NULL for the weights */
    Transform transform;
    double *slopes; /* laid out as the mixture's values */
    /* By coordinate. */
    double *origin, *here, *gradient, *trial, *trial_gradient, *units, *step;
    double *information; /* a square of them */
} Newton;

/* Moves the mixture to `coordinates`, and takes the gradient of Q there. */
static void differentiate(const Newton *newton, const double *coordinates, double *gradient) {
    const Transform *transform = &newton->transform;
    Mixture *mixture = newton->mixture;
    transform_unpack(transform, coordinates, mixture);
    if (!newton->term)
        pass_logit_gradient(newton->pass, mixture, true, newton->slopes);
    for (size_t k = transform->scope.first; newton->term && k < transform->scope.end; k++) {
        const Term *term = newton->term->term;
        double *slopes = newton->slopes + k * mixture->model->size;
        Statistics statistics = pass_statistics(newton->pass, newton->term, k, 0);
        statistics.moved = true;
        term->steps->gradient(newton->term, &statistics, mixture_params(mixture, k, term),
                              slopes + term->offset);
        prior_on_term(newton->term, mixture, k, slopes, statistics.scratch);
    }
    transform_gradient(transform, mixture, coordinates, newton->slopes, gradient);
}

static void measure(const Newton *newton) {
    size_t n = newton->transform.size;
    transform_units(&newton->transform, newton->here, newton->units);
    for (size_t axis = 0; axis < n; axis++) {
        double *row = newton->information + axis * n;
        double difference = DIFFERENCE * newton->units[axis];
        memcpy(newton->trial, newton->here, n * sizeof(double));
        newton->trial[axis] += difference;
        differentiate(newton, newton->trial, row);
        for (size_t j = 0; j < n; j++)
            row[j] = (newton->gradient[j] - row[j]) / difference;
    }
}

static void plan_step(const Newton *newton) {
    measure(newton);
    matrix_solve_uphill(newton->information, newton->transform.size, newton->gradient,
                        newton->step);
}

/* The share of the step that stays within the radius. */
static double longest_share(const Newton *newton) {
    double share = 1;
    for (size_t i = 0; i < newton->transform.size; i++) {
        double room = RADIUS * fmax(newton->units[i], 1) -
                      copysign(1, newton->step[i]) * (newton->here[i] - newton->origin[i]);
        if (share * fabs(newton->step[i]) > room)
            share = fmax(room, 0) / fabs(newton->step[i]);
    }
    return share;
}

/* The trapezoid rule on the slopes at both ends tells whether Q rose. Returns the share taken. */
static double take_step(Newton *newton, double share) {
    size_t n = newton->transform.size;
    double slope = vector_dot(newton->gradient, newton->step, n);
    for (int halving = 0; halving < MAX_HALVINGS && slope > 0 && isfinite(slope); halving++) {
        memcpy(newton->trial, newton->here, n * sizeof(double));
        vector_add(newton->trial, share, newton->step, n);
        differentiate(newton, newton->trial, newton->trial_gradient);
        if (vector_dot(newton->trial_gradient, newton->step, n) > -slope / 2) {
            memcpy(newton->here, newton->trial, n * sizeof(double));
            memcpy(newton->gradient, newton->trial_gradient, n * sizeof(double));
            return share;
        }
        share /= 2;
    }
    return 0;
}

static bool was_short(const Newton *newton) {
    for (size_t i = 0; i < newton->transform.size; i++)
        if (fabs(newton->step[i]) > SHORT_STEP * newton->units[i])
            return false;
    return true;
}

/* Returns whether there is anything to move. */
static bool begin(Newton *newton, Scope scope) {
    transform_centre_within(&newton->transform, newton->mixture, scope, newton->origin);
    size_t n = newton->transform.size;
    if (n == 0)
        return false;
    newton->information = memory_resize(newton->information, n * n, sizeof(double));
    memcpy(newton->here, newton->origin, n * sizeof(double));
    differentiate(newton, newton->here, newton->gradient);
    return true;
}

static void climb_within(Newton *newton, Scope scope) {
    if (!begin(newton, scope))
        return;
    for (int steps = 0; steps < MAX_STEPS; steps++) {
        plan_step(newton);
        double longest = longest_share(newton);
        if (take_step(newton, longest) == 0 || longest < 1 || was_short(newton))
            break;
    }
    transform_unpack(&newton->transform, newton->here, newton->mixture);
}

static bool ties_components(const Term *term, const unsigned *chosen, size_t k) {
    for (size_t p = 0; p < term->n_params; p++)
        for (size_t i = term->first; term->params[p].has_ties && i < term_end(term, k); i++)
            if (chosen[i] >> p & 1)
                return true;
    return false;
}

/* With room for n coordinates, in so many components at a time. */
static Newton newton_new(Mixture *mixture, const Pass *pass, const EncodedTerm *term,
                         size_t together, size_t n) {
    double *vectors = NEW(double, 7 * n + mixture->k * mixture->model->size);
    return (Newton){mixture,
                    pass,
                    term,
                    transform_new(mixture->model, together),
                    vectors + 7 * n,
                    vectors,
                    vectors + n,
                    vectors + 2 * n,
                    vectors + 3 * n,
                    vectors + 4 * n,
                    vectors + 5 * n,
                    vectors + 6 * n,
                    NULL};
}

static void newton_free(Newton *newton) {
    transform_free(&newton->transform);
    free(newton->information);
    free(newton->origin);
}

double *newton_information(Mixture *mixture, const Pass *pass, const EncodedTerm *term,
                           Scope scope) {
    size_t together = scope.end - scope.first;
    Newton newton = newton_new(mixture, pass, term, together, together * mixture->model->size);
    if (begin(&newton, scope))
        measure(&newton);
    double *information = newton.information;
    newton.information = NULL;
    newton_free(&newton);
    return information;
}

void newton_maximise_weights(Mixture *mixture, const Pass *pass) {
    const Param *param = mixture->model->weight_coef;
    Newton newton = newton_new(mixture, pass, NULL, mixture->k, mixture->k * param->size);
    climb_within(&newton, (Scope){param, 1, 0, mixture->k, NULL});
    newton_free(&newton);
}

/* Q is a sum over the components, so those that no tie joins are taken one by one. */
void newton_maximise(Mixture *mixture, const Pass *pass, const EncodedTerm *term,
                     const unsigned *chosen) {
    const Term *spec = term->term;
    size_t end = term_end(spec, mixture->k);
    size_t together = ties_components(spec, chosen, mixture->k) ? end - spec->first : 1;
    Newton newton = newton_new(mixture, pass, term, together, together * spec->size);
    for (size_t k = spec->first; k < end; k += together)
        climb_within(&newton, (Scope){spec->params, spec->n_params, k, k + together, chosen});
    newton_free(&newton);
}
