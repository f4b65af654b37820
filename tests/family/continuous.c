/* Every family of one real number, wide and narrow: its density, its intervals and its draws must
 * describe the same distribution. */
#include <gsl/gsl_sort_double.h>
#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "family/table.h"
#include "model/score.h"
#include "model/univariate.h"
#include "support/simulate.h"
#include "support/suite.h"

enum { DRAWS = 4000, PIECES = 16, NODES = 2001 };

static const double VARIANCES[] = {1.5, 0.05, 1e-7};

static const Family *nth_family(size_t number) {
    for (size_t i = 0; i < N_FAMILIES; i++)
        if (FAMILIES[i]->univariate && family_has_centre(FAMILIES[i]) &&
            !FAMILIES[i]->input.whole && number-- == 0)
            return FAMILIES[i];
    return NULL;
}

static size_t count_cases(void) {
    size_t count = 0;
    while (nth_family(count))
        count++;
    return count * LENGTH(VARIANCES);
}

/* One component, and its draws in order. */
static Problem *case_new(size_t number) {
    Recipe recipe = {nth_family(number / LENGTH(VARIANCES)),
                     .k = 1,
                     .rows = DRAWS,
                     .columns = 1,
                     .size = 5,
                     .spread = 2,
                     .seed = number};
    Problem *problem = problem_new(recipe);
    double *params = problem->truth.values + 1;
    if (recipe.family->univariate->guess)
        recipe.family->univariate->guess(params[0], VARIANCES[number % LENGTH(VARIANCES)],
                                         params + 1);
    problem_draw(problem, recipe);
    gsl_sort(problem->data.values, 1, DRAWS);
    return problem;
}

static double chance(const Problem *problem, double lower, double upper) {
    return exp(
        univariate_log_between(problem->model.terms, problem->truth.values + 1, 1, lower, upper));
}

/* Kolmogorov's statistic passes 2.2 once in 8,000 samples. */
TEST_EACH(draws_follow_the_distribution_function, count_cases()) {
    Problem *problem = case_new((size_t)_i);
    for (size_t i = 0; i < DRAWS; i += 10)
        ASSERT_NEAR(chance(problem, -INFINITY, problem->data.values[i]), ((double)i + 0.5) / DRAWS,
                    2.2 / sqrt(DRAWS));
    problem_free(problem);
}

/* Simpson's rule. */
static double integrate(const Problem *problem, double lower, double upper) {
    double *x = NEW(double, 3 * NODES);
    double step = (upper - lower) / (NODES - 1);
    double sum = 0;
    for (size_t i = 0; i < NODES; i++)
        x[i] = lower + (double)i * step;
    score_rows(&problem->truth, &(Dataset){NODES, 1, x, NULL, NULL}, x + 2 * NODES, x + NODES);
    for (size_t i = 0; i < NODES; i++)
        sum += (i % (NODES - 1) == 0 ? 1 : i % 2 ? 4 : 2) * exp(x[NODES + i]);
    free(x);
    return sum * step / 3;
}

/* The pieces end at quantiles. Only the two tails are left to their intervals. */
TEST_EACH(the_density_integrates_to_its_intervals_and_to_one, count_cases()) {
    Problem *problem = case_new((size_t)_i);
    const double *cut = problem->data.values + DRAWS / PIECES / 2;
    double total = chance(problem, -INFINITY, *cut);
    for (size_t piece = 1; piece < PIECES; piece++, cut += DRAWS / PIECES) {
        double mass = integrate(problem, *cut, cut[DRAWS / PIECES]);
        ASSERT_NEAR(chance(problem, *cut, cut[DRAWS / PIECES]), mass, 1e-8);
        total += mass;
    }
    ASSERT_NEAR(total + chance(problem, *cut, INFINITY), 1, 1e-7);
    problem_free(problem);
}
