/* What every family must do. Each test runs for every row of the table, in every covariance. */
#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "family/table.h"
#include "fit/ascent/mstep.h"
#include "fit/ascent/state.h"
#include "fit/ascent/transform.h"
#include "model/constraint.h"
#include "model/score.h"
#include "support/simulate.h"
#include "support/suite.h"

static size_t count_variants(void) {
    size_t count = 0;
    for (size_t i = 0; i < N_FAMILIES; i++)
        count += count_structures(FAMILIES[i]);
    return count;
}

/* Each family, in each of its structures, and then again with its prior and any gaps that it takes.
 */
#define N_CASES (2 * count_variants())

static Recipe recipe_of(int number, size_t rows) {
    size_t structure = (size_t)number % count_variants();
    const Family *const *family = FAMILIES;
    while (structure >= count_structures(*family))
        structure -= count_structures(*family++);
    return (Recipe){.family = *family,
                    .structure = structure,
                    .k = 3,
                    .rows = rows,
                    .columns = 5,
                    .levels = 4,
                    .size = 40,
                    .spread = 2,
                    .seed = (uint64_t)number};
}

/* Any value may go, so long as its row keeps one. */
static void make_gaps(Dataset *data) {
    Random *random = random_new();
    random_seed(random, 1, 0);
    for (size_t i = 0; i < data->rows * data->width; i++)
        if (random_uniform(random) < 0.15 && i % data->width != i / data->width % data->width)
            data->values[i] = NAN;
    random_free(random);
}

static Problem *case_new(int number, size_t rows) {
    Problem *problem = problem_new(recipe_of(number, rows));
    if ((size_t)number >= N_CASES / 2) {
        if (problem->model.terms->family->input.gaps)
            make_gaps(&problem->data);
        model_free(&problem->model);
        problem->model.prior = (Prior){true, {2.5, 1.5}, 3};
        model_init(&problem->model);
    }
    return problem;
}

/* If draw() follows f, then g / f averages 1 over the draws, for any g of the same total. */
TEST_EACH(draws_follow_the_density, N_CASES / 2) {
    Problem *problem = case_new(_i, 20000);
    const Dataset *data = &problem->data;
    Mixture reweighted = mixture_clone(&problem->truth);
    for (size_t k = 0; k < reweighted.k; k++)
        *mixture_component(&reweighted, k) *= (double)(k + 1);
    mixture_normalise_weights(&reweighted);
    double *posterior = NEW(double, 5 * data->rows);
    double *own = posterior + 3 * data->rows;
    double *other = own + data->rows;
    score_rows(&problem->truth, data, posterior, own);
    score_rows(&reweighted, data, posterior, other);
    double sum = 0;
    for (size_t row = 0; row < data->rows; row++)
        sum += dataset_freq(data, row) * exp(other[row] - own[row]);
    ASSERT_NEAR(sum / dataset_total(data), 1, 0.015);
    free(posterior);
    mixture_free(&reweighted);
    problem_free(problem);
}

static double loglik_of(const Mixture *mixture, const Dataset *data, Mixture *next) {
    Encoded encoded = encoded_new(mixture->model, data, 1);
    State state = state_new(&encoded, mixture->k, 1);
    state_begin(&state, mixture);
    double loglik = state.here.loglik;
    if (next)
        mixture_assign(next, &state.here.em);
    state_free(&state);
    encoded_free(&encoded);
    return loglik;
}

TEST_EACH(split_rows_add_up, N_CASES / 2) {
    Problem *problem = case_new(_i, 3000);
    Dataset head = problem->data;
    Dataset tail = problem->data;
    head.rows /= 3;
    tail.rows -= head.rows;
    tail.values += head.rows * head.width;
    tail.freq = tail.freq ? tail.freq + head.rows : NULL;
    ASSERT_NEAR(loglik_of(&problem->truth, &head, NULL) + loglik_of(&problem->truth, &tail, NULL),
                loglik_of(&problem->truth, &problem->data, NULL), 1e-8);
    problem_free(problem);
}

TEST_EACH(a_frequency_of_two_is_a_repeated_row, N_CASES) {
    Problem *problem = case_new(_i, 300);
    const Dataset *data = &problem->data;
    size_t count = data->rows * data->width;
    Dataset repeated = {2 * data->rows, data->width, NEW(double, 2 * count), NULL, NULL};
    Dataset doubled = {data->rows, data->width, data->values, NEW(double, data->rows), NULL};
    for (size_t i = 0; i < 2 * count; i++)
        repeated.values[i] = data->values[i % count];
    for (size_t row = 0; row < data->rows; row++)
        doubled.freq[row] = 2;
    bool closed = model_main_term(&problem->model)->steps->maximise; /* or it takes differences */
    Mixture first = mixture_clone(&problem->truth);
    Mixture second = mixture_clone(&problem->truth);
    ASSERT_NEAR(loglik_of(&problem->truth, &repeated, &first),
                loglik_of(&problem->truth, &doubled, &second), 1e-9);
    for (size_t i = 0; i < first.k * problem->model.size; i++)
        ASSERT_NEAR(first.values[i], second.values[i],
                    closed ? 1e-9 : 1e-6 * (1 + fabs(first.values[i])));
    mixture_free(&first);
    mixture_free(&second);
    dataset_free(&repeated);
    free(doubled.freq);
    problem_free(problem);
}

/* From another problem's truth. This goes round the engine's own guard against a fall. */
TEST_EACH(em_never_falls, N_CASES) {
    Problem *problem = case_new(_i, 400);
    Problem *other = case_new(_i + (int)N_CASES, 1);
    Encoded encoded = encoded_new(&problem->model, &problem->data, 1);
    State state = state_new(&encoded, 3, 1);
    state_begin(&state, &other->truth);
    for (int step = 0; step < 30 && !mixture_collapsed(&state.here.em, &state.pass); step++) {
        double before = state.here.objective;
        state_begin(&state, &state.here.em);
        ck_assert_double_ge(state.here.objective, before - 1e-10);
    }
    state_free(&state);
    encoded_free(&encoded);
    problem_free(other);
    problem_free(problem);
}

static double objective_at(State *state, const Transform *transform, double *coordinates,
                           size_t axis, double step) {
    double centre = coordinates[axis];
    coordinates[axis] += step;
    mixture_assign(&state->trial.at, &state->here.at);
    transform_unpack(transform, coordinates, &state->trial.at);
    coordinates[axis] = centre;
    iterate_expect(&state->trial, &state->pass);
    return state->trial.objective;
}

TEST_EACH(the_gradient_matches_finite_differences, N_CASES) {
    Problem *problem = case_new(_i, 200);
    Encoded encoded = encoded_new(&problem->model, &problem->data, 1);
    State state = state_new(&encoded, 3, 1);
    Transform transform = transform_new(&problem->model, 3);
    double *coordinates = NEW(double, 2 * transform_capacity(&problem->model, 3));
    state_begin(&state, &problem->truth);
    iterate_differentiate(&state.here, &state.pass);
    transform_centre(&transform, &state.here.at, coordinates);
    ck_assert_uint_eq(transform.size, mixture_free_params(&problem->truth));
    double *gradient = coordinates + transform.size;
    transform_gradient(&transform, &state.here.at, coordinates, state.here.slopes, gradient);
    for (size_t axis = 0; axis < transform.size; axis++) {
        double rise = objective_at(&state, &transform, coordinates, axis, 1e-6) -
                      objective_at(&state, &transform, coordinates, axis, -1e-6);
        ASSERT_NEAR(gradient[axis], rise / 2e-6, 1e-4);
    }
    free(coordinates);
    transform_free(&transform);
    state_free(&state);
    encoded_free(&encoded);
    problem_free(problem);
}

TEST_EACH(a_fit_beats_the_model_that_made_the_data, N_CASES / 2) {
    Problem *problem = case_new(_i, 500);
    FitOptions options = default_options(3);
    options.starts = 12;
    Result result = fit_dataset(&problem->model, &problem->data, &options);
    ck_assert_int_eq(result.summary.status, STATUS_CONVERGED);
    ck_assert_double_ge(result.summary.loglik, loglik_of(&problem->truth, &problem->data, NULL));
    ASSERT_NEAR(result.summary.loglik, loglik_of(&result.mixture, &problem->data, NULL), 1e-9);
    result_free(&result);
    problem_free(problem);
}

/* The M-step's fixed point must be where the gradient says the maximum is, whatever is held. */
TEST_EACH(held_values_stay_and_the_rest_reach_a_fixed_point, N_CASES) {
    Problem *problem = case_new(_i, 500);
    Model *model = &problem->model;
    const Param *param = &model->params[(size_t)_i % model->n_params];
    param = param->preset ? model->params : param;
    Constraint hold = {CONSTRAINT_FIX, span_of(param->name),
                       .component = param->shared || param->manifold ? EVERY_COMPONENT : 1};
    Error error;
    ck_assert(model_constrain(model, &hold, 1, &error));
    FitOptions options = default_options(3);
    options.start = &problem->truth;
    Result result = fit_dataset(model, &problem->data, &options);
    ck_assert_int_eq(result.summary.status, STATUS_CONVERGED);
    ck_assert_mem_eq(mixture_component(&result.mixture, 1) + param->offset,
                     mixture_component(&problem->truth, 1) + param->offset,
                     param->size * sizeof(double));
    Mixture next = mixture_clone(&result.mixture);
    loglik_of(&result.mixture, &problem->data, &next);
    for (size_t i = 0; i < next.k * model->size; i++)
        ASSERT_NEAR(next.values[i], result.mixture.values[i], 1e-6 * fmax(1, fabs(next.values[i])));
    mixture_free(&next);
    result_free(&result);
    problem_free(problem);
}
