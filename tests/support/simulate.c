#include "support/simulate.h"

#include <gsl/gsl_randist.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "family/table.h"
#include "model/redraw.h"
#include "model/ties.h"
#include "model/univariate.h"

FitOptions default_options(size_t k) {
    return (FitOptions){.k_min = k,
                        .k_max = k,
                        .seed = FIT_DEFAULT_SEED,
                        .tol = FIT_DEFAULT_TOL,
                        .max_iter = FIT_DEFAULT_MAX_ITER,
                        .threads = 1};
}

size_t count_structures(const Family *family) {
    size_t count = 1;
    while (family->structures && family->structures[count].name)
        count++;
    return count;
}

/* Zeros and noise come with a partner. */
static Formula formula_with(const Family *family) {
    Formula formula = formula_of(family);
    if (!family_has_centre(family))
        formula.families[formula.count++] =
            family_named(family->input.whole ? "poisson" : "gaussian");
    return formula;
}

Problem *problem_blank(Recipe recipe) {
    Problem *problem = NEW(Problem, 1);
    Schema *schema = &problem->schema;
    InputKind kind = recipe.family->input.kind;
    schema->n_columns = kind == INPUT_TRIALS ? 0 : kind == INPUT_NUMBER ? 1 : recipe.columns;
    schema->columns = NEW(char *, schema->n_columns);
    schema->levels = kind == INPUT_LEVELS ? NEW(Names, schema->n_columns) : NULL;
    for (size_t j = 0; j < schema->n_columns; j++) {
        schema->columns[j] = memory_format("x%zu", j + 1);
        for (size_t level = 0; schema->levels && level < 2 + j % (recipe.levels - 1); level++)
            names_add(&schema->levels[j], &"abcdefghijklmnopqrstuvwxyz"[level], 1);
    }
    if (recipe.exposure && recipe.family->input.exposure)
        schema->roles[ROLE_EXPOSURE] = memory_string("t");
    problem->model = (Model){formula_with(recipe.family), schema, .structure = recipe.structure};
    model_init(&problem->model);
    problem->truth = mixture_new(&problem->model, recipe.k);
    problem->data.width = problem->model.width;
    return problem;
}

static void random_shares(const Param *param, double spread, Random *random, double *shares) {
    for (size_t span = 0; span < param_spans(param); span++) {
        size_t count = param_span_size(param, span);
        double total = 0;
        for (size_t i = 0; i < count; i++)
            total += shares[i] = 0.01 + gsl_ran_gamma(random, 3 / (spread * spread), 1);
        for (size_t i = 0; i < count; i++)
            *shares++ /= total;
    }
}

/* A diagonal, plus an outer product where the structure allows it. */
static void random_covariance(const Param *param, Random *random, double *cov) {
    size_t d = param->term->n_columns;
    double scale = exp(gsl_ran_gaussian(random, 0.6));
    if (param->extent != EXTENT_MATRIX) {
        for (size_t i = 0; i < param->size; i++)
            cov[i] = scale * gsl_ran_flat(random, 0.4, 1.6);
        return;
    }
    double *loading = NEW(double, d);
    for (size_t i = 0; i < d; i++)
        loading[i] = gsl_ran_gaussian(random, 0.7);
    for (size_t i = 0; i < d * d; i++)
        cov[i] = scale * (loading[i / d] * loading[i % d] + (i / d == i % d ? 0.5 : 0));
    for (size_t i = 0; param->manifold && i < d; i++)
        cov[i * (d + 1)] += gsl_ran_flat(random, 0, scale); /* equal lengths leave axes undefined */
    free(loading);
}

/* A free spread, which follows its centre. An angle has less room than a line. */
static void random_spread(const Family *family, double spread, Random *random, double *value) {
    double deviation = exp(gsl_ran_gaussian(random, 0.3)) / (family->input.angle ? 1 : 2) / spread;
    family->univariate->guess(value[-1], deviation * deviation, value);
}

/* Any other second scalar parameter is an overdispersion, and is small. */
static void random_param(const Model *model, size_t p, Recipe recipe, Random *random,
                         double *values) {
    const Param *param = &model->params[p];
    double width = recipe.spread * pow((double)recipe.k, 1 / (double)param->size);
    if (param->domain == DOMAIN_WEIGHT)
        *values = 0.05 + gsl_ran_gamma(random, 1.5, 1);
    else if (param->preset)
        for (size_t j = 0; j < param->size; j++)
            values[j] = (param == param->term->params ? -1 : 1) * (width + 25);
    else if (param->domain == DOMAIN_SIMPLEX)
        random_shares(param, recipe.spread, random, values);
    else if (param_is_matrix(param))
        random_covariance(param, random, values);
    else if (param->domain == DOMAIN_REAL)
        for (size_t j = 0; j < param->size; j++)
            values[j] = gsl_ran_flat(random, -width, width);
    else if (!param->centre && !param->term->input.whole && param == param->term->params + 1)
        random_spread(param->term->family, recipe.spread, random, values);
    else if (!param->centre)
        *values = gsl_ran_flat(random, 0.02, 0.2) / (recipe.spread * recipe.spread);
    else if (param->domain == DOMAIN_UNIT)
        *values = gsl_ran_flat(random, 0.02, 0.98);
    else
        *values = recipe.size * pow(gsl_ran_flat(random, 0.05, 1), 2);
}

Problem *problem_new(Recipe recipe) {
    Problem *problem = problem_blank(recipe);
    const Model *model = &problem->model;
    Random *random = random_new();
    random_seed(random, recipe.seed, 0);
    for (size_t k = 0; k < recipe.k; k++)
        for (size_t p = 0; p < model->n_params; p++)
            if (param_covers(&model->params[p], k))
                random_param(model, p, recipe, random,
                             mixture_component(&problem->truth, k) + model->params[p].offset);
    mixture_normalise_weights(&problem->truth);
    ties_pool(&problem->truth);
    random_free(random);
    problem_draw(problem, recipe);
    return problem;
}

static _Thread_local size_t compared_width;

static int compare_rows(const void *a, const void *b) {
    for (size_t j = 0; j < compared_width; j++)
        if (((const double *)a)[j] != ((const double *)b)[j])
            return ((const double *)a)[j] < ((const double *)b)[j] ? -1 : 1;
    return 0;
}

static void tally(Dataset *data) {
    size_t bytes = data->width * sizeof(double);
    compared_width = data->width;
    qsort(data->values, data->rows, bytes, compare_rows);
    data->freq = NEW(double, data->rows);
    size_t kept = 0;
    for (size_t row = 0; row < data->rows; row++) {
        if (kept == 0 || compare_rows(dataset_row(data, kept - 1), dataset_row(data, row)))
            memmove(data->values + kept++ * data->width, dataset_row(data, row), bytes);
        data->freq[kept - 1]++;
    }
    data->rows = kept;
}

void problem_draw(Problem *problem, Recipe recipe) {
    Dataset *data = &problem->data;
    size_t width = data->width;
    dataset_free(data);
    *data = (Dataset){recipe.rows, width, NEW(double, recipe.rows *width), NULL, NULL};
    Random *random = random_new();
    random_seed(random, recipe.seed, 1);
    Sampler sampler = sampler_new(&problem->truth);
    double *blank = NEW(double, width);
    bool exposed = recipe.exposure || !recipe.family->steps.lacks_exposure;
    for (size_t row = 0; row < data->rows; row++) {
        double size = recipe.family->input.sized ? ceil(recipe.size * gsl_ran_flat(random, 0.5, 1))
                                                 : (double)(1 + gsl_rng_uniform_int(random, 4)) / 2;
        redraw_blank_row(&problem->model, exposed ? size : 1, blank);
        redraw_row(&sampler, ANY_COMPONENT, blank, random, data->values + row * width);
    }
    free(blank);
    sampler_free(&sampler);
    random_free(random);
    if (recipe.family->input.whole || recipe.family->input.kind == INPUT_LEVELS)
        tally(data);
}

void problem_free(Problem *problem) {
    dataset_free(&problem->data);
    mixture_free(&problem->truth);
    model_free(&problem->model);
    schema_free(&problem->schema);
    free(problem);
}

Recipe study_recipe(size_t number, size_t most_rows) {
    Random *random = random_new();
    random_seed(random, number, 2);
    const Family *family = FAMILIES[number % N_FAMILIES];
    size_t columns = 1 + gsl_rng_uniform_int(random, 4);
    Recipe recipe = {
        .family = family, .levels = 2 + gsl_rng_uniform_int(random, 3), .seed = number};
    recipe.columns = family->input.kind == INPUT_LEVELS ? 4 + 2 * columns
                     : family->input.whole              ? 2 + columns
                                                        : columns;
    recipe.structure = number / N_FAMILIES % count_structures(family);
    recipe.k = 2 + gsl_rng_uniform_int(random, 7);
    recipe.rows = (size_t)round(50 * pow((double)most_rows / 50, random_uniform(random)));
    recipe.size = round(20 * pow(10, random_uniform(random)));
    recipe.spread = gsl_ran_flat(random, 1, 3);
    random_free(random);
    return recipe;
}

/* Where there is evidence, a higher likelihood counts only if that is nearly as good. */
static double lead_over(const Summary *rival, const Summary *ours) {
    double by_evidence = rival->evidence - ours->evidence;
    if (rival->status == STATUS_FAILED ||
        (rival->warnings[WARNING_REDUNDANT_COMPONENT] && !isnan(by_evidence)) || by_evidence < -1)
        return -INFINITY;
    return fmax(by_evidence - 1,
                rival->warnings[WARNING_DEGENERATE] ? -INFINITY : rival->loglik - ours->loglik);
}

static double lead_from(const Problem *problem, const Mixture *start, const Summary *ours) {
    FitOptions options = default_options(start->k);
    options.start = start;
    options.max_iter = 1000;
    Result result = fit_dataset(&problem->model, &problem->data, &options);
    double lead = lead_over(&result.summary, ours);
    result_free(&result);
    return lead;
}

double lead_of_truth(const Problem *problem, const Summary *ours) {
    return lead_from(problem, &problem->truth, ours);
}

/* The one-component fit of a random handful of rows, blended with that of them all. */
static void random_component(const Problem *problem, const Mixture *pooled, Random *random,
                             double *component) {
    enum { MOST = 8 };
    const Dataset *data = &problem->data;
    Dataset handful = {1 + gsl_rng_uniform_int(random, gsl_rng_uniform_int(random, 2) ? MOST : 1),
                       data->width, NEW(double, MOST * data->width), NULL, NULL};
    for (size_t i = 0; i < handful.rows; i++)
        memcpy(handful.values + i * data->width,
               dataset_row(data, gsl_rng_uniform_int(random, data->rows)),
               data->width * sizeof(double));
    size_t last = pooled->k - 1;
    FitOptions options = default_options(pooled->k);
    options.max_iter = options.starts = 1;
    Result own = fit_dataset(&problem->model, &handful, &options);
    double blend = own.error ? 1 : gsl_ran_flat(random, 0.02, 0.3);
    for (size_t i = 0; i < problem->model.size; i++)
        component[i] = blend * mixture_component(pooled, last)[i] +
                       (own.error ? 0 : (1 - blend) * mixture_component(&own.mixture, last)[i]);
    result_free(&own);
    dataset_free(&handful);
}

double lead_of_random_starts(const Problem *problem, const Summary *ours, size_t starts) {
    size_t first = model_main_term(&problem->model)->first;
    FitOptions options = default_options(first + 1);
    Result pooled = fit_dataset(&problem->model, &problem->data, &options);
    Mixture start = mixture_new(&problem->model, problem->truth.k);
    Random *random = random_new();
    double best = -INFINITY;
    for (size_t i = 0; i < starts; i++) {
        random_seed(random, problem->data.rows, i);
        for (size_t k = 0; k < start.k; k++)
            if (k < first)
                memcpy(start.values, pooled.mixture.values, problem->model.size * sizeof(double));
            else
                random_component(problem, &pooled.mixture, random, mixture_component(&start, k));
        for (size_t k = 0; k < start.k; k++)
            mixture_set_weight(&start, k, 1);
        mixture_normalise_weights(&start);
        ties_pool(&start);
        best = fmax(best, lead_from(problem, &start, ours));
    }
    random_free(random);
    mixture_free(&start);
    result_free(&pooled);
    return best;
}
