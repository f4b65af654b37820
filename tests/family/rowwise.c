/* What every one-number family must do row by row: in a regression, and with intervals. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "family/table.h"
#include "fit/ascent/state.h"
#include "fit/ascent/transform.h"
#include "model/score.h"
#include "model/univariate.h"
#include "support/simulate.h"
#include "support/suite.h"

static const Family *nth_family(int number) {
    for (size_t i = 0; i < N_FAMILIES; i++)
        if (FAMILIES[i]->univariate && family_has_centre(FAMILIES[i]) &&
            !FAMILIES[i]->input.angle && number-- == 0)
            return FAMILIES[i];
    return NULL;
}

static int count_families(void) {
    int count = 0;
    while (nth_family(count))
        count++;
    return count;
}

static Problem *plain_problem(int number, size_t rows) {
    return problem_new((Recipe){nth_family(number), .k = 2, .rows = rows, .columns = 1, .size = 20,
                                .spread = 2, .seed = (uint64_t)number, .exposure = true});
}

/* The same rows, of which every third is widened to an interval, with one covariate that is far
 * from 0. The truth gives it a slope. */
static Problem *extended(const Problem *plain, bool intervals, double slope) {
    const Family *family = plain->model.terms->family;
    Problem *problem = problem_blank((Recipe){family, .k = 2, .columns = 1});
    problem->schema.censored = true;
    problem->schema.covariates =
        (Design){1, memory_copy((char *[]){memory_string("z")}, 1, sizeof(char *)),
                 memory_copy((double[]){100.5}, 1, sizeof(double)),
                 .deviations = memory_copy((double[]){2}, 1, sizeof(double))};
    mixture_free(&problem->truth);
    model_free(&problem->model);
    model_init(&problem->model);
    problem->truth = mixture_new(&problem->model, 2);
    for (size_t k = 0; k < 2; k++) {
        const double *from = mixture_component(&plain->truth, k);
        double *to = mixture_component(&problem->truth, k);
        to[0] = from[0];
        to[1] = link_apply(family->univariate->link, from[1]) - 100 * slope;
        to[2] = slope;
        memcpy(to + 3, from + 2, (plain->model.size - 2) * sizeof(double));
    }
    size_t rows = plain->data.rows, own = plain->data.width;
    problem->data =
        (Dataset){.rows = rows, .width = own + 2, .values = NEW(double, rows *(own + 2))};
    for (size_t i = 0; i < rows; i++) {
        double *row = memcpy(problem->data.values + i * (own + 2), dataset_row(&plain->data, i),
                             own * sizeof(double));
        row[own] = !intervals || i % 3 ? row[0] : i % 2 ? INFINITY : row[0] + 1;
        row[own + 1] = 98 + (double)(i % 5);
    }
    return problem;
}

static double *row_logliks(const Mixture *mixture, const Dataset *data) {
    double *loglik = NEW(double, 3 * data->rows);
    score_rows(mixture, data, loglik + data->rows, loglik);
    return loglik;
}

TEST_EACH(a_slope_of_zero_changes_no_density, count_families()) {
    Problem *plain = plain_problem(_i, 200);
    Problem *flat = extended(plain, false, 0);
    double *want = row_logliks(&plain->truth, &plain->data);
    double *got = row_logliks(&flat->truth, &flat->data);
    for (size_t row = 0; row < plain->data.rows; row++)
        ASSERT_NEAR(got[row], want[row], 1e-9);
    free(want);
    free(got);
    problem_free(flat);
    problem_free(plain);
}

/* The density is summed, or integrated by the midpoint rule, between two of the rows. */
TEST_EACH(an_interval_has_the_mass_of_its_density, count_families()) {
    Problem *plain = plain_problem(_i, 50);
    const Term *term = plain->model.terms;
    double size = term->width > 1 ? (term->family->input.sized ? 20 : 1.5) : 1;
    double low = fmin(plain->data.values[0], *dataset_row(&plain->data, plain->data.rows / 2));
    double high = fmax(plain->data.values[0], *dataset_row(&plain->data, plain->data.rows / 2));
    bool whole = term->family->input.whole;
    size_t count = whole ? (size_t)(high - low) + 1 : 40000;
    double step = whole ? 1 : (high - low) / (double)count;
    Dataset grid = {
        .rows = count, .width = term->width, .values = NEW(double, count * term->width)};
    for (size_t i = 0; i < count; i++) {
        grid.values[(i + 1) * term->width - 1] = size;
        grid.values[i * term->width] = low + step * ((double)i + (whole ? 0 : 0.5));
    }
    double *loglik = row_logliks(&plain->truth, &grid);
    double mass = 0, probability = 0, everything = 0;
    for (size_t i = 0; i < count; i++)
        mass += exp(loglik[i]) * step;
    for (size_t k = 0; k < 2; k++) {
        const double *params = mixture_params(&plain->truth, k, term);
        double inside = exp(univariate_log_between(term, params, size, low, high));
        probability += mixture_weight(&plain->truth, k) * inside;
        everything += inside +
                      exp(univariate_log_between(term, params, size, -INFINITY, low - whole)) +
                      exp(univariate_log_between(term, params, size, high + whole, INFINITY));
    }
    ck_assert_double_gt(mass, 1e-3);
    ASSERT_NEAR(probability, mass, 1e-6);
    ASSERT_NEAR(everything, 2, 1e-10);
    free(loglik);
    dataset_free(&grid);
    problem_free(plain);
}

static double objective_beside(State *state, const Transform *transform, double *coordinates,
                               size_t axis, double step) {
    coordinates[axis] += step;
    mixture_assign(&state->trial.at, &state->here.at);
    transform_unpack(transform, coordinates, &state->trial.at);
    coordinates[axis] -= step;
    iterate_expect(&state->trial, &state->pass);
    return state->trial.objective;
}

TEST_EACH(the_score_matches_finite_differences, count_families()) {
    Problem *plain = plain_problem(_i, 150);
    Problem *problem = extended(plain, true, 0.03);
    Encoded encoded = encoded_new(&problem->model, &problem->data, 1);
    State state = state_new(&encoded, 2, 1);
    Transform transform = transform_new(&problem->model, 2);
    double coordinates[16], gradient[16];
    state_begin(&state, &problem->truth);
    iterate_differentiate(&state.here, &state.pass);
    transform_centre(&transform, &state.here.at, coordinates);
    transform_gradient(&transform, &state.here.at, coordinates, state.here.slopes, gradient);
    ck_assert_uint_eq(transform.size, 2 * problem->model.size - 1);
    for (size_t axis = 0; axis < transform.size; axis++)
        ASSERT_NEAR(gradient[axis],
                    (objective_beside(&state, &transform, coordinates, axis, 1e-5) -
                     objective_beside(&state, &transform, coordinates, axis, -1e-5)) /
                        2e-5,
                    1e-3);
    transform_free(&transform);
    state_free(&state);
    encoded_free(&encoded);
    problem_free(problem);
    problem_free(plain);
}

TEST_EACH(a_fit_with_intervals_beats_the_truth_and_never_falls, count_families()) {
    Problem *plain = plain_problem(_i, 300);
    Problem *problem = extended(plain, true, 0);
    FitOptions options = default_options(2);
    options.trace = true;
    Result result = fit_dataset(&problem->model, &problem->data, &options);
    double *loglik = row_logliks(&problem->truth, &problem->data);
    double truth = 0;
    for (size_t row = 0; row < problem->data.rows; row++)
        truth += loglik[row];
    ck_assert_int_eq(result.summary.status, STATUS_CONVERGED);
    ck_assert_double_ge(result.summary.loglik, truth);
    for (size_t i = 1; i < result.trace.length; i++)
        ck_assert_double_ge(result.trace.rows[i].loglik, result.trace.rows[i - 1].loglik - 1e-9);
    free(loglik);
    result_free(&result);
    problem_free(problem);
    problem_free(plain);
}
