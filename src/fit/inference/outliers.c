/* Within a component, the rows' log-likelihoods have a lower tail that is about exponential. Its
 * scale is 1 for one number, and more for many, so it is measured from the median and the lowest
 * tenth. An outlier lies so far down that tail that no row in the file should. */
#include "fit/inference/outliers.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "fit/ascent/assignment.h"
#include "fit/search/subsample.h"
#include "model/family.h"

enum { MOST_ROWS = 4000 }; /* with more, a sample that keeps the worst will do */

static const double LOG_ODDS = 10; /* against such a row in a whole file */

typedef struct {
    int32_t home;
    double loglik, freq;
} ScoredRow;

static int by_home_then_loglik(const void *left, const void *right) {
    const ScoredRow *a = left;
    const ScoredRow *b = right;
    return a->home != b->home ? a->home - b->home
                              : (a->loglik > b->loglik) - (a->loglik < b->loglik);
}

static double quantile(const ScoredRow *rows, size_t count, double share) {
    double below = 0;
    for (size_t i = 0; i < count; i++)
        below += share * rows[i].freq;
    size_t i = 0;
    while (i + 1 < count && (below -= rows[i].freq) >= 0)
        i++;
    return rows[i].loglik;
}

typedef struct {
    double count;
    double highest; /* log-likelihood among them */
} Outliers;

/* Among the sorted rows of one component. */
static void add_outliers(const ScoredRow *rows, size_t count, double depth, Outliers *outliers) {
    double median = quantile(rows, count, 0.5);
    double scale = fmax(1, (median - quantile(rows, count, 0.1)) / log(5));
    for (size_t i = 0; i < count && rows[i].loglik < median - scale * depth; i++) {
        outliers->count += rows[i].freq;
        outliers->highest = fmax(outliers->highest, rows[i].loglik);
    }
}

static Outliers find_outliers(Pass *pass, const Mixture *fit, double depth) {
    const Dataset *data = pass->encoded->data;
    Assignment assignment = assignment_new(pass, fit, NULL);
    ScoredRow *rows = NEW(ScoredRow, data->rows);
    double lowest = INFINITY;
    double highest = -INFINITY;
    size_t count = 0;
    for (size_t i = 0; i < data->rows; i++) {
        double loglik = assignment.loglik[i];
        if (values_missing(dataset_row(data, i), data->width))
            continue; /* its density is in other units */
        rows[count++] = (ScoredRow){assignment.home[i], loglik, dataset_freq(data, i)};
        lowest = loglik < lowest ? loglik : lowest;
        highest = loglik > highest ? loglik : highest;
    }
    Outliers outliers = {0, -INFINITY};
    if (lowest < highest - depth) {
        qsort(rows, count, sizeof *rows, by_home_then_loglik);
        for (size_t first = 0, end = 1; end <= count; end++)
            if (end == count || rows[end].home != rows[first].home) {
                add_outliers(rows + first, end - first, depth, &outliers);
                first = end;
            }
    }
    free(rows);
    assignment_free(&assignment);
    return outliers;
}

static Outliers find_outliers_in_sample(Pass *pass, const Mixture *fit, double depth) {
    Subsample *sample = subsample_new(pass, fit, MOST_ROWS / 2, 0);
    Pass on_sample = pass_new(&sample->encoded, fit->k, 1);
    Outliers outliers = find_outliers(&on_sample, fit, depth);
    pass_free(&on_sample);
    subsample_free(sample);
    return outliers;
}

/* Where a row is a set of counts, its log-likelihood tells mostly of their total. And the chance
 * of a censored row cannot be held against the density of an exact one. */
static bool rows_are_comparable(const Model *model) {
    for (const Term *term = model->terms; term < model->terms + model->n_terms; term++)
        if (term->censored ||
            (term->family->input.sized && term->family->input.kind == INPUT_NUMBERS))
            return false;
    return true;
}

void warn_of_outliers(Summary *summary, Pass *pass, const Mixture *fit) {
    if (!isfinite(summary->loglik) || pass->encoded->has_units || !rows_are_comparable(fit->model))
        return;
    double depth = log(pass->encoded->observations) + LOG_ODDS;
    if (summary->loglik_range < depth)
        return;
    Outliers outliers = pass->encoded->data->rows > MOST_ROWS
                            ? find_outliers_in_sample(pass, fit, depth)
                            : find_outliers(pass, fit, depth);
    double count = ceil(outliers.count);
    if (count > 0)
        summary_warn(summary, WARNING_OUTLIERS,
                     "%.0f row%s wildly improbable under this fit, and may distort it; --show rows "
                     "gives %s a loglik below %.0f",
                     count, count == 1 ? " is" : "s are", count == 1 ? "it" : "them",
                     floor(outliers.highest) + 1);
}
