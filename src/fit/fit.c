/* Fits each K that was asked for, and reports the best. */
#include "fit/fit.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "fit/inference/bootstrap.h"
#include "fit/inference/censoring.h"
#include "fit/inference/diagnose.h"
#include "fit/inference/k_test.h"
#include "fit/inference/outliers.h"
#include "fit/inference/replicates.h"
#include "fit/inference/separation.h"
#include "fit/inference/uncertainty.h"
#include "fit/order.h"
#include "fit/selection.h"
#include "fit/stages.h"
#include "fit/start.h"
#include "model/tailored.h"

static bool chooses_k(const FitOptions *options) {
    return options->k_auto || options->k_max > options->k_min;
}

Result fit_result(Runner *runner, Winner *winner) {
    const FitOptions *options = runner->options;
    Run *run = &winner->run;
    if (run->status == STATUS_FAILED)
        return result_failed("the likelihood cannot be computed precisely enough to climb; rescale "
                             "the data or the start");
    if (isinf(loglik_reported(run->loglik)) && options->max_iter > 0)
        return result_failed(runner->state.pass.encoded->data->label
                                 ? "some rows are impossible in the component that --label gives "
                                   "them, or under the values that --fix holds"
                                 : "some rows are impossible under the values that --fix holds");
    order_components(run, options);
    Result result = {.summary = diagnose(runner, winner, chooses_k(options)),
                     .n = runner->state.pass.encoded->total,
                     .mixture = run->mixture,
                     .trace = run->trace};
    result.summary.model = run->mixture.model;
    *run = (Run){0};
    return result;
}

Result fit_k(const Encoded *encoded, size_t k, const FitOptions *options, SearchContext *context,
             const Summary *best) {
    Error error;
    Mixture blank;
    if (!start_new(encoded, k, options, &blank, &error))
        return result_failed(error.message);
    Runner runner = runner_new(encoded, k, options, options->threads);
    if (best)
        context->bar = selection_bar(best, mixture_free_params(&blank), options, encoded->total);
    Winner winner = search(&runner, &blank, context);
    Result result = fit_result(&runner, &winner);
    run_free(&winner.run);
    runner_free(&runner);
    mixture_free(&blank);
    return result;
}

size_t fit_first_k(const Model *model, const FitOptions *options) {
    size_t labels = model->schema->labels.count;
    return labels > options->k_min && labels <= options->k_max ? labels : options->k_min;
}

void fit_warn_of_range(Result *result, const FitOptions *options) {
    if (!result->error && chooses_k(options) && result->summary.k == options->k_max)
        summary_warn(&result->summary, WARNING_MORE_COMPONENTS,
                     "K = %zu is the largest that was tried, so a larger one may be better; widen "
                     "the range of -k",
                     options->k_max);
}

/* A K that was given up early may have missed the very groups that the next K has now found, with a
 * component to spare. So it is searched again, in full. The fit before it is that of K - 1. */
static void search_again(const Encoded *encoded, Result *fit, const FitOptions *options,
                         SearchContext *context) {
    if (!fit->summary.warnings[WARNING_SEARCH_UNSETTLED] || options->starts)
        return;
    context->smaller = fit[-1].error ? NULL : &fit[-1];
    context->bar = (Bar){-INFINITY, -INFINITY};
    Result again = fit_k(encoded, fit->summary.k, options, context, NULL);
    bool better =
        !again.error && !selection_prefers_maximum(&fit->summary, &again.summary, options);
    result_free(better ? fit : &again);
    if (better)
        *fit = again;
}

static bool wins(const Result *larger, const Result *best, const FitOptions *options, double n) {
    return larger != best && selection_prefers(&larger->summary, &best->summary, options, n);
}

static Result choose_k(const Encoded *encoded, const FitOptions *options, SearchContext *context) {
    size_t first = fit_first_k(encoded->model, options);
    Result *fits = NEW(Result, options->k_max - first + 1);
    size_t count = 0;
    size_t best = 0;
    while (first + count <= options->k_max && !(options->k_auto && count > best + AUTO_PATIENCE)) {
        fits[count] =
            fit_k(encoded, first + count, options, context, count ? &fits[best].summary : NULL);
        if (count > best + 1 && wins(&fits[count], &fits[best], options, encoded->total)) {
            search_again(encoded, &fits[count - 1], options, context);
            best = wins(&fits[count - 1], &fits[best], options, encoded->total) ? count - 1 : best;
        }
        best = wins(&fits[count], &fits[best], options, encoded->total) ? count : best;
        context->smaller = fits[count].error ? NULL : &fits[count];
        count++;
    }
    for (size_t i = 1; options->test_k && i < count; i++)
        k_test(&fits[i], &fits[i - 1], encoded, options);
    Result result = fits[best];
    fit_warn_of_range(&result, options);
    result.selection = NEW(Summary, count);
    for (size_t i = 0; i < count && !result.error; i++)
        result.selection[result.n_selection++] = summary_for_table(
            i == best ? &result.summary : &fits[i].summary, encoded->model, first + i);
    for (size_t i = 0; i < count; i++)
        if (i != best)
            result_free(&fits[i]);
    free(fits);
    return result;
}

static bool has_fractional_freq(const Dataset *data) {
    for (size_t row = 0; data->freq && row < data->rows; row++)
        if (data->freq[row] != floor(data->freq[row]))
            return true;
    return false;
}

bool fit_check(const Encoded *encoded, Error *error) {
    if (!(encoded->total < 1e100))
        return error_set(error, "the frequencies sum to more than 1e100; scale them down");
    return encoded_check(encoded, error);
}

void fit_conclude(Result *result, const Encoded *encoded, const FitOptions *options) {
    Pass pass = pass_new(encoded, result->mixture.k, options->threads);
    warn_of_outliers(&result->summary, &pass, &result->mixture);
    censoring_describe(result, &pass);
    if ((options->se || result->n_selection > 0) &&
        !encoded->model->schema->roles[ROLE_SAMPLING_WEIGHTS] && has_fractional_freq(encoded->data))
        summary_warn(
            &result->summary, WARNING_FRACTIONAL_FREQ,
            "some frequencies are fractions, so n is arbitrary, and standard errors and "
            "the choice of K with it; if they are weights, give them to --sampling-weights");
    if (options->bootstrap) {
        bootstrap_add(result, encoded->given, options);
    } else if (options->se) {
        State state = state_new(encoded, result->mixture.k, options->threads);
        uncertainty_add(result, &state);
        state_free(&state);
    }
    if (schema_covariate_count(encoded->model->schema) > 0)
        warn_of_separation(result, &pass);
    pass_free(&pass);
}

static Result fit_encoded(const Encoded *encoded, const FitOptions *options) {
    Error error;
    if (!fit_check(encoded, &error))
        return result_failed(error.message);
    SearchContext context = search_context();
    Result result = chooses_k(options) ? choose_k(encoded, options, &context)
                                       : fit_k(encoded, options->k_min, options, &context, NULL);
    if (!result.error)
        fit_conclude(&result, encoded, options);
    return result;
}

static Result fit_rows(const Model *model, const Dataset *data, const FitOptions *options) {
    Encoded encoded = encoded_new(model, data, options->threads);
    Result result = fit_encoded(&encoded, options);
    encoded_free(&encoded);
    return result;
}

static Result fit_with_covariates(const Model *model, const Dataset *data,
                                  const FitOptions *options) {
    Error error;
    Tailored tailored;
    Result result = tailored_init(&tailored, model, data, &error)
                        ? fit_rows(&tailored.model, data, options)
                        : result_failed(error.message);
    result_change_models(&result, &tailored.model, model);
    tailored_report(&tailored, &result);
    tailored_free(&tailored);
    return result;
}

Result fit_dataset(const Model *model, const Dataset *data, const FitOptions *options) {
    Error error;
    if (data->rows == 0)
        return result_failed(
            "nothing to fit (n = 0): no row has both data and a frequency above 0");
    if (!model_check_size(model, options->k_min, &error))
        return result_failed(error.message);
    if (!replicates_check(model, data, options, &error))
        return result_failed(error.message);
    return (schema_covariate_count(model->schema) > 0 ? fit_with_covariates : fit_rows)(model, data,
                                                                                        options);
}
