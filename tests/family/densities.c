/* Expected values are the textbook formulas in 70-digit decimal arithmetic, and SciPy's normal. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "family/shared/dimension.h"
#include "family/shared/rising.h"
#include "family/table.h"
#include "model/score.h"
#include "model/univariate.h"
#include "support/simulate.h"
#include "support/suite.h"

static const struct {
    const char *family;
    double params[12], row[3], want;
} KNOWN[] = {
    {"binomial", {0.3}, {4, 10}, -1.60883335021867},
    {"binomial", {1e-09}, {3, 1000000000}, -2.79175946972805},
    {"binomial", {0.25}, {250000300000, 1000000000000}, -14.1374612103831},
    {"betabinomial", {0.3, 0.2}, {4, 10}, -2.18214193566735},
    {"betabinomial", {0.3, 1e-12}, {40, 100}, -4.76884639204831},
    {"betabinomial", {0.01, 0.9}, {0, 5000}, -0.0199679401769095},
    {"betabinomial", {0.6, 0.001}, {58000, 100000}, -9.10091378358156},
    {"betabinomial", {0.25, 0.05}, {300000000000, 1000000000000}, -26.490181345022},
    {"betabinomial", {0.25, 1e-13}, {250000300000, 1000000000000}, -14.1632981553597},
    {"betabinomial", {0.001, 0.01}, {2, 1000000000}, -4.50861920148884},
    {"poisson", {2.5}, {4, 1}, -2.01289090285133},
    {"poisson", {0.002}, {13, 5000}, -2.61855764420083},
    {"poisson", {1000000000000}, {1000001000000, 1}, -15.2344494245022},
    {"negbinomial", {5, 0.5}, {7, 1}, -2.78139005165939},
    {"negbinomial", {5, 1e-13}, {7, 1}, -2.25909597402686},
    {"negbinomial", {900, 40}, {30000, 1}, -14.8217905071098},
    {"negbinomial", {1000000000000, 0.01}, {1100000000000, 1}, -26.8125000860666},
    {"negbinomial", {1000000000000, 1e-13}, {1000001000000, 1}, -15.2366500157818},
    {"multinomial", {0.25, 0.25, 0.5}, {3, 0, 4}, -3.37612374411004},
    {"multinomial",
     {0.25, 0.25, 0.5},
     {250000300000, 249999900000, 500000000000},
     -27.9160304629384},
    {"gaussian",
     {1, 2, 3, 2, 0.5, 0.1, 0.5, 1, -0.3, 0.1, -0.3, 4},
     {0, 2.5, 7},
     -6.70329530103265},
    {"categorical", {0.2, 0.8, 0.1, 0.3, 0.6, 0.5, 0.5}, {1, 2, LEVEL_MISSING}, -0.7339691750802},
    {"exponential", {0.25}, {3}, -2.13629436111989},
    {"gamma", {3, 2.5}, {1.5}, -1.38228910029556},
    {"gamma", {2, 0.01}, {1e-40}, 86.5299066308567},
    {"gamma", {1, 1e+12}, {1.000001}, 12.3965713581754},
    {"lognormal", {1, 0.5}, {4}, -1.91053238063067},
    {"weibull", {3, 0.7}, {5}, -3.0383969204768},
    {"weibull", {1, 1000000000}, {1.000000001}, 19.0049838661752},
    {"beta", {0.3, 4}, {0.6}, -0.391057674883053},
    {"beta", {0.5, 0.02}, {1e-30}, 63.0886220219375},
    {"beta", {0.25, 10000000000}, {0.250004}, 11.0043008493549},
    {"vonmises", {6, 3}, {0.5}, -1.29717536534899},
    {"vonmises", {1, 0}, {2}, -1.83787706640935},
    {"vonmises", {1, 10000000000}, {1.00001}, 10.0939869317507},
    {"dirichletmultinomial", {0.25, 0.25, 0.5, 0.1}, {3, 0, 4}, -3.20728553765337},
    {"dirichletmultinomial", {0.25, 0.25, 0.5, 1e-12}, {30, 20, 40}, -6.20245818246906},
    {"dirichletmultinomial",
     {0.25, 0.25, 0.5, 0.01},
     {200000000000, 300000000000, 500000000000},
     -51.7490292378593},
    {"binomial", {0}, {0, 9}, 0},
    {"binomial", {1}, {8, 9}, -INFINITY},
    {"betabinomial", {0.5, 0}, {1, 2}, -M_LN2},
    {"betabinomial", {0.5, 1}, {7, 7}, -M_LN2},
    {"poisson", {0}, {1, 1}, -INFINITY},
    {"negbinomial", {1, 0}, {1, 1}, -1},
    {"negbinomial", {0, 2}, {0, 1}, 0},
};

static Problem *single(const char *family, const double *params) {
    Problem *problem =
        problem_blank((Recipe){.family = family_named(family), .k = 1, .columns = 3, .levels = 3});
    problem->truth.values[0] = 1;
    memcpy(problem->truth.values + 1, params, (problem->model.size - 1) * sizeof(double));
    return problem;
}

static double log_density(const Problem *problem, const double *row) {
    Dataset data = {1, problem->data.width, (double *)row, NULL, NULL};
    double posterior = 0;
    double loglik = 0;
    score_rows(&problem->truth, &data, &posterior, &loglik);
    return loglik;
}

TEST_EACH(known_values, LENGTH(KNOWN)) {
    Problem *problem = single(KNOWN[_i].family, KNOWN[_i].params);
    ASSERT_NEAR(log_density(problem, KNOWN[_i].row), KNOWN[_i].want, 1e-9);
    problem_free(problem);
}

/* A censored column has its rows' upper bounds last, and is evaluated row by row. */
TEST_EACH(known_values_row_by_row, LENGTH(KNOWN)) {
    Problem *problem = single(KNOWN[_i].family, KNOWN[_i].params);
    double row[4] = {KNOWN[_i].row[0], KNOWN[_i].row[1], KNOWN[_i].row[2]};
    if (term_univariate(problem->model.terms)) {
        row[problem->data.width++] = row[0];
        problem->schema.censored = true;
        model_free(&problem->model);
        model_init(&problem->model);
    }
    ASSERT_NEAR(fmax(log_density(problem, row), -600), fmax(KNOWN[_i].want, -600), 1e-9);
    problem_free(problem);
}

/* Down to no dispersion at all, and far into both tails. */
TEST_EACH(overdispersed_tails_are_sums_of_densities, 28) {
    double dispersion = (double[]){0, 1e-12, 1e-8, 1e-4, 0.01, 0.3, 0.95}[_i % 7];
    double params[] = {_i / 7 % 2 ? 0.4 : 0.01, dispersion};
    bool trials = _i >= 14;
    Problem *problem = single(trials ? "betabinomial" : "negbinomial", params);
    for (int cut = 0; cut < 60; cut += 7) {
        double sums[2] = {0};
        for (int x = 0; x <= (trials ? 60 : 1500); x++)
            sums[x > cut] += exp(log_density(problem, (double[]){x, 60}));
        for (int upper = 0; upper < 2; upper++)
            ASSERT_NEAR(problem->model.terms->family->univariate->log_tail(params, cut, 60, upper),
                        log(sums[upper]), 1e-10);
    }
    problem_free(problem);
}

TEST_EACH(counts_sum_to_one, 4) {
    const char *families[] = {"binomial", "betabinomial", "poisson", "negbinomial"};
    Problem *problem = single(families[_i], (double[]){0.4, 0.3});
    double sum = 0;
    for (int x = 0; x <= 90; x++)
        sum += exp(log_density(problem, (double[]){x, _i < 2 ? 90 : 8}));
    ASSERT_NEAR(sum, 1, 1e-12);
    problem_free(problem);
}

/* On an even grid, the sum of so smooth a function is its integral. */
TEST_EACH(gaussians_integrate_to_one, 8) {
    enum { POINTS = 401 };
    const double step = 0.15;
    Recipe recipe = {family_named("gaussian"),
                     .structure = (size_t)_i / 2,
                     .k = 2,
                     .rows = 1,
                     .columns = 1 + (size_t)_i % 2,
                     .spread = 1,
                     .seed = (uint64_t)_i};
    Problem *problem = problem_new(recipe);
    size_t rows = recipe.columns == 1 ? POINTS : POINTS * POINTS;
    Dataset grid = {rows, recipe.columns, NEW(double, 2 * rows), NULL, NULL};
    for (size_t i = 0; i < rows * grid.width; i++) {
        size_t place = i % grid.width ? i / grid.width / POINTS : i / grid.width % POINTS;
        grid.values[i] = step * ((double)place - 200);
    }
    double *loglik = NEW(double, 3 * rows);
    score_rows(&problem->truth, &grid, loglik + rows, loglik);
    double sum = 0;
    for (size_t row = 0; row < rows; row++)
        sum += exp(loglik[row]) * pow(step, (double)grid.width);
    ASSERT_NEAR(sum, 1, 1e-9);
    free(loglik);
    dataset_free(&grid);
    problem_free(problem);
}

TEST_EACH(rising_products_match_their_terms, 12) {
    double a = (double[]){1, 0.3, 1e-4}[_i % 3];
    double step = (double[]){0, 1e-9, 0.02, 50}[_i / 3];
    double values[] = {0, 3, 40, 41, 2000, 90000};
    double histogram[] = {1, 2, 0, 0.5, 3, 0.25};
    Ranks *ranks = ranks_new(&(Dataset){LENGTH(values), 1, values, NULL, NULL});
    double *table = NEW(double, 3 * ranks->count);
    double *by_rank = table + ranks->count;
    double *tails = by_rank + ranks->count;
    rising_logs(ranks, a, step, 0, table);
    long double by_a = 0;
    long double by_step = 0;
    for (size_t row = 0; row < LENGTH(values); row++) {
        long double sum = 0;
        for (int i = 0; i < values[row]; i++) {
            long double term = a + (long double)i * step;
            sum += logl(term);
            by_a += histogram[row] / term;
            by_step += histogram[row] * i / term;
        }
        by_rank[ranks_find(ranks, values[row])] = histogram[row];
        ASSERT_NEAR(table[ranks_find(ranks, values[row])], (double)sum,
                    1e-13 * fabs((double)sum) + 1e-15 * values[row]);
    }
    rising_tails(ranks, by_rank, tails);
    RisingSlopes slopes = rising_slopes(ranks, tails, a, step);
    ASSERT_NEAR(slopes.by_a / (double)by_a, 1, 1e-13);
    ASSERT_NEAR(slopes.by_step / (double)by_step, 1, 1e-13);
    free(table);
    free(ranks);
}

/* Four yes/no items are the one defective case among binary tables: three classes have 14
 * parameters and dimension 13. Two items of 2 and 3 levels are a matrix, of rank at most 2. */
TEST(latent_class_dimensions) {
    const struct {
        size_t items, levels, k;
        double dimension;
    } cases[] = {{4, 2, 3, 13}, {4, 2, 4, 15}, {5, 2, 5, 29}, {6, 2, 9, 62}, {2, 3, 2, 5}};
    for (size_t i = 0; i < LENGTH(cases); i++) {
        Problem *problem = problem_blank((Recipe){.family = family_named("categorical"),
                                                  .k = 1,
                                                  .columns = cases[i].items,
                                                  .levels = cases[i].levels});
        ASSERT_NEAR(latent_class_dimension(problem->model.terms, cases[i].k), cases[i].dimension,
                    0);
        problem_free(problem);
    }
}
