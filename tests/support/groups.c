#include "support/groups.h"

#include <gsl/gsl_randist.h>
#include <gsl/gsl_statistics_double.h>
#include <stdlib.h>

#include "base/memory.h"
#include "family/table.h"
#include "model/score.h"

Problem *groups_new(const Group *groups, size_t columns, uint64_t seed) {
    Problem *problem =
        problem_blank((Recipe){family_named("gaussian"), .k = 1, .columns = columns});
    Dataset *data = &problem->data;
    for (const Group *group = groups; group->rows; group++)
        data->rows += group->rows;
    double *value = data->values = NEW(double, data->rows *columns);
    Random *random = random_new();
    random_seed(random, seed, 0);
    for (const Group *group = groups; group->rows; group++)
        for (size_t i = 0; i < group->rows * columns; i++)
            *value++ = group->x * (i % columns == 0) + group->y * (i % columns == 1) +
                       gsl_ran_gaussian(random, group->deviation);
    random_free(random);
    return problem;
}

double groups_found(const Group *groups, const Problem *problem, const Mixture *fit) {
    size_t rows = problem->data.rows;
    double *posteriors = NEW(double, (fit->k + 1) * rows);
    bool *claimed = NEW(bool, fit->k);
    score_rows(fit, &problem->data, posteriors, posteriors + fit->k * rows);
    double right = 0;
    const double *posterior = posteriors;
    for (const Group *group = groups; group->rows; group++) {
        double *votes = NEW(double, fit->k);
        for (size_t i = 0; i < group->rows; i++, posterior += fit->k)
            votes[gsl_stats_max_index(posterior, 1, fit->k)]++;
        size_t commonest = gsl_stats_max_index(votes, 1, fit->k);
        right += claimed[commonest] ? 0 : votes[commonest];
        claimed[commonest] = true;
        free(votes);
    }
    free(claimed);
    free(posteriors);
    return right / (double)rows;
}

Result groups_fit(const Problem *problem, size_t k) {
    FitOptions options = default_options(k ? k : 1);
    options.k_auto = k == 0;
    options.k_max = k ? k : 10;
    return fit_dataset(&problem->model, &problem->data, &options);
}
