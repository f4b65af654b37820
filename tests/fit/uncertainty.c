#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "family/table.h"
#include "support/simulate.h"
#include "support/suite.h"

enum { REPLICATES = 300 };

/* Two well-separated components of each family. */
static const struct {
    const char *family;
    double values[2][11];
} TRUTHS[] = {
    {"binomial", {{0.4, 0.2}, {0.6, 0.7}}},
    {"betabinomial", {{0.4, 0.15, 0.05}, {0.6, 0.8, 0.08}}},
    {"poisson", {{0.4, 2}, {0.6, 20}}},
    {"negbinomial", {{0.4, 4, 0.4}, {0.6, 90, 0.1}}},
    {"multinomial", {{0.4, 0.2, 0.3, 0.5}, {0.6, 0.6, 0.3, 0.1}}},
    {"categorical",
     {{0.4, 0.1, 0.9, 0.15, 0.85, 0.1, 0.9, 0.2, 0.8, 0.1, 0.9},
      {0.6, 0.9, 0.1, 0.8, 0.2, 0.85, 0.15, 0.9, 0.1, 0.8, 0.2}}},
    {"gaussian", {{0.4, 0, 0, 1, 0.5, 0.5, 2}, {0.6, 6, 4, 2, -1, -1, 1}}},
};

/* Each rate has a standard error of 1.3%, so the limits lie 4 of those from 95%. */
TEST_EACH(intervals_cover_the_truth, LENGTH(TRUTHS)) {
    const Family *family = family_named(TRUTHS[_i].family);
    size_t columns = family->input.kind == INPUT_LEVELS ? 5 : family->input.whole ? 3 : 2;
    Recipe recipe = {family, .k = 2, .rows = 800, .columns = columns, .levels = 2, .size = 40};
    Problem *problem = problem_blank(recipe);
    size_t size = problem->model.size;
    for (size_t k = 0; k < 2; k++)
        memcpy(mixture_component(&problem->truth, k), TRUTHS[_i].values[k], size * sizeof(double));
    FitOptions options = default_options(2);
    options.start = &problem->truth;
    options.se = true;
    double covered[22] = {0};
    for (recipe.seed = 0; recipe.seed < REPLICATES; recipe.seed++) {
        problem_draw(problem, recipe);
        Result result = fit_dataset(&problem->model, &problem->data, &options);
        for (size_t i = 0; i < 2 * size; i++)
            covered[i] += result.lower[i] < problem->truth.values[i] &&
                          problem->truth.values[i] < result.upper[i];
        result_free(&result);
    }
    double all = 0;
    for (size_t i = 0; i < 2 * size; i++) {
        ASSERT_NEAR(covered[i] / REPLICATES, 0.945, 0.045);
        all += covered[i] / REPLICATES / (double)(2 * size);
    }
    ASSERT_NEAR(all, 0.95, 0.02);
    problem_free(problem);
}

static Result fit_with_errors(Problem *problem, double *values, size_t rows, size_t k) {
    Dataset data = {rows, problem->data.width, values, NULL, NULL};
    FitOptions options = default_options(k);
    options.se = true;
    return fit_dataset(&problem->model, &data, &options);
}

/* For one normal, var(mean) = v / n and var(v) = 2 v^2 / n. */
TEST_EACH(one_normal_has_its_textbook_errors_in_any_units, 4) {
    double scale = (double[]){1, 1e-5, 1e100, 1}[_i];
    double shift = _i == 3 ? 1e8 : 0;
    double values[] = {shift + scale, shift + 2 * scale, shift + 3 * scale, shift + 6 * scale};
    Problem *problem = problem_blank((Recipe){family_named("gaussian"), .k = 1, .columns = 1});
    Result result = fit_with_errors(problem, values, 4, 1);
    ASSERT_NEAR(result.se[1] / scale, sqrt(3.5 / 4), 1e-3);
    ASSERT_NEAR(result.se[2] / scale / scale, 3.5 * sqrt(2.0 / 4), 1e-3);
    result_free(&result);
    problem_free(problem);
}

TEST(a_value_on_a_boundary_has_no_error) {
    double values[] = {0, 50, 0, 50, 0, 50, 40, 50};
    Problem *problem = problem_blank((Recipe){family_named("binomial"), .k = 2});
    Result result = fit_with_errors(problem, values, 4, 2);
    ASSERT_NEAR(result.mixture.values[1], 0, 0);
    ck_assert(isnan(result.se[1]) && isnan(result.lower[1]));
    ASSERT_NEAR(result.se[0], sqrt(0.75 * 0.25 / 4), 1e-6);
    ASSERT_NEAR(result.se[3], sqrt(0.8 * 0.2 / 50), 1e-6);
    result_free(&result);
    problem_free(problem);
}

TEST(coincident_components_have_no_errors) {
    double values[] = {4, 10, 4, 10, 5, 10};
    Problem *problem = problem_blank((Recipe){family_named("binomial"), .k = 2});
    Result result = fit_with_errors(problem, values, 3, 2);
    ck_assert_ptr_nonnull(result.summary.warnings[WARNING_REDUNDANT_COMPONENT]);
    for (size_t k = 0; k < 2; k++)
        if (mixture_weight(&result.mixture, k) < 1)
            ck_assert(isnan(result.se[2 * k]) && isnan(result.se[2 * k + 1]));
    result_free(&result);
    problem_free(problem);
}
