#include "write/plot/subject.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdlib.h>

#include "base/memory.h"

bool *subject_highest(double *scores, size_t count, size_t most) {
    bool *chosen = NEW(bool, count);
    for (size_t i = 0; i < most && i < count; i++) {
        size_t best = gsl_stats_max_index(scores, 1, count);
        chosen[best] = true;
        scores[best] = -INFINITY;
    }
    return chosen;
}

/* The variance between components over that within them. */
static double separation(const Mixture *mixture, size_t column) {
    double centre = 0, between = 0, within = 0;
    for (size_t k = 0; k < mixture->k; k++)
        centre += mixture_weight(mixture, k) * subject_mean(mixture, k, column);
    for (size_t k = 0; k < mixture->k; k++) {
        between += mixture_weight(mixture, k) * pow(subject_mean(mixture, k, column) - centre, 2);
        within += mixture_weight(mixture, k) * subject_cov(mixture, k, column, column);
    }
    return between / within;
}

bool *subject_telling_columns(const Mixture *mixture, size_t most) {
    size_t count = mixture->model->schema->n_columns;
    double *scores = NEW(double, count);
    for (size_t column = 0; column < count; column++)
        scores[column] = separation(mixture, column);
    bool *chosen = subject_highest(scores, count, most);
    free(scores);
    return chosen;
}
