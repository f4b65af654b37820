#include "fit/inference/sandwich.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/matrix.h"
#include "base/memory.h"
#include "fit/inference/scores.h"
#include "model/observations.h"
#include "model/truncation.h"

typedef struct {
    const Encoded *encoded;
    size_t size;
    double *offsets; /* [rows][size]: the scores of the chance of being seen; or NULL */
    Names clusters;
    Buffer sums;   /* [clusters.count][size] doubles */
    double *score; /* [size] */
    double *meat;  /* B, as its lower triangle */
    double count;  /* of clusters */
} Sandwich;

static void add_square(Sandwich *sandwich, const double *score, double weight, double copies) {
    for (size_t i = 0; i < sandwich->size; i++)
        vector_add(sandwich->meat + i * sandwich->size, copies * weight * weight * score[i], score,
                   i + 1);
    sandwich->count += copies;
}

static double *sum_of(Sandwich *sandwich, size_t cluster) {
    size_t bytes = sandwich->size * sizeof(double);
    if (cluster * bytes == sandwich->sums.length)
        buffer_repeat(&sandwich->sums, 0, bytes);
    return (double *)(void *)(sandwich->sums.bytes + cluster * bytes);
}

static void keep_offset(void *context, size_t row, const double *score) {
    const Sandwich *sandwich = context;
    memcpy(sandwich->offsets + row * sandwich->size, score, sandwich->size * sizeof(double));
}

static void add_score(void *context, size_t row, const double *own) {
    Sandwich *sandwich = context;
    const Dataset *data = sandwich->encoded->data;
    const double *values = dataset_row(data, row);
    double *score = memcpy(sandwich->score, own, sandwich->size * sizeof(double));
    if (sandwich->offsets)
        vector_add(score, -1, sandwich->offsets + row * sandwich->size, sandwich->size);
    if (sandwich->encoded->model->schema->roles[ROLE_CLUSTER]) {
        const char *key = (const char *)&values[survey_place(data, SURVEY_CLUSTER)];
        vector_add(sum_of(sandwich, names_add(&sandwich->clusters, key, sizeof(double))),
                   data->freq[row], score, sandwich->size);
    } else {
        double weight =
            values[survey_place(data, SURVEY_WEIGHT)] * sandwich->encoded->observed->scale;
        add_square(sandwich, score, weight, data->freq[row] / weight);
    }
}

static void find_meat(Sandwich *sandwich, const HessianSite *site) {
    const Encoded *encoded = sandwich->encoded;
    if (encoded->truncation) {
        Truncation *by_row = truncation_new(encoded->model, encoded->data, false);
        sandwich->offsets = NEW(double, encoded->data->rows * sandwich->size);
        scores_visit(site, truncation_range(by_row), keep_offset, sandwich);
        truncation_free(by_row);
    }
    scores_visit(site, encoded, add_score, sandwich);
    for (size_t cluster = 0; cluster < sandwich->clusters.count; cluster++)
        add_square(sandwich, sum_of(sandwich, cluster), 1, 1);
    matrix_mirror(sandwich->meat, sandwich->size);
    free(sandwich->offsets);
    names_free(&sandwich->clusters);
    buffer_free(&sandwich->sums);
}

/* With H^-1 = W'W, the covariance is W' (W B W') W, so the eigenvectors of the middle mix the rows
 * of W. `directions` and `values` hold `count` curved ones. */
static void mix_directions(const Sandwich *sandwich, double *directions, double *values,
                           size_t count) {
    size_t n = sandwich->size;
    double *white = NEW(double, count *(n + count));
    double *middle = white + count * n;
    for (size_t e = 0; e < count; e++)
        vector_add(white + e * n, 1 / sqrt(values[e]), directions + e * n, n);
    for (size_t e = 0; e < count; e++) {
        for (size_t i = 0; i < n; i++)
            sandwich->score[i] = vector_dot(sandwich->meat + i * n, white + e * n, n);
        for (size_t f = 0; f < count; f++)
            middle[e * count + f] = vector_dot(sandwich->score, white + f * n, n);
    }
    matrix_eigen(middle, count, values);
    memset(directions, 0, count * n * sizeof(double));
    for (size_t e = 0; e < count; e++) {
        double variance = fmax(values[e], 0) * sandwich->count / (sandwich->count - 1);
        values[e] = fmax(1 / variance, 2 * HESSIAN_FLAT);
        for (size_t f = 0; f < count; f++)
            vector_add(directions + e * n, middle[e * count + f], white + f * n, n);
    }
    free(white);
}

bool sandwich_apply(Hessian *hessian, const HessianSite *site) {
    size_t n = hessian->size;
    size_t flat = 0;
    while (flat < n && !(hessian->values[flat] > HESSIAN_FLAT))
        flat++;
    if (flat == n)
        return true;
    Sandwich sandwich = {site->pass->encoded, n, .score = NEW(double, n),
                         .meat = NEW(double, n *n)};
    find_meat(&sandwich, site);
    if (sandwich.count > 1)
        mix_directions(&sandwich, hessian->directions + flat * n, hessian->values + flat, n - flat);
    free(sandwich.score);
    free(sandwich.meat);
    return sandwich.count > 1;
}
