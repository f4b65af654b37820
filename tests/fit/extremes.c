/* On small and hostile data of every family, a fit is either sound or a clear failure. */
#include <gsl/gsl_randist.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "family/table.h"
#include "support/simulate.h"
#include "support/suite.h"

enum { BATCHES = 10, EACH = 100 };

static size_t below(Random *random, size_t count) {
    return gsl_rng_uniform_int(random, count);
}

static void knock_out(Dataset *data, Random *random) {
    for (size_t i = below(random, 3) ? SIZE_MAX : data->width; i < data->rows * data->width; i++)
        if (i % data->width != i / data->width % data->width && below(random, 3) == 0)
            data->values[i] = NAN;
}

static void distort_reals(Dataset *data, Support support, Random *random) {
    const double scales[] = {1, 1, 1e150, 1e-150, 1e300, 1e-300, 1e-5};
    double scale = scales[below(random, LENGTH(scales))];
    double offset = below(random, 4) ? 0 : 1e9;
    size_t last = data->width - 1;
    size_t twist = below(random, 6);
    for (double *row = data->values; row < data->values + data->rows * data->width;
         row += data->width) {
        row[last] = twist == 0   ? 7
                    : twist == 1 ? 2 * row[0] + 1
                    : twist == 2 ? round(row[last])
                                 : row[last];
        for (size_t j = 0; j <= last; j++)
            row[j] = scale > 1e200 ? row[j] * scale : (row[j] + offset) * scale;
        if (!support_holds(support, row[0]) || isinf(row[0]))
            row[0] = row[0] > 0 ? 1 - 1e-12 : 1e-9;
    }
    knock_out(data, random);
}

static void distort_counts(Problem *problem, Random *random) {
    Dataset *data = &problem->data;
    InputKind kind = problem->model.terms->family->input.kind;
    size_t twist = below(random, 6);
    for (double *row = data->values; row < data->values + data->rows * data->width;
         row += data->width) {
        if (kind == INPUT_LEVELS && data->width > 1 && twist < 2)
            row[1] = twist || below(random, 2) ? LEVEL_MISSING : row[1];
        else if (kind == INPUT_TRIALS && twist < 2)
            row[0] = twist && below(random, 2) ? row[1] : 0;
        else if (kind == INPUT_NUMBER && twist < 2)
            row[0] *= (double)(twist * below(random, 2));
    }
}

static void distort(Problem *problem, size_t k, Random *random) {
    Dataset *data = &problem->data;
    const InputShape *input = &problem->model.terms->input;
    if (!input->whole && input->kind != INPUT_LEVELS)
        distort_reals(data, input->support, random);
    else
        distort_counts(problem, random);
    for (size_t row = below(random, 6) ? data->rows : 1; row < data->rows; row++)
        memcpy(data->values + row * data->width, data->values, data->width * sizeof(double));
    if (data->freq && below(random, 5) == 0)
        for (size_t row = 0; row < data->rows; row++)
            data->freq[row] = pow(10, gsl_ran_flat(random, -6, 9));
    if (below(random, 6) == 0) {
        data->label = NEW(int32_t, data->rows);
        for (size_t row = 0; row < data->rows; row++)
            data->label[row] = (int32_t)below(random, k + 1) - 1;
    }
}

static void check_fit(const Result *result, uint64_t seed) {
    const Mixture *mixture = &result->mixture;
    ck_assert_msg(isfinite(result->summary.loglik), "seed %lu: loglik", seed);
    for (size_t i = 0; i < N_CRITERIA; i++)
        ck_assert_msg(isfinite(result->summary.criteria[i]), "seed %lu: criterion", seed);
    double weights = 0;
    for (size_t k = 0; k < mixture->k; k++)
        weights += mixture_weight(mixture, k);
    ASSERT_NEAR(weights, 1, 1e-9);
    for (size_t i = 0; i < mixture->k * mixture->model->size; i++)
        ck_assert_msg(isfinite(mixture->values[i]), "seed %lu: value %zu", seed, i);
    const TraceRow *rows = result->trace.rows;
    ck_assert_uint_eq(result->trace.length, result->summary.iterations + 1);
    for (size_t i = 1; i < result->trace.length; i++)
        ck_assert_msg(rows[i].objective >=
                          rows[i - 1].objective - 1e-9 * fmax(1, fabs(rows[i - 1].objective)),
                      "seed %lu: the trace falls at %zu", seed, i);
}

static void fit_extreme(uint64_t seed) {
    const size_t rows[] = {1, 2, 3, 5, 12, 40};
    const double sizes[] = {1, 2, 10, 300, 1e7, 1e15};
    Random *random = random_new();
    random_seed(random, seed, 3);
    Recipe recipe = {FAMILIES[seed % N_FAMILIES], .k = 2, .levels = 4, .spread = 2, .seed = seed};
    recipe.structure = below(random, count_structures(recipe.family));
    recipe.rows = rows[below(random, LENGTH(rows))];
    recipe.columns = 1 + below(random, 4);
    recipe.size = sizes[below(random, LENGTH(sizes))];
    Problem *problem = problem_new(recipe);
    FitOptions options = default_options(problem->model.formula.count + below(random, 5));
    distort(problem, options.k_min, random);
    options.k_max += below(random, 5) ? 0 : 2;
    options.trace = true;
    options.se = below(random, 3) == 0;
    options.starts = 6;
    if (below(random, 5) == 0)
        problem->model.prior = (Prior){true, {2, 1}, 2};
    Result result = fit_dataset(&problem->model, &problem->data, &options);
    if (result.error)
        ck_assert_msg(strstr(result.error, "to compute") || strstr(result.error, "--label") ||
                          strstr(result.error, "--period"),
                      "seed %lu: %s", seed, result.error);
    else
        check_fit(&result, seed);
    result_free(&result);
    problem_free(problem);
    random_free(random);
}

TEST_EACH(extremes, BATCHES) {
    for (uint64_t seed = 0; seed < EACH; seed++)
        fit_extreme((uint64_t)_i * EACH + seed);
}
