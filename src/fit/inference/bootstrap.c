#include "fit/inference/bootstrap.h"

#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "fit/ascent/distance.h"
#include "fit/fit.h"
#include "fit/inference/replicates.h"
#include "fit/start.h"
#include "model/correlation.h"
#include "model/logit.h"
#include "model/replicate.h"

static const double MOST_NUMBERS = 1e8;  /* in all the replicates together */
static const double FEWEST_USABLE = 0.9; /* of the replicates, before a warning */

/* A value that varies by less than this is on a boundary in every replicate. */
static const double STILL = 1e-9;

typedef struct {
    const Mixture *estimate;
    const Dataset *data;
    const FitOptions *options;
    size_t count;   /* of a mixture's values */
    double *values; /* [replicates][count] */
    bool *usable;   /* [replicates] */
} Bootstrap;

static void swap_components(Mixture *mixture, size_t a, size_t b) {
    for (size_t i = 0; i < mixture->model->size; i++) {
        double kept = mixture_component(mixture, a)[i];
        mixture_component(mixture, a)[i] = mixture_component(mixture, b)[i];
        mixture_component(mixture, b)[i] = kept;
    }
}

static double mismatch(const Mixture *estimate, size_t k, const Mixture *fit, size_t other) {
    return pow(component_distance(estimate, k, fit, other), 2);
}

/* Makes the first exchange of two components that brings them nearer the estimate's, if any does.
 * Where the search began does not tell components apart, but labels and constraints do. */
static bool exchange(const Bootstrap *bootstrap, Mixture *fit) {
    const Mixture *estimate = bootstrap->estimate;
    FitOptions unplaced = {.init_weights = bootstrap->options->init_weights};
    for (size_t a = 0; a < fit->k; a++)
        for (size_t b = 0; b < a; b++)
            if (!start_pins(fit->model, &unplaced, a) && !start_pins(fit->model, &unplaced, b) &&
                mismatch(estimate, a, fit, b) + mismatch(estimate, b, fit, a) <
                    mismatch(estimate, a, fit, a) + mismatch(estimate, b, fit, b)) {
                swap_components(fit, a, b);
                return true;
            }
    return false;
}

/* Each is given the turn that is nearest the estimate. */
static void unwrap_angles(const Mixture *estimate, Mixture *fit) {
    const Model *model = fit->model;
    for (const Param *param = model->params; param < model->params + model->n_params; param++)
        for (size_t k = 0; param_period(param) > 0 && k < fit->k; k++) {
            double near = mixture_component(estimate, k)[param->offset];
            double *angle = mixture_component(fit, k) + param->offset;
            *angle = near + remainder(*angle - near, param_period(param));
        }
}

/* The fit climbs from the estimate. It is of no use if it fails, or a component collapses. */
static void run_replicate(void *context, size_t replicate, Random *random,
                          const FitOptions *options) {
    Bootstrap *bootstrap = context;
    const Model *model = bootstrap->estimate->model;
    double *values = bootstrap->values + replicate * bootstrap->count;
    FitOptions from_estimate = *options;
    from_estimate.start = bootstrap->estimate;
    from_estimate.tol = FIT_DEFAULT_TOL;
    Dataset rows = replicate_from_rows(model, bootstrap->data, random);
    Result fit = fit_dataset(model, &rows, &from_estimate);
    bootstrap->usable[replicate] = !fit.error && !fit.summary.warnings[WARNING_DEGENERATE];
    if (bootstrap->usable[replicate]) {
        while (exchange(bootstrap, &fit.mixture))
            continue;
        logit_rebase(model, fit.mixture.k, fit.mixture.values);
        unwrap_angles(bootstrap->estimate, &fit.mixture);
        for (size_t i = 0; i < bootstrap->count; i++)
            values[i] = fit.mixture.freedom[i] == VALUE_HELD ? NAN : fit.mixture.values[i];
        correlations_put_values(&fit.mixture, values);
    }
    result_free(&fit);
    dataset_free(&rows);
}

/* The order statistic numbered share * (count + 1), from 1 (Davison and Hinkley, 1997). */
static double percentile(const double *sorted, size_t count, double share) {
    double place = fmin(fmax(share * (double)(count + 1) - 1, 0), (double)count - 1);
    size_t below = (size_t)place;
    double low = sorted[below];
    double high = sorted[(size_t)ceil(place)];
    return low == high ? low : low + (place - (double)below) * (high - low);
}

static void summarise(Result *result, const Bootstrap *bootstrap, size_t replicates) {
    const Model *model = result->mixture.model;
    double *sample = NEW(double, replicates);
    for (size_t i = 0; i < bootstrap->count; i++) {
        size_t count = 0;
        for (size_t replicate = 0; replicate < replicates; replicate++)
            if (bootstrap->usable[replicate] &&
                !isnan(bootstrap->values[replicate * bootstrap->count + i]))
                sample[count++] = bootstrap->values[replicate * bootstrap->count + i];
        gsl_sort(sample, 1, count);
        const Param *param = model_param_at(model, i % model->size);
        bool closed = domain_is_closed(param->domain);
        bool varies = count > 1 && sample[count - 1] - sample[0] >
                                       (closed ? STILL * fmin(sample[count - 1] + STILL, 1) : 0);
        for (size_t j = 0; param->reciprocal && j < count; j++)
            sample[j] = param_shown(param, sample[j]);
        if (param->reciprocal)
            gsl_sort(sample, 1, count);
        result->se[i] = varies ? gsl_stats_sd(sample, 1, count) : NAN;
        result->lower[i] = varies ? percentile(sample, count, 0.025) : NAN;
        result->upper[i] = varies ? percentile(sample, count, 0.975) : NAN;
    }
    free(sample);
}

static void warn_of_losses(Summary *summary, const bool *usable, size_t replicates) {
    size_t lost = 0;
    for (size_t replicate = 0; replicate < replicates; replicate++)
        lost += !usable[replicate];
    if ((double)lost > (1 - FEWEST_USABLE) * (double)replicates)
        summary_warn(
            summary, WARNING_SMALL_COMPONENT,
            "the fit failed or collapsed in %zu of %zu resamples, which were left out, so the "
            "intervals are too narrow; use a smaller -k, or --prior",
            lost, replicates);
}

void bootstrap_add(Result *result, const Dataset *data, const FitOptions *options) {
    Summary *summary = &result->summary;
    size_t count = result->mixture.k * result->mixture.model->size;
    size_t replicates = options->bootstrap;
    if ((double)count * (double)replicates > MOST_NUMBERS) {
        summary_warn(
            summary, WARNING_NO_STANDARD_ERRORS,
            "%zu resamples of %zu numbers are too many to hold; use --bootstrap %.0f at most",
            replicates, count, floor(MOST_NUMBERS / (double)count));
        return;
    }
    if (summary->warnings[WARNING_UNIDENTIFIABLE] || summary->warnings[WARNING_DEGENERATE])
        return;
    Bootstrap bootstrap = {
        &result->mixture,     data, options, count, NEW(double, count *replicates),
        NEW(bool, replicates)};
    replicates_run(data, replicates, "resample", result->mixture.k, options, run_replicate,
                   &bootstrap);
    result->se = NEW(double, count);
    result->lower = NEW(double, count);
    result->upper = NEW(double, count);
    summarise(result, &bootstrap, replicates);
    correlations_take_intervals(result);
    warn_of_losses(summary, bootstrap.usable, replicates);
    free(bootstrap.values);
    free(bootstrap.usable);
}
