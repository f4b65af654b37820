#include "fit/inference/uncertainty.h"

#include <gsl/gsl_cdf.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/matrix.h"
#include "base/memory.h"
#include "fit/ascent/distance.h"
#include "fit/inference/louis.h"
#include "fit/inference/sandwich.h"
#include "model/correlation.h"

/* A value with more than this share of its variation in flat directions is not identified. */
static const double FLAT_SHARE = 1e-4;

/* What a mean weight gains, the slope by its intercept loses. The pass is one at the site. */
static void follow_mean_weights(const HessianSite *site) {
    Mixture *moved = &site->probe->at;
    const Model *model = moved->model;
    pass_logit_gradient(site->pass, moved, true, site->probe->slopes);
    for (size_t k = 0; model->weight_coef && k < moved->k; k++)
        mixture_set_weight(moved, k,
                           (site->pass->rows[k] -
                            site->probe->slopes[k * model->size + model->weight_coef->offset]));
    if (model->weight_coef)
        mixture_normalise_weights(moved);
}

/* The rate at which each value changes along a direction of the chart, into `rates`. */
static void differentiate_along(const HessianSite *site, const double *direction, double *scratch,
                                double *rates) {
    size_t n = site->transform->size;
    Mixture *moved = &site->probe->at;
    size_t count = moved->k * moved->model->size;
    double step = INFINITY;
    transform_units(site->transform, site->coordinates, scratch);
    for (size_t i = 0; i < n; i++)
        step = fmin(step, 1e-3 * scratch[i] / fabs(direction[i]));
    memset(rates, 0, count * sizeof(double));
    for (int side = -1; side <= 1; side += 2) {
        memcpy(scratch, site->coordinates, n * sizeof(double));
        vector_add(scratch, side * step, direction, n);
        mixture_assign(moved, site->at);
        transform_unpack(site->transform, scratch, moved);
        follow_mean_weights(site);
        vector_add(rates, side, moved->values, count);
    }
    for (size_t i = 0; i < count; i++)
        rates[i] /= 2 * step;
}

/* The delta method, a direction at a time. Returns whether every direction was curved. */
static bool propagate(const HessianSite *site, const Hessian *hessian, double *se) {
    size_t n = hessian->size;
    size_t count = site->at->k * site->at->model->size;
    double *rates = NEW(double, 4 * count + n);
    double *deviation = rates + count;
    double *variation = deviation + count;
    double *flat = variation + count;
    if (site->at->model->weight_coef)
        pass_expect(site->pass, site->at);
    for (size_t e = 0; e < n; e++) {
        differentiate_along(site, hessian->directions + e * n, flat + count, rates);
        correlations_put_rates(site->at, rates);
        for (size_t i = 0; i < count; i++) {
            if (rates[i] == 0)
                continue;
            variation[i] = hypot(variation[i], rates[i]);
            if (hessian->values[e] > HESSIAN_FLAT)
                deviation[i] = hypot(deviation[i], rates[i] / sqrt(hessian->values[e]));
            else
                flat[i] = hypot(flat[i], rates[i]);
        }
    }
    for (size_t i = 0; i < count; i++)
        if (deviation[i] > 0 && flat[i] < sqrt(FLAT_SHARE) * variation[i])
            se[i] = deviation[i];
    free(rates);
    return n == 0 || hessian->values[0] > HESSIAN_FLAT;
}

/* Components that coincide can trade rows freely, so no error of either means anything. */
static void drop_twins(const Mixture *fit, double *se) {
    size_t size = fit->model->size;
    for (size_t a = 0; a < fit->k; a++)
        for (size_t b = 0; b < fit->k; b++) {
            bool twins = a != b && mixture_weight(fit, b) > 0 &&
                         component_distance(fit, a, fit, b) < TWIN_DISTANCE;
            for (size_t i = 0; twins && i < size; i++)
                se[a * size + i] = NAN;
        }
}

static bool estimate_errors(Result *result, State *state) {
    const Mixture *fit = &result->mixture;
    Transform transform = transform_new(fit->model, fit->k);
    double *coordinates = NEW(double, transform_capacity(fit->model, fit->k));
    transform_centre(&transform, fit, coordinates);
    HessianSite site = {&state->pass, &transform, fit, coordinates, NULL, &state->probe};
    Hessian hessian;
    InformationMethod *method = louis_pays(&site) ? louis_information : hessian_differences;
    bool complete = hessian_measure(&hessian, &site, method);
    if (complete && sandwich_applies(fit->model->schema) && !sandwich_apply(&hessian, &site))
        summary_warn(&result->summary, WARNING_NO_STANDARD_ERRORS,
                     "there is only one cluster, so nothing shows how clusters differ");
    else
        complete = complete && propagate(&site, &hessian, result->se);
    hessian_free(&hessian);
    free(coordinates);
    transform_free(&transform);
    return complete;
}

/* An end of the interval, built on the scale on which the value is unbounded. */
static double interval_end(const Param *param, size_t slot, double value, double reach) {
    if (param->domain == DOMAIN_REAL || slot != param_mirror(param, slot))
        return value + reach;
    if (param->domain == DOMAIN_NONNEGATIVE || !domain_is_closed(param->domain))
        return value * exp(reach / value);
    return value / (value + (1 - value) * exp(-reach / (value * (1 - value))));
}

static void add_intervals(Result *result) {
    const Mixture *fit = &result->mixture;
    const Model *model = fit->model;
    double z = gsl_cdf_ugaussian_Pinv(0.975);
    for (size_t k = 0; k < fit->k; k++)
        for (const Param *param = model->params; param < model->params + model->n_params; param++)
            for (size_t i = 0, at = k * model->size + param->offset; i < param->size; i++, at++) {
                double value = param_shown(param, fit->values[at]);
                result->se[at] *= param->reciprocal ? value * value : 1;
                result->lower[at] =
                    interval_end(param, param->offset + i, value, -z * result->se[at]);
                result->upper[at] =
                    interval_end(param, param->offset + i, value, z * result->se[at]);
            }
}

void uncertainty_add(Result *result, State *state) {
    Summary *summary = &result->summary;
    size_t count = result->mixture.k * result->mixture.model->size;
    result->se = NEW(double, count);
    result->lower = NEW(double, count);
    result->upper = NEW(double, count);
    for (size_t i = 0; i < count; i++)
        result->se[i] = NAN;
    if (summary->n_params > MAX_SE_PARAMS)
        summary_warn(summary, WARNING_NO_STANDARD_ERRORS,
                     "%zu parameters are past the limit of %d for standard errors; use fewer "
                     "columns or components",
                     summary->n_params, MAX_SE_PARAMS);
    else if (!summary->warnings[WARNING_UNIDENTIFIABLE] && !summary->warnings[WARNING_DEGENERATE] &&
             !estimate_errors(result, state) && !summary->warnings[WARNING_REDUNDANT_COMPONENT])
        summary_warn(summary, WARNING_NO_STANDARD_ERRORS,
                     "the likelihood has no peak along some parameters, so they have no standard "
                     "errors; try a smaller -k");
    if (summary->warnings[WARNING_REDUNDANT_COMPONENT])
        drop_twins(&result->mixture, result->se);
    add_intervals(result);
    correlations_take_errors(result);
}
