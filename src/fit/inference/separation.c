/* A run to infinity stops where the likelihood has become flat. So its sign is a direction that
 * changes some row's predictor by 1, and along which Q has next to no curvature. */
#include "fit/inference/separation.h"

#include <math.h>
#include <stdlib.h>

#include "base/matrix.h"
#include "base/memory.h"
#include "base/text.h"
#include "fit/ascent/newton.h"
#include "fit/inference/uncertainty.h"
#include "model/entry.h"
#include "model/univariate.h"

static const double FLAT = 1e-6;
static const double TAKES_PART = 1e-3; /* of that change, for a coefficient to be involved */

static const double COLLINEAR =
    1e-3; /* a direction that changes no predictor by more is lost in rounding */

typedef struct {
    const Pass *pass;
    const Mixture *fit;
    Mixture moved;
    Transform transform;
    bool *infinite; /* laid out as the fit's values */
} Inquiry;

static double largest_change(const Inquiry *inquiry, const Param *param, const double *change) {
    const Encoded *encoded = inquiry->pass->encoded;
    const Dataset *data =
        param->term ? encoded->terms[param->term - encoded->model->terms].data : encoded->data;
    double largest = 0;
    for (size_t row = 0; row < data->rows; row++) {
        const double *values = dataset_row(data, row);
        const double *covariates =
            param->term ? term_covariates(param->term, values)
                        : values + model_design_place(encoded->model, DESIGN_WEIGHTS);
        largest =
            fmax(largest, fabs(change[0] + vector_dot(change + 1, covariates, param->size - 1)));
    }
    return largest;
}

static void try_direction(Inquiry *inquiry, const double *direction, double curvature) {
    const Scope *scope = &inquiry->transform.scope;
    const Param *param = scope->params;
    Mixture *change = &inquiry->moved;
    double largest = 0;
    mixture_assign(change, inquiry->fit);
    transform_unpack(&inquiry->transform, direction, change);
    vector_add(change->values, -1, inquiry->fit->values, change->k * change->model->size);
    for (size_t k = scope->first; k < scope->end; k++)
        largest = fmax(
            largest, largest_change(inquiry, param, mixture_component(change, k) + param->offset));
    if (largest < COLLINEAR ||
        curvature > (FLAT + 1e-13 * inquiry->pass->encoded->total) * largest * largest)
        return;
    for (size_t k = scope->first; k < scope->end; k++)
        for (size_t i = 0, at = k * change->model->size + param->offset; i < param->size; i++, at++)
            inquiry->infinite[at] |=
                fabs(change->values[at]) * (i ? param->design->deviations[i - 1] : 1) >
                TAKES_PART * fmin(largest, 1);
}

static void examine(Inquiry *inquiry, Scope scope) {
    const Encoded *encoded = inquiry->pass->encoded;
    const Term *term = scope.params->term;
    double *curvatures = NEW(double, (scope.end - scope.first) * scope.params->size);
    mixture_assign(&inquiry->moved, inquiry->fit);
    transform_centre_within(&inquiry->transform, inquiry->fit, scope, curvatures);
    size_t n = inquiry->transform.size;
    double *directions =
        newton_information(&inquiry->moved, inquiry->pass,
                           term ? &encoded->terms[term - encoded->model->terms] : NULL, scope);
    if (n > 0 && isfinite(vector_dot(directions, directions, n * n)))
        matrix_eigen(directions, n, curvatures);
    else
        n = 0;
    for (size_t e = 0; e < n && curvatures[e] < 1; e++)
        try_direction(inquiry, directions + e * n, curvatures[e]);
    free(directions);
    free(curvatures);
}

/* Under the identity link a predictor is never better for being larger. */
static void examine_param(Inquiry *inquiry, const Param *param) {
    const Term *term = param->term;
    size_t end = term ? term_end(term, inquiry->fit->k) : inquiry->fit->k;
    size_t first = term ? term->first : 0;
    size_t together = !term || param->has_ties ? end - first : 1;
    if (term ? term->family->univariate->link == LINK_IDENTITY
             : mixture_weight(inquiry->fit, 0) == 0)
        return;
    for (size_t k = first; k < end; k += together)
        examine(inquiry, (Scope){param, 1, k, k + together, NULL});
}

/* A slope says more than the intercept that goes with it, so the last is named. */
static void warn(Result *result, const bool *infinite) {
    const Mixture *fit = &result->mixture;
    Entries entries = entries_new(fit->model);
    const Entry *named = NULL;
    size_t component = 0;
    size_t count = 0;
    for (size_t k = 0; k < fit->k; k++)
        for (const Entry *entry = entries.list; entry < entries.list + entries.count; entry++)
            if (entry_slot(entry, k) != NO_SLOT &&
                infinite[k * fit->model->size + entry_slot(entry, k)]) {
                named = entry;
                component = k;
                count++;
            }
    if (named && result->summary.n_params <= MAX_SE_PARAMS) { /* the flatness is explained */
        free(result->summary.warnings[WARNING_NO_STANDARD_ERRORS]);
        result->summary.warnings[WARNING_NO_STANDARD_ERRORS] = NULL;
    }
    if (named)
        summary_warn(
            &result->summary, WARNING_SEPARATION,
            "%s of component %zu runs to infinity%s, as the covariates settle some rows' "
            "%s for certain, so its size means nothing and it has no standard error; merge "
            "rare levels, drop that covariate, or use a smaller -k",
            text_excerpt(span_of(named->name)).text, component + 1,
            count > 1 ? ", with others" : "",
            strcmp(named->param, COEFFICIENT_NAMES[DESIGN_WEIGHTS]) == 0 ? "component" : "outcome");
    entries_free(&entries);
}

void warn_of_separation(Result *result, Pass *pass) {
    const Mixture *fit = &result->mixture;
    const Model *model = fit->model;
    if (result->summary.iterations == 0)
        return;
    Inquiry inquiry = {pass, fit, mixture_clone(fit), transform_new(model, fit->k),
                       NEW(bool, fit->k * model->size)};
    pass_expect(pass, fit);
    for (const Param *param = model->params; param < model->params + model->n_params; param++)
        if (param->design)
            examine_param(&inquiry, param);
    warn(result, inquiry.infinite);
    for (size_t i = 0; result->se && i < fit->k * model->size; i++)
        if (inquiry.infinite[i])
            result->se[i] = result->lower[i] = result->upper[i] = NAN;
    mixture_free(&inquiry.moved);
    transform_free(&inquiry.transform);
    free(inquiry.infinite);
}
