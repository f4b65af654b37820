#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "family/table.h"
#include "model/score.h"
#include "support/simulate.h"
#include "support/suite.h"

/* The quick part of the study that `make bench SECTIONS=search` runs in full. There, random starts
 * find a better maximum in one or two problems of a hundred. */
TEST_EACH(no_worse_than_the_truth_and_seldom_than_random_starts, N_FAMILIES) {
    int beaten = 0;
    for (size_t round = 0; round < 4; round++) {
        Recipe recipe = study_recipe((size_t)_i + round * N_FAMILIES, 300);
        recipe.k = 2 + recipe.k % 3;
        Problem *problem = problem_new(recipe);
        FitOptions options = default_options(recipe.k);
        Result result = fit_dataset(&problem->model, &problem->data, &options);
        ck_assert_double_le(lead_of_truth(problem, &result.summary), 1e-4);
        beaten += lead_of_random_starts(problem, &result.summary, 30) > 1e-4;
        result_free(&result);
        problem_free(problem);
    }
    ck_assert_int_le(beaten, 1);
}

static Recipe clear_recipe(const Family *family, size_t k, size_t rows) {
    return (Recipe){family,      .k = k,       .rows = rows, .columns = 4,
                    .levels = 3, .size = 3000, .spread = 4,  .seed = 1};
}

TEST_EACH(threads_change_no_bit, N_FAMILIES) {
    Problem *problem = problem_new(clear_recipe(FAMILIES[_i], 3, 60000));
    FitOptions options = default_options(3);
    options.starts = 6;
    Result alone = fit_dataset(&problem->model, &problem->data, &options);
    options.threads = 3;
    Result shared = fit_dataset(&problem->model, &problem->data, &options);
    ck_assert_mem_eq(alone.mixture.values, shared.mixture.values,
                     3 * problem->model.size * sizeof(double));
    ck_assert_uint_eq(alone.summary.passes, shared.summary.passes);
    result_free(&alone);
    result_free(&shared);
    problem_free(problem);
}

TEST_EACH(the_likelihood_never_falls_with_k, 2 * N_FAMILIES) {
    Problem *problem = problem_new(study_recipe((size_t)_i / 2, 100));
    FitOptions options = default_options(problem->model.formula.count);
    options.k_max = options.k_min + 5;
    options.starts = 1;
    options.max_iter = _i % 2 ? 1 : options.max_iter;
    Result result = fit_dataset(&problem->model, &problem->data, &options);
    ck_assert_uint_eq(result.n_selection, 6);
    for (const Summary *row = result.selection; row < result.selection + 5; row++)
        if (!row->warnings[WARNING_DEGENERATE])
            ck_assert_double_ge(row[1].loglik, row->loglik - 1e-6);
    result_free(&result);
    problem_free(problem);
}

/* 20 rows among 200,000, wherever in the file they stand. */
TEST_EACH(a_rare_component_survives_the_subsample, 3) {
    Recipe recipe = clear_recipe(family_named("gaussian"), 2, 200000);
    recipe.columns = 2;
    Problem *problem = problem_new(recipe);
    double *rare = problem->data.values + 2 * (size_t)_i * 99990;
    for (size_t i = 0; i < 40; i++)
        rare[i] = 40 + sin((double)(i * i));
    FitOptions options = default_options(3);
    options.seed = (uint64_t)_i;
    Result result = fit_dataset(&problem->model, &problem->data, &options);
    ASSERT_NEAR(mixture_weight(&result.mixture, 2), 1e-4, 1e-9);
    result_free(&result);
    problem_free(problem);
}

/* n log(max S / n), by brute force on a fine grid. */
static double gain_on_a_grid(const Problem *problem, const Mixture *fit, double top) {
    const Dataset *data = &problem->data;
    double *posterior = NEW(double, (fit->k + 2) * data->rows);
    double *fitted = posterior + fit->k * data->rows;
    double *alone = fitted + data->rows;
    score_rows(fit, data, posterior, fitted);
    double highest = 0;
    for (int step = 0; step <= 20000; step++) {
        Mixture one = {fit->model, 1, (double[]){1, top * step / 20000}, NULL};
        score_rows(&one, data, posterior, alone);
        double sum = 0;
        for (size_t row = 0; row < data->rows; row++)
            sum += dataset_freq(data, row) * exp(alone[row] - fitted[row]);
        highest = fmax(highest, sum);
    }
    free(posterior);
    return dataset_total(data) * log(highest / dataset_total(data));
}

TEST_EACH(max_gain_matches_brute_force, 8) {
    Recipe recipe = {family_named(_i % 2 ? "poisson" : "binomial"), .k = 4, .rows = 60, .size = 40,
                     .seed = (uint64_t)_i};
    Problem *problem = problem_new(recipe);
    FitOptions options = default_options(1 + (size_t)_i / 2);
    Result result = fit_dataset(&problem->model, &problem->data, &options);
    double want = gain_on_a_grid(problem, &result.mixture, _i % 2 ? 100 : 1);
    ASSERT_NEAR(result.summary.max_gain, want, 1e-3 + 1e-4 * want);
    result_free(&result);
    problem_free(problem);
}

/* Two components a few standard errors apart, which together look like one with a little
 * dispersion. */
TEST_EACH(overdispersed_fits_are_no_worse_than_the_plain_ones, 8) {
    double size = (double[]){1e3, 1e6, 1e9, 1e12}[_i / 2];
    Recipe recipe = {family_named(_i % 2 ? "poisson" : "binomial"), .k = 2, .rows = 300,
                     .size = size};
    Problem *plain = problem_blank(recipe);
    Problem *wider =
        problem_blank((Recipe){family_named(_i % 2 ? "negbinomial" : "betabinomial"), .k = 2});
    double first = _i % 2 ? size : 0.3;
    memcpy(plain->truth.values, (double[]){0.5, first, 0.5, first * (1 + 8 / sqrt(size))},
           4 * sizeof(double));
    problem_draw(plain, recipe);
    Dataset same = {0, wider->data.width, NEW(double, 2 * recipe.rows), NULL, NULL};
    Dataset unit = {0, 2, NEW(double, 2 * recipe.rows), NULL, NULL};
    for (size_t row = 0; row < plain->data.rows; row++)
        if (_i % 2 == 0 || dataset_row(&plain->data, row)[1] == 1) {
            memcpy(same.values + same.rows++ * same.width, dataset_row(&plain->data, row),
                   same.width * sizeof(double));
            memcpy(unit.values + unit.rows++ * 2, dataset_row(&plain->data, row),
                   2 * sizeof(double));
        }
    FitOptions options = default_options(2);
    Result narrow = fit_dataset(&plain->model, &unit, &options);
    Result wide = fit_dataset(&wider->model, &same, &options);
    ck_assert_double_ge(wide.summary.loglik, narrow.summary.loglik - 1e-4);
    result_free(&narrow);
    result_free(&wide);
    dataset_free(&same);
    dataset_free(&unit);
    problem_free(plain);
    problem_free(wider);
}
