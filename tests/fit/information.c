/* Scores and Louis's information, against the exact gradient and its plain differences. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/matrix.h"
#include "base/memory.h"
#include "family/table.h"
#include "fit/ascent/state.h"
#include "fit/inference/louis.h"
#include "fit/inference/scores.h"
#include "support/simulate.h"
#include "support/suite.h"

static const struct {
    const char *family;
    size_t structure;
    double spread;
    size_t unit_rows; /* or 0 for no units */
} CASES[] = {{"gaussian", 0, 1, 0},     {"gaussian", 0, 4, 0},    {"gaussian", 1, 1, 0},
             {"gaussian", 2, 1, 0},     {"gaussian", 3, 2, 0},    {"binomial", 0, 1, 0},
             {"betabinomial", 0, 1, 0}, {"poisson", 0, 3, 0},     {"negbinomial", 0, 1, 0},
             {"multinomial", 0, 1, 0},  {"categorical", 0, 2, 0}, {"gaussian", 0, 1, 3},
             {"gaussian", 8, 1, 0},     {"gaussian", 9, 1, 0},    {"gaussian", 12, 1, 0}};

typedef struct {
    Problem *problem;
    Encoded encoded;
    State state;
    Transform transform;
    double *coordinates, *sum;
    HessianSite site;
} Fixture;

static void group_into_units(Problem *problem, size_t unit_rows) {
    Dataset *data = &problem->data;
    size_t width = data->width + SURVEY_WIDTH;
    double *values = NEW(double, data->rows *width);
    for (size_t row = 0; row < data->rows; row++) {
        double *survey = values + row * width + data->width;
        memcpy(values + row * width, dataset_row(data, row), data->width * sizeof(double));
        survey[SURVEY_UNIT] = (double)(row % (data->rows / unit_rows));
        survey[SURVEY_WEIGHT] = 1 + fmod(survey[SURVEY_UNIT], 3);
    }
    free(data->values);
    data->values = values;
    data->width = width;
    problem->schema.roles[ROLE_UNIT] = memory_string("unit");
    model_free(&problem->model);
    model_init(&problem->model);
}

static void set_up(Fixture *f, int number) {
    f->problem = problem_new((Recipe){family_named(CASES[number].family), CASES[number].structure,
                                      .k = 3, .rows = 700, .columns = 6, .levels = 3, .size = 30,
                                      .spread = CASES[number].spread, .seed = (uint64_t)number});
    if (CASES[number].unit_rows)
        group_into_units(f->problem, CASES[number].unit_rows);
    const Model *model = &f->problem->model;
    f->encoded = encoded_new(model, &f->problem->data, 1);
    f->state = state_new(&f->encoded, 3, 1);
    f->transform = transform_new(model, 3);
    f->coordinates = NEW(double, transform_capacity(model, 3));
    state_begin(&f->state, &f->problem->truth);
    transform_centre(&f->transform, &f->problem->truth, f->coordinates);
    f->sum = NEW(double, f->transform.size);
    f->site = (HessianSite){&f->state.pass, &f->transform, &f->problem->truth,
                            f->coordinates, NULL,          &f->state.probe};
}

static void tear_down(Fixture *f) {
    free(f->sum);
    free(f->coordinates);
    transform_free(&f->transform);
    state_free(&f->state);
    encoded_free(&f->encoded);
    problem_free(f->problem);
}

/* Rounding goes by the complete information, of which little may be observed. */
TEST_EACH(louis_agrees_with_differences, LENGTH(CASES)) {
    Fixture f;
    set_up(&f, _i);
    size_t n = f.transform.size;
    double *want = NEW(double, 2 * n * n);
    double *got = want + n * n;
    hessian_differences(&f.site, want);
    louis_information(&f.site, got);
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < n; j++)
            ASSERT_NEAR(got[i * n + j], want[i * n + j],
                        1e-5 * sqrt(fabs(want[i * (n + 1)] * want[j * (n + 1)])));
    free(want);
    tear_down(&f);
}

static void add_score(void *context, size_t row, const double *score) {
    Fixture *f = context;
    vector_add(f->sum, dataset_freq(f->encoded.data, row), score, f->transform.size);
}

TEST_EACH(scores_sum_to_the_gradient, LENGTH(CASES)) {
    Fixture f;
    set_up(&f, _i);
    double *gradient = NEW(double, f.transform.size);
    iterate_differentiate(&f.state.here, &f.state.pass);
    transform_gradient(&f.transform, f.site.at, f.coordinates, f.state.here.slopes, gradient);
    scores_visit(&f.site, f.site.pass->encoded, add_score, &f);
    for (size_t i = 0; i < f.transform.size; i++)
        ASSERT_NEAR(f.sum[i], gradient[i], 1e-5);
    free(gradient);
    tear_down(&f);
}
